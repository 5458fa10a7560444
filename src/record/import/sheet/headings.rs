//! What a heading suggests that its column holds. The column's cells may still show otherwise.

use crate::fix::UserOption;
use crate::game::Bet;
use crate::profile::Key;
use crate::record::grammar::amounts::without_currency;
use crate::record::grammar::{is_among, look_up, words_of};
use crate::record::schema::column::{Column, Owner, Part};
use crate::record::{Fields, Flat, Meaning, Reader, Renaming, bet_named};
use crate::text::{Invalid, quoted, slip_for};
use std::collections::HashMap;
use std::str::FromStr;

/// Fields that do not fit in a cell. `opening_balance` would, but in a sheet that heading means the
/// balance before each round, and not before the first.
const NO_COLUMNS: &str = "rounds boxes bets rules paytable inputs copies request opening_balance list source noted \
                          unfinished unmarked_play vague_stake";

pub const USUAL_FIELDS: &str = "nonce, number (your own count), account, box, hands (your cards), dealer, player, banker, actions, stake (the first bet), wagered (the total bet), \
    payout, net, won, lost, balance, result, winner, bet_on, NAME_stake and NAME_payout (a side bet), time, note or ignore";

/// What players call things, without spaces or punctuation. `#` is spelt "number".
const ALIASES: [(Column, &str); 30] = [
    (
        Column::Field("account"),
        "accountid accountname accountnumber accountno acct user userid username login playerid playername customer customerid",
    ),
    (Column::Box, "box boxnumber boxno seat seatnumber seatno spot"),
    (Column::Field("nonce"), "noncenumber nonceno"),
    (
        Column::Field("actions"),
        "action line decision decisions move moves play plays played whatidid idid did choice actiontaken actionstaken playeraction playeractions hitstand howiplayed",
    ),
    (Column::Field("doubled"), "double dd doubledown doubleddown dbl"),
    (Column::Field("insured"), "insurance ins tookinsurance insurancetaken insurancebet"),
    (
        Column::Field("time"),
        "date day datetime dateandtime timestamp when created createdat playedat",
    ),
    (Column::Field("bet_number"), "betid betno roundid handid gameid ticket ref reference"),
    (Column::Field("currency"), "coin ccy cur curr crypto asset"),
    (Column::Field("note"), "notes remark remarks comment comments memo"),
    (
        Column::Field("commitment"),
        "serverseedhash hashedserverseed serverseedhashed serverhash seedhash hashedseed hash serverseedsha256 sha256 commit",
    ),
    (
        Column::Field("server_seed"),
        "revealedserverseed unhashedserverseed serverseedunhashed serverseedrevealed revealedseed unhashedseed",
    ),
    (Column::Field("client_seed"), "playerseed myseed"),
    (
        Column::Field("balance"),
        "bankroll roll bal balanceafter endbalance endingbalance newbalance runningbalance closingbalance wallet kitty",
    ),
    (Column::Field("multiplier"), "multi mult payoutmultiplier"),
    (
        Column::Money(Meaning::Stake),
        "initialbet firstbet basebet initialstake startingbet openingbet originalbet",
    ),
    (
        Column::Money(Meaning::Wagered),
        "wagered totalbet totalstake totalstaked totalwager totalwagered finalbet",
    ),
    (
        Column::LikelyMoney(Meaning::Stake),
        "stake staked bet betamount betamt betsize wager amount amt amountbet mainbet risked risk debit outlay",
    ),
    (
        Column::LikelyMoney(Meaning::Payout),
        "payout paid paidout payoutamount totalpayout totalpaid collect collected return returns returned totalreturn back gotback getback credit cashout received win won winnings winamount amountwon",
    ),
    (
        Column::LikelyMoney(Meaning::Net),
        "net profit netprofit profitloss profitorloss pl pnl pandl gain gainloss netgain netresult netwin netpl change updown plusminus",
    ),
    (Column::Loss, "loss lost losses amountlost"),
    (Column::BetName, "beton side bettype betside backed pick picked selection typeofbet"),
    (
        Column::Result,
        "result went happened results outcome res winloss winlose wonlost winorlose winorloss wl wlp wlt wld winlosspush winlosepush",
    ),
    (Column::Winner, "winner whowon winningside winninghand"),
    (Column::Casino, "casino site website"),
    (
        Column::Counter,
        "number no nr n row round roundnumber roundno handnumber handno gamenumber gameno srno serial coup",
    ),
    (
        Column::Ignored,
        "ignore session shoe shoenumber table streak count runningcount truecount units rc tc status provider",
    ),
    (
        Column::Ignored,
        "total runningtotal runningprofit runningpl runningnet cumulative cumulativeprofit cumulativepl cumpl totalprofit totalpl sessiontotal",
    ),
    (Column::BalanceBefore, "balancebefore startbalance startingbalance openingbalance"),
    (Column::MainPayout, "mainpayout mainreturn mainbetpayout handpayout"),
];

