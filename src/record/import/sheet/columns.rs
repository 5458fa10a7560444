//! What a sheet's headings mean.

use super::SheetCell;
use super::rows::CARDS;
use crate::fix::{Fix, UserOption};
use crate::game::Bet;
use crate::profile::Key;
pub(super) use crate::record::schema::column::Column;
use crate::record::{Fields, Flat, Reader, Renaming};
use crate::text::{Invalid, quoted, slip_for};
use std::str::FromStr;

/// Fields that do not fit in a cell. `opening_balance` would, but in a sheet that heading means the
/// balance before each round, and not before the first.
const NO_COLUMNS: [&str; 8] =
    ["rounds", "bets", "rules", "paytable", "inputs", "copies", "request", "opening_balance"];

const USUAL_FIELDS: &str = "nonce, hands, dealer, player, banker, actions, stake, wagered, payout, net, result, time, bet_number, currency, note or ignore";

/// What players call things.
const ALIASES: [(Column, &[&str]); 19] = [
    (Column::Field("hands"), &["hand", "my cards", "my hand", "your cards", "your hand"]),
    (Column::Field("player"), &["player cards", "player's cards", "player hand", "player's hand"]),
    (Column::Field("dealer"), &["dealer cards", "dealer's cards", "dealer hand", "dealer's hand"]),
    (Column::Field("banker"), &["banker cards", "banker's cards", "banker hand", "banker's hand"]),
    (Column::Field("actions"), &["action", "decisions", "moves"]),
    (Column::Field("doubled"), &["double"]),
    (Column::Field("insured"), &["insurance"]),
    (Column::Field("stake"), &["initial bet", "first bet", "base bet"]),
    (Column::Field("wagered"), &["total bet", "total stake", "total wagered"]),
    (Column::Field("net"), &["profit", "net profit", "profit/loss", "p/l", "pnl"]),
    (Column::Field("result"), &["outcome", "win/loss", "w/l"]),
    (Column::Field("time"), &["date", "day", "date/time", "timestamp"]),
    (Column::Field("bet_number"), &["bet id"]),
    (Column::Field("currency"), &["coin"]),
    (Column::Field("note"), &["notes", "remarks", "comment", "comments"]),
    (Column::Field("commitment"), &["server seed hash", "hashed server seed"]),
    (Column::Bet, &["bet", "bet on", "bet amount", "bet size", "wager", "amount"]),
    (Column::Winnings, &["win", "won", "winnings", "return"]),
    (Column::Ignored, &["ignore", "#", "no", "hand #", "round #"]),
];

impl FromStr for Renaming {
    type Err = Invalid;

    fn from_str(text: &str) -> Result<Self, Invalid> {
        let Some((heading, field)) = text.rsplit_once('=') else {
            invalid!("write HEADER=FIELD, such as Bet=wagered");
        };
        match Names::new(&[]).column(field.trim()) {
            Column::Unknown | Column::Blank | Column::Winnings => {
                invalid!("{} is no field; the usual ones are {USUAL_FIELDS}", quoted(field))
            }
            column => Ok(Self { heading: heading.into(), column }),
        }
    }
}

impl Reader {
    /// A renaming that matches no heading is a typo, and the intended column may be misread.
    pub(in crate::record) fn refuse_unused_renamings(&self) -> Result<(), Invalid> {
        let is_there = |renaming: &&Renaming| {
            self.headings.iter().any(|heading| letters(heading) == letters(&renaming.heading))
        };
        match self.history.supplied.columns.iter().find(|renaming| !is_there(renaming)) {
            Some(idle) if !self.headings.is_empty() => {
                invalid!(fix: UserOption::Column, "you said what the column {} holds, but no sheet has that heading", quoted(&idle.heading))
            }
            _ => Ok(()),
        }
    }
}

/// Case, spaces and punctuation do not matter in a heading.
fn letters(heading: &str) -> String {
    let spelt_out = heading.replace('#', "number");
    spelt_out.chars().filter(|c| c.is_alphanumeric()).flat_map(char::to_lowercase).collect()
}

/// Every known heading, the user's own first.
pub(crate) struct Names(Vec<ColumnName>);

struct ColumnName {
    text: String,
    letters: String,
    column: Column,
}