const OWNERS: [(Owner, &str); 3] = [
    (Owner::Player, "my me mine hero your you i player players p punto"),
    (Owner::Dealer, "dealer dealers house d dlr them theirs"),
    (Owner::Banker, "banker bankers bank b banco"),
];
/// Words that say whose cards they are even with no owner beside them.
const IMPLIED_OWNERS: [(Owner, &str); 2] = [
    (Owner::Dealer, "up upcard holecard hole"),
    (Owner::Player, "hand hands card cards hits draws drew final"),
];
/// An earlier entry wins, as in "first hand total".
const PARTS: [(Part, &str); 3] = [
    (Part::Total, "total totals score points pts value sum count"),
    (Part::SplitHand, "split"),
    (
        Part::Piece,
        "up upcard show shows showing showed shown face hole holecard down hidden first second third fourth fifth \
                   st nd rd th start starting initial opening draw draws drawn drew hit hits extra other rest additional",
    ),
];
/// Words that make a heading a phrase or a question, as in "How much did you get back?".
const FILLERS: &str = "my your the a i you we it was were is did do what which how much many money amount of in on for";
const CARD_WORDS: &str =
    "card cards hand hands s final full end all dealt was were took had has got two the c what";

/// Case, spaces and punctuation do not matter in a heading.
pub fn letters(heading: &str) -> String {
    words_of(
        &heading
            .replace('#', " number ")
            .replace("+/-", " plus minus ")
            .replace('±', " plus minus "),
    )
    .concat()
}

impl FromStr for Renaming {
    type Err = Invalid;

    fn from_str(text: &str) -> Result<Self, Invalid> {
        let Some((heading, field)) = text.rsplit_once('=') else {
            invalid!("write HEADER=FIELD, such as Bet=wagered");
        };
        let column = match (field.parse::<Meaning>(), Names::new(&[]).column(field.trim())) {
            (Ok(meaning), _) => Column::Money(meaning),
            (_, Column::LikelyMoney(Meaning::Net)) => Column::Money(Meaning::Net),
            (_, Column::Unknown) => {
                invalid!(
                    "{} is not a kind of column that bjverify knows; the usual ones are {USUAL_FIELDS}",
                    quoted(field)
                )
            }
            (_, column) => column,
        };
        Ok(Self { heading: heading.into(), column })
    }
}

impl Reader {
    /// A renaming that matches no heading is a typo, and the intended column may be misread.
    pub(in crate::record) fn refuse_unused_renamings(&self) -> Result<(), Invalid> {
        let is_there = |renaming: &&Renaming| {
            let mut columns = self.previews.iter().flat_map(|table| &table.columns);
            columns.any(|column| key_of(&column.heading) == key_of(&renaming.heading))
        };
        match self.history.supplied.columns.iter().find(|renaming| !is_there(renaming)) {
            Some(idle) if !self.previews.is_empty() => {
                invalid!(fix: UserOption::Column, "no sheet has a column headed {}; spell the heading as it is in your sheet", quoted(&idle.heading))
            }
            _ => Ok(()),
        }
    }
}

/// A heading's letters without its unit, or the heading itself if it is only a sign such as `$`.
fn key_of(heading: &str) -> String {
    let bare =
        heading.trim().strip_suffix([')', ']']).and_then(|rest| rest.rsplit_once(['(', '[']));
    let key = letters(&without_currency(bare.map_or(heading, |(bare, _)| bare)));
    if key.is_empty() { heading.trim().into() } else { key }
}

/// Every known heading.
pub struct Names {
    renamings: Vec<Renaming>,
    known: HashMap<String, Column>,
}