impl Names {
    pub fn new(renamings: &[Renaming]) -> Self {
        let mut names = Self(Vec::new());
        for Renaming { heading, column } in renamings {
            names.add(heading, column.clone());
        }
        for key in Flat::keys().into_iter().filter(|key| !NO_COLUMNS.contains(key)) {
            names.add(key, Column::Field(key));
        }
        for (column, aliases) in ALIASES {
            aliases.iter().for_each(|alias| names.add(alias, column.clone()));
        }
        for (_, name) in Key::FIXED.iter().zip(Key::NAMES).filter(|(key, _)| !key.is_rare()) {
            names.add(name, Column::Rule(name));
        }
        for &bet in Bet::ALL {
            for part in ["stake", "payout"] {
                names.add(&format!("{bet}_{part}"), Column::OfBet(bet, part));
            }
        }
        names
    }

    fn add(&mut self, text: &str, column: Column) {
        self.0.push(ColumnName { text: text.into(), letters: letters(text), column });
    }

    fn column(&self, heading: &str) -> Column {
        if heading.is_empty() {
            return Column::Blank;
        } else if let Some(name) = heading.strip_prefix("inputs.") {
            return Column::Input(name.into());
        }
        let named = |heading: &str| {
            let heading = letters(heading);
            self.0.iter().find(|name| name.letters == heading)
        };
        let without_unit = || named(heading.strip_suffix(')')?.rsplit_once('(')?.0);
        named(heading).or_else(without_unit).map_or(Column::Unknown, |name| name.column.clone())
    }

    pub fn is_for_cards(&self, heading: &str) -> bool {
        matches!(self.column(heading.trim()), Column::Field(key) if CARDS.contains(&key))
    }

    pub fn count_known(&self, cells: impl Iterator<Item = impl AsRef<str>>) -> usize {
        let columns = cells.take(200).map(|cell| self.column(cell.as_ref().trim()));
        let is_telling =
            |column: &Column| !matches!(column, Column::Unknown | Column::Blank | Column::Ignored);
        columns.filter(is_telling).count()
    }
}

pub(crate) struct Heading {
    pub text: String,
    pub column: Column,
}

impl Heading {
    pub fn read_all(
        cells: &[SheetCell],
        names: &Names,
        mut fault: impl FnMut(Invalid),
    ) -> Vec<Self> {
        let mut headings: Vec<Self> = Vec::new();
        for cell in cells {
            let text = cell.text().trim().to_string();
            let mut heading = Self { column: names.column(&text), text };
            if let Some(message) = heading.fault(names, &headings) {
                fault(message);
                heading.column = Column::Unknown;
            }
            headings.push(heading);
        }
        // Beside a dealer and no banker, the player's cards are a blackjack hand.
        let place_of = |key| headings.iter().position(|it| it.column == Column::Field(key));
        if let [Some(player), Some(_), None, None] =
            ["player", "dealer", "banker", "hands"].map(place_of)
        {
            headings[player].column = Column::Field("hands");
        }
        headings
    }

    fn fault(&self, names: &Names, earlier: &[Self]) -> Option<Invalid> {
        let heading = quoted(&self.text);
        match self.column {
            Column::Unknown => {
                let near = slip_for(&self.text, names.0.iter().map(|name| name.text.as_str()));
                let guess =
                    near.map(|near| format!("did you mean \"{near}\"? Or ")).unwrap_or_default();
                let message = format!("unknown column {heading}, which would go unchecked; {guess}say which field it holds, such as {USUAL_FIELDS}");
                Some(Invalid::new(message).fix(self.renaming()))
            }
            Column::Winnings => Some(self.payout_or_profit()),
            Column::Field("note" | "time") | Column::Bet | Column::Ignored | Column::Blank => None,
            _ => earlier.iter().find(|other| other.column == self.column).map(|other| {
                let first = quoted(&other.text);
                let message = format!("the column {heading} is there twice, the first time as {first}; keep one, or have one ignored");
                Invalid::new(message).fix(other.renaming().to("ignore"))
            }),
        }
    }

    pub fn payout_or_profit(&self) -> Invalid {
        self.could_be(("all that came back", "payout"), ("your profit", "net"))
    }

    pub fn first_bet_or_total(&self) -> Invalid {
        self.could_be(("your first bet", "stake"), ("all that you bet on the round", "wagered"))
    }

    /// Each is a meaning and its field.
    fn could_be(&self, one: (&str, &str), other: (&str, &str)) -> Invalid {
        let message = format!(
            "the column {} could hold {} or {}; say which",
            quoted(&self.text),
            one.0,
            other.0
        );
        Invalid::new(message).fix(self.renaming().to(one.1)).fix(self.renaming().to(other.1))
    }

    fn renaming(&self) -> Fix {
        Fix::from(UserOption::Column).of(self.text.chars().take(80).collect::<String>())
    }
}