impl Names {
    pub fn new(renamings: &[Renaming]) -> Self {
        let mut known = HashMap::new();
        for (_, name) in Key::FIXED.iter().zip(Key::NAMES).filter(|(key, _)| !key.is_rare()) {
            known.insert(letters(name), Column::Rule(name));
        }
        for key in Flat::keys().into_iter().filter(|key| !is_among(key, NO_COLUMNS)) {
            let column = cards_column(key).filter(|_| key != "cards" && key != "hole");
            known.insert(letters(key), column.unwrap_or(Column::Field(key)));
        }
        for (column, aliases) in ALIASES {
            known.extend(aliases.split(' ').map(|alias| (alias.into(), column.clone())));
        }
        Self { renamings: renamings.to_vec(), known }
    }

    /// What the user said of this heading. A heading that is spelt out in full wins.
    pub fn renamed(&self, heading: &str) -> Option<Column> {
        let by = |key: fn(&str) -> String| {
            self.renamings
                .iter()
                .rev()
                .find(|it| !key(heading).is_empty() && key(&it.heading) == key(heading))
        };
        by(letters).or_else(|| by(key_of)).map(|renaming| renaming.column.clone())
    }

    pub fn column(&self, heading: &str) -> Column {
        if let Some(name) = heading.strip_prefix("inputs.") {
            return Column::Input(name.into());
        } else if heading.len() > 100 {
            return Column::Unknown;
        }
        let known = |key: &str| self.known.get(key).cloned();
        let without_unit = heading.split(['(', '[']).next().unwrap_or_default();
        let as_phrase = || {
            let words = words_of(&without_currency(without_unit));
            let key: String =
                words.iter().filter(|word| !is_among(word, FILLERS)).map(String::as_str).collect();
            known(&key)
        };
        let by_unit =
            || heading.to_lowercase().contains("(nonce)").then_some(Column::Field("nonce"));
        let found = self
            .renamed(heading)
            .or_else(|| known(&letters(heading)))
            .or_else(by_unit)
            .or_else(|| known(&key_of(heading)));
        let found =
            found.or_else(|| cards_column(without_unit)).or_else(|| bet_column(without_unit));
        found.or_else(as_phrase).unwrap_or(Column::Unknown)
    }

    /// The known heading that this one is probably a misspelling of.
    pub fn misspelt(&self, heading: &str) -> Option<&str> {
        let is_checked = |column: &Column| !matches!(column, Column::Ignored | Column::Counter);
        let names = self.known.iter().filter(|(name, column)| name.len() > 4 && is_checked(column));
        let near = slip_for(&letters(heading), names.map(|(name, _)| name.as_str()));
        near.filter(|near| strsim::damerau_levenshtein(&letters(heading), near) == 1)
    }
}

/// Such as "My cards", "Dealer up", "Player card 2", "P1" or "Banker total".
fn cards_column(heading: &str) -> Option<Column> {
    let has_number = heading.contains(|c: char| c.is_ascii_digit());
    let words = words_of(&heading.replace(|c: char| c.is_ascii_digit(), " "));
    let says = |known: &str| words.iter().any(|word| is_among(word, known));
    let is_known = |word: &String| {
        is_among(word, CARD_WORDS)
            || look_up(word, &OWNERS).is_some()
            || look_up(word, &PARTS).is_some()
    };
    let is_initial = matches!(&words[..], [only] if only.len() == 1) && !has_number;
    if is_initial || !words.iter().all(is_known) {
        return None;
    }
    let (owner, _) = OWNERS.into_iter().chain(IMPLIED_OWNERS).find(|(_, words)| says(words))?;
    let part = match PARTS.into_iter().find(|(_, words)| says(words)) {
        Some((Part::Piece, _)) if says("first second") && says("hand") => Part::SplitHand,
        Some((part, _)) => part,
        None if has_number && says("hand") => Part::SplitHand,
        None if has_number => Part::Piece,
        None => Part::Whole,
    };
    Some(Column::Cards(owner, part))
}

/// Such as "Tie bet", "21+3" or "perfect_pairs_payout".
fn bet_column(heading: &str) -> Option<Column> {
    let words = words_of(&without_currency(heading));
    let is_payout = words.last().is_some_and(|last| is_among(last, "payout paid return returned"));
    let name = words.iter().filter(|word| {
        !is_among(word, "payout paid return returned bet stake wager amount on side")
    });
    let name: String = name.map(String::as_str).collect();
    // At baccarat, the table turns PP into a player pair.
    let pairs = (name == "pp").then_some(Bet::PerfectPairs);
    let bet = pairs.or(bet_named(&name).filter(|_| name.len() > 1 || words.len() > 1))?;
    Some(if is_payout { Column::PayoutOf(bet) } else { Column::StakeOn(bet) })
}
