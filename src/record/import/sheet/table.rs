//! One table of a sheet. It settles what each column means from the heading and all of the rows.

use super::cell::{Cell, Kind, Row, column_letters};
use super::header::{Heading, aside_from};
use super::headings::{Names, USUAL_FIELDS, letters};
use super::survey::Survey;
use crate::fix::{Fix, UserOption};
use crate::game::{Bet, Game};
use crate::record::grammar::amounts::{currency_in, may_be_one_currency};
use crate::record::grammar::cards::TOTALS;
use crate::record::grammar::{is_among, words_of};
use crate::record::schema::column::{Column, Owner, Part};
use crate::record::{DecimalMark, Meaning, Noted};
use crate::text::{Invalid, abridged, quoted};
use std::collections::BTreeMap;

pub struct TableColumn {
    /// Empty if the column has none.
    pub heading: String,
    pub column: Column,
    /// Whether the user said what the column holds.
    pub is_renamed: bool,
    is_headed_as_payout: bool,
    pub survey: Survey,
}

pub struct Table {
    /// The index of its sheet.
    pub sheet: usize,
    pub header_row: u32,
    /// In a CSV file, how many cells the header has.
    pub width: Option<usize>,
    /// The table has the columns from this one up to the next table's.
    pub first_column: usize,
    pub aside_from: usize,
    /// By their places in the sheet.
    pub columns: BTreeMap<usize, TableColumn>,
    /// The rows that may be rounds, and the number of the first and the last of them.
    pub rows: u64,
    pub span: Option<(u32, u32)>,
    pub mark: DecimalMark,
    /// The currency of the rows that name none.
    pub currency: Option<String>,
}

impl TableColumn {
    fn new(heading: String, column: Column) -> Self {
        let is_headed_as_payout = column == Column::LikelyMoney(Meaning::Payout);
        Self { heading, column, is_renamed: false, is_headed_as_payout, survey: Survey::default() }
    }
    pub fn renaming(&self) -> Fix {
        Fix::from(UserOption::Column).of(self.heading.chars().take(80).collect::<String>())
    }
}

impl Table {
    pub fn new(sheet: usize, header: &Row, headings: Vec<Heading>, mark: DecimalMark) -> Self {
        let (first_column, aside_from) = (headings[0].at, aside_from(&headings));
        let mut columns = BTreeMap::<usize, TableColumn>::new();
        for Heading { at, text, mut column } in headings {
            // A bare "Total" belongs to the cards on its left.
            if let Some(&Column::Cards(owner, _)) =
                columns.get(&at.wrapping_sub(1)).map(|it| &it.column)
                && is_among(&letters(&text), "total score points sum value")
            {
                column = Column::Cards(owner, Part::Total);
            }
            columns.insert(at, TableColumn::new(text, column));
        }
        let (header_row, width) = (header.number, header.width);
        Self {
            sheet,
            header_row,
            width,
            first_column,
            aside_from,
            columns,
            rows: 0,
            span: None,
            mark,
            currency: None,
        }
    }

    pub fn has(&self, is_wanted: impl Fn(&Column) -> bool) -> bool {
        self.columns.values().any(|it| is_wanted(&it.column))
    }

    pub fn has_cards(&self) -> bool {
        self.has(holds_cards)
    }

    pub fn has_totals(&self) -> bool {
        self.has(|it| matches!(it, Column::Cards(_, Part::Total)))
    }

    pub fn add(&mut self, row: &Row) {
        if row.cells.len() < 2.min(self.columns.len()) || is_sum(row) {
            return;
        }
        self.rows += 1;
        self.span = Some((self.span.map_or(row.number, |(first, _)| first), row.number));
        let mut first_cards = [None; 3];
        for cell in row.cells.iter().filter(|cell| !cell.says_nothing()) {
            let unheaded = || TableColumn::new(String::new(), Column::Unknown);
            let TableColumn { column, survey, .. } =
                self.columns.entry(cell.column).or_insert_with(unheaded);
            match *column {
                Column::Cards(owner, _) => {
                    survey.add(cell, column, &mut first_cards[owner as usize])
                }
                _ => survey.add(cell, column, &mut None),
            }
        }
    }

    /// Returns what the user must say before the rows can be read.
    pub fn settle(&mut self, names: &Names, is_exact: bool) -> Vec<Invalid> {
        let places: Vec<usize> = self.columns.keys().copied().collect();
        for &at in &places {
            // "Bet" and "Won" still leave their cells something to settle.
            let renamed = names
                .renamed(&self.columns[&at].heading)
                .filter(|it| !matches!(it, Column::LikelyMoney(_)));
            let (is_renamed, column) =
                (renamed.is_some(), renamed.unwrap_or_else(|| self.shown_by_cells(at)));
            self.columns
                .entry(at)
                .and_modify(|it| (it.column, it.is_renamed) = (column, is_renamed));
        }
        self.settle_money();
        let mut faults = Vec::from_iter(self.ask_about_side_bets());
        faults.extend(self.refuse_two_currencies());
        for at in places {
            if let Some(column) = self.why_left_out(at, names, is_exact, &mut faults) {
                self.columns.entry(at).and_modify(|it| it.column = column);
            }
        }
        faults
    }

    /// What a column holds, once its cells are known.
    fn shown_by_cells(&self, at: usize) -> Column {
        let TableColumn { heading, column, survey, .. } = &self.columns[&at];
        let is_money = survey.is_mostly(survey.amounts);
        let by_sign = |meaning| {
            Column::LikelyMoney(if survey.negatives > 0 { Meaning::Net } else { meaning })
        };
        let is_blackjack = !self.has(|it| matches!(it, Column::Cards(Owner::Banker, _)));
        match *column {
            _ if survey.filled == 0 => column.clone(),
            // A column that is mostly empty, and stands apart, is the player's own summary.
            Column::LikelyMoney(_) | Column::Loss | Column::Result
                if at >= self.aside_from && survey.filled == 1 && self.rows > 4 =>
            {
                Column::Ignored
            }
            Column::Cards(owner, part) => self.cards_or_totals(at, owner, part),
            Column::Field("cards")
                if self.has(|it| matches!(it, Column::Cards(Owner::Dealer, _)))
                    && self.others_of(at, Owner::Player) == 0 =>
            {
                Column::Cards(Owner::Player, Part::Whole)
            }
            // One heading may be merged over a column for each card.
            Column::Unknown
                if heading.is_empty()
                    && survey.cards + survey.whole_numbers == survey.filled
                    && survey.not_cards == 0 =>
            {
                match self.columns.get(&at.wrapping_sub(1)).map(|left| &left.column) {
                    Some(&Column::Cards(owner, Part::Whole | Part::Piece))
                        if self.width.is_none_or(|width| at < width) =>
                    {
                        Column::Cards(owner, Part::Piece)
                    }
                    _ => Column::Unknown,
                }
            }
            Column::Field("split") if survey.cards > 0 => {
                Column::Cards(Owner::Player, Part::SplitHand)
            }
            Column::Field("player_pair") if survey.beyond_one > 0 => {
                Column::StakeOn(Bet::PlayerPair)
            }
            Column::Field("banker_pair") if survey.beyond_one > 0 => {
                Column::StakeOn(Bet::BankerPair)
            }
            Column::Field("game") if is_money => Column::Counter,
            Column::Field("balance") if survey.negatives > 0 => Column::Ignored,
            Column::StakeOn(Bet::Player)
                if is_blackjack && self.has(|it| matches!(it, Column::Cards(Owner::Dealer, _))) =>
            {
                Column::LikelyMoney(Meaning::Stake)
            }
            Column::StakeOn(Bet::PerfectPairs) if !is_blackjack && is_money => {
                Column::StakeOn(Bet::PlayerPair)
            }
            Column::PayoutOf(Bet::PerfectPairs) if !is_blackjack => {
                Column::PayoutOf(Bet::PlayerPair)
            }
            // Two balances give the profit, unless another column does.
            Column::BalanceBefore
                if self.has(says_what_came_back)
                    || !self.has(|it| *it == Column::Field("balance")) =>
            {
                Column::Ignored
            }
            Column::StakeOn(_) | Column::Loss if !is_money => Column::Unknown,
            Column::LikelyMoney(Meaning::Stake)
                if survey.amounts == 0
                    && (survey.winners > 0 || letters(heading).ends_with("bet")) =>
            {
                Column::BetName
            }
            Column::LikelyMoney(Meaning::Payout) if survey.is_mostly(survey.multipliers) => {
                Column::Field("multiplier")
            }
            Column::LikelyMoney(Meaning::Payout)
                if self.is_yes_or_no(at) || (survey.amounts == 0 && survey.wins_or_losses > 0) =>
            {
                Column::Result
            }
            Column::LikelyMoney(Meaning::Net)
                if survey.amounts == 0 && survey.wins_or_losses > 0 =>
            {
                Column::Result
            }
            Column::LikelyMoney(Meaning::Payout) if self.has(|it| *it == Column::Loss) => {
                Column::LikelyMoney(Meaning::Net)
            }
            Column::LikelyMoney(meaning @ (Meaning::Payout | Meaning::Net)) => by_sign(meaning),
            Column::Result if is_money && !self.is_yes_or_no(at) => by_sign(Meaning::Payout),
            Column::Result if survey.wins_or_losses == 0 && survey.winners > 0 => Column::Winner,
            Column::Winner if survey.wins_or_losses > 0 => Column::Result,
            _ => column.clone(),
        }
    }

    /// A column of ones and zeros could be money only where every bet is of 1.
    fn is_yes_or_no(&self, at: usize) -> bool {
        let TableColumn { heading, survey, .. } = &self.columns[&at];
        let is_bet = |it: &&TableColumn| matches!(it.column, Column::LikelyMoney(meaning) | Column::Money(meaning) if meaning.is_staked());
        let has_other_bets =
            self.columns.values().filter(is_bet).any(|it| it.survey.beyond_one > 0);
        let may_be_a_question = is_among(&letters(heading), "win won result");
        survey.is_mostly(survey.yes_or_no)
            && survey.beyond_one == 0
            && (survey.amounts == 0
                || (may_be_a_question && has_other_bets && survey.largest_whole == 1))
    }

    fn others_of(&self, at: usize, owner: Owner) -> usize {
        let is_other = |&(&place, it): &(&usize, &TableColumn)| {
            place != at && matches!(it.column, Column::Cards(own, _) if own == owner)
        };
        self.columns.iter().filter(is_other).count()
    }

    /// A column of numbers under "Hand" or "Dealer" may count the rounds, or give totals.
    fn cards_or_totals(&self, at: usize, owner: Owner, part: Part) -> Column {
        let TableColumn { heading, survey, .. } = &self.columns[&at];
        let is_alone = self.others_of(at, owner) == 0;
        let has_total = self.has(|it| *it == Column::Cards(owner, Part::Total));
        let next_is_unheaded = self.columns.get(&(at + 1)).is_some_and(|it| it.heading.is_empty());
        let is_single_cards = survey.largest_whole <= *TOTALS.start()
            && (part == Part::Piece
                || next_is_unheaded
                || (owner == Owner::Dealer && (is_alone || has_total)));
        if part == Part::Total {
            let is_total = survey.negatives == 0 && survey.largest_whole <= *TOTALS.end();
            if is_total { Column::Cards(owner, part) } else { Column::Ignored }
        } else if survey.cards > 0 || (survey.run_together > 0 && survey.not_cards == 0) {
            Column::Cards(owner, part)
        } else if letters(heading) == "hand" && !is_alone {
            Column::Counter
        } else if survey.whole_numbers == 0 {
            // Under "Player" or "Dealer" there may be a name.
            if is_alone { Column::Cards(owner, part) } else { Column::Unknown }
        } else if is_single_cards && letters(heading) != "hits" {
            Column::Cards(owner, part)
        } else if part == Part::Whole && survey.largest_whole <= *TOTALS.end() {
            Column::Cards(owner, Part::Total)
        } else {
            Column::Unknown
        }
    }

    fn settle_money(&mut self) {
        // Beside a column that is clearly the first bet, "Bet" is the total.
        let has_first_bet = self.has(|it| *it == Column::Money(Meaning::Stake));
        let has_total = self.has(|it| *it == Column::Money(Meaning::Wagered));
        let mut currencies = Vec::new();
        for it in self.columns.values_mut().filter(|it| is_money(&it.column)) {
            match it.column {
                Column::LikelyMoney(Meaning::Stake)
                    if has_first_bet && letters(&it.heading) != "mainbet" =>
                {
                    it.column = Column::Money(Meaning::Wagered)
                }
                Column::LikelyMoney(Meaning::Stake) if has_total => {
                    it.column = Column::Money(Meaning::Stake)
                }
                // Only a profit can be negative, though sites also list a lost bet so under "Payout".
                Column::LikelyMoney(Meaning::Net)
                    if it.survey.negatives > 0 && !it.is_headed_as_payout =>
                {
                    it.column = Column::Money(Meaning::Net)
                }
                _ => {}
            }
            if let (Some(mark), DecimalMark::Unknown | DecimalMark::LikelyPoint) =
                (it.survey.mark, self.mark)
            {
                self.mark = DecimalMark::Known(mark);
            }
            currencies.extend(currency_in(&it.heading).map(String::from));
            currencies.extend(it.survey.currencies.iter().cloned());
        }
        let is_one =
            currencies.iter().all(|it| it == "$" || it.eq_ignore_ascii_case(&currencies[0]));
        self.currency = currencies.into_iter().next().filter(|_| is_one);
    }

    /// A bet in one currency cannot be compared with a payout in another.
    fn refuse_two_currencies(&self) -> Option<Invalid> {
        let of_money =
            || self.columns.values().filter(|it| is_money(&it.column) && it.survey.filled > 0);
        let (first, named) = of_money().find_map(|it| Some((it, currency_in(&it.heading)?)))?;
        let (column, other) = of_money().find_map(|it| {
            // Sites show any coin's worth with a `$`, so only a heading's own counts.
            let in_cells = it
                .survey
                .currencies
                .iter()
                .map(String::as_str)
                .filter(|&own| own != "$" && named != "$");
            let mut all = currency_in(&it.heading).into_iter().chain(in_cells);
            Some((it, all.find(|own| !may_be_one_currency(own, named))?))
        })?;
        let message = format!(
            "the column {} has amounts in {other}, but the heading {} names {named}; give all of a round's amounts in one currency",
            quoted(&column.heading),
            quoted(&first.heading)
        );
        Some(Invalid::new(message).fix(column.renaming().to("ignore")))
    }

    /// Beside "Tie payout", a plain "Payout" may be that of the round or of its main bet. A record's own
    /// names, such as `tie_payout`, go with the round's.
    fn ask_about_side_bets(&self) -> Option<Invalid> {
        let is_persons = |it: &TableColumn| {
            matches!(it.column, Column::PayoutOf(_)) && !it.heading.contains('_')
        };
        let is_open = |it: &&TableColumn| {
            it.column == Column::LikelyMoney(Meaning::Payout)
                && !letters(&it.heading).contains("total")
        };
        let open = self
            .columns
            .values()
            .find(is_open)
            .filter(|_| self.columns.values().any(is_persons))?;
        let message = format!(
            "the column {} could be all that came back, or only the main bet's; say which",
            quoted(&open.heading)
        );
        Some(
            Invalid::new(message)
                .fix(open.renaming().to("payout"))
                .fix(open.renaming().to("main_payout")),
        )
    }

    /// Whether the table has rounds, though perhaps under headings that are not known.
    pub fn may_have_rounds(&self) -> bool {
        self.has_cards()
            || self.columns.values().filter(|it| it.survey.is_mostly(it.survey.cards)).count() > 1
    }

    /// The part of a row that is not read, since no heading stands above it.
    pub fn without_heading(&self, row: &Row) -> Row {
        let is_unheaded = |it: &TableColumn| it.heading.is_empty() && it.column == Column::Ignored;
        let cells =
            row.cells.iter().filter(|cell| self.columns.get(&cell.column).is_some_and(is_unheaded));
        Row { cells: cells.cloned().collect(), ..Row::new(row.number) }
    }

    /// A 0 is a formula's true result if other formulas of its column have theirs.
    pub fn trust_formulas(&self, row: &mut Row) {
        for cell in row.cells.iter_mut().filter(|cell| cell.kind == Kind::NotCalculated) {
            if self.columns.get(&cell.column).is_some_and(|it| it.survey.calculated > 0) {
                cell.kind = Kind::Number;
            }
        }
        row.cells.retain(|cell| !cell.is_blank());
    }

    /// What a column becomes if it cannot be read. One that may hold money or cards is asked about.
    fn why_left_out(
        &self,
        at: usize,
        names: &Names,
        is_exact: bool,
        faults: &mut Vec<Invalid>,
    ) -> Option<Column> {
        let own = &self.columns[&at];
        let (heading, survey) = (quoted(&own.heading), &own.survey);
        let is_same = |other: &&TableColumn| {
            other.survey.filled > 0
                && field_of(&other.column).is_some()
                && field_of(&other.column) == field_of(&own.column)
        };
        let twin = self.columns.range(..at).map(|(_, other)| other).find(is_same);
        if survey.filled == 0 || (own.column != Column::Unknown && twin.is_none()) {
            return None;
        }
        let is_aside = at >= self.aside_from || own.heading.is_empty();
        let near = names.misspelt(&own.heading).filter(|_| twin.is_none());
        let may_matter =
            survey.is_mostly(survey.amounts) && survey.beyond_one > 0 || near.is_some() || is_exact;
        if let (Some(other), false) = (twin, is_aside) {
            let message = format!(
                "the column {heading} is there twice, the first time as {}; keep one, or have one ignored",
                quoted(&other.heading)
            );
            faults.push(
                Invalid::new(message)
                    .fix(own.renaming().to("ignore"))
                    .fix(other.renaming().to("ignore")),
            );
        } else if own.heading.is_empty()
            && survey.is_mostly(survey.cards)
            && self.width.is_none_or(|width| at < width)
        {
            faults.push(Invalid::new(format!(
                "column {} has cards but no heading; name it",
                column_letters(at)
            )));
        } else if !is_aside && (may_matter || survey.is_mostly(survey.cards)) {
            let guess =
                near.map(|near| format!("did you mean \"{near}\"? Or ")).unwrap_or_default();
            let fields =
                if faults.is_empty() { format!(", such as {USUAL_FIELDS}") } else { String::new() };
            let message = format!(
                "unknown column {heading}, which would go unchecked; {guess}say which field it holds{fields}"
            );
            faults.push(Invalid::new(message).fix(own.renaming()).fix(own.renaming().to("ignore")));
        }
        Some(Column::Ignored)
    }

    /// The columns that have something in them, and are not read.
    pub fn left_out(&self) -> impl Iterator<Item = String> {
        let ignored = self
            .columns
            .iter()
            .filter(|(_, it)| it.column == Column::Ignored && it.survey.filled > 0);
        ignored.map(|(&at, it)| {
            if it.heading.is_empty() { column_letters(at) } else { abridged(&it.heading, 80) }
        })
    }

    /// What all of the table's rounds share.
    pub fn noted(&self) -> Noted {
        let meaning = |it: &TableColumn| match it.column {
            Column::Money(meaning) | Column::LikelyMoney(meaning) => Some(meaning),
            Column::StakeOn(_) => Some(Meaning::Stake),
            Column::PayoutOf(_) | Column::MainPayout | Column::Loss | Column::BalanceBefore => {
                Some(Meaning::Payout)
            }
            _ => None,
        };
        let of = |is_staked| {
            self.columns
                .values()
                .filter(move |it| meaning(it).is_some_and(|it| it.is_staked() == is_staked))
        };
        let decimals = |is_staked| {
            of(is_staked).map(|it| it.survey.decimals(self.mark)).filter(|&it| it >= 2).min()
        };
        let open = |is_staked| {
            let likely = of(is_staked).filter(|it| matches!(it.column, Column::LikelyMoney(_)));
            // Beside a payout, a column of profits is not in doubt.
            likely.min_by_key(|it| meaning(it)).map(|it| abridged(&it.heading, 60))
        };
        Noted {
            stake_decimals: decimals(true),
            payout_decimals: decimals(false),
            stake_column: open(true),
            payout_column: open(false),
            counter_column: self
                .columns
                .values()
                .find(|it| it.column == Column::Counter)
                .map(|it| abridged(&it.heading, 60)),
            profit: of(false).find_map(|it| meaning(it)?.profit_style()),
            ..Noted::default()
        }
    }

    /// The game that the headings show, if they show only one.
    pub fn game(&self) -> Option<Game> {
        let has = |owner| self.has(|it| matches!(*it, Column::Cards(own, _) if own == owner));
        match (has(Owner::Dealer), has(Owner::Banker)) {
            (false, true) => Some(Game::Baccarat),
            _ => None,
        }
    }
}

pub fn holds_cards(column: &Column) -> bool {
    matches!(
        column,
        Column::Cards(_, Part::Whole | Part::Piece | Part::SplitHand) | Column::Field("cards")
    )
}

fn is_money(column: &Column) -> bool {
    matches!(
        column,
        Column::Money(_)
            | Column::LikelyMoney(_)
            | Column::Loss
            | Column::StakeOn(_)
            | Column::PayoutOf(_)
            | Column::MainPayout
            | Column::BalanceBefore
    )
}

fn says_what_came_back(column: &Column) -> bool {
    matches!(column, Column::Money(meaning) | Column::LikelyMoney(meaning) if !meaning.is_staked())
        || *column == Column::MainPayout
}

/// What a column fills in, if two such columns would overwrite each other.
fn field_of(column: &Column) -> Option<Column> {
    match *column {
        Column::Field("time" | "note" | "actions")
        | Column::Cards(..)
        | Column::Counter
        | Column::Ignored
        | Column::Unknown => None,
        Column::LikelyMoney(meaning) | Column::Money(meaning)
            if meaning.profit_style().is_some() =>
        {
            Some(Column::Money(Meaning::Net))
        }
        Column::LikelyMoney(meaning) => Some(Column::Money(meaning)),
        _ => Some(column.clone()),
    }
}

/// Whether this is a row of the player's own sums, which claims nothing about the casino.
pub fn is_sum(row: &Row) -> bool {
    let names_sum = |cell: &Cell| {
        cell.text.len() < 30
            && words_of(&cell.text)
                .iter()
                .any(|word| is_among(word, "total totals sum subtotal average"))
    };
    row.cells.iter().any(names_sum) && row.cells.iter().all(|cell| cell.card_count() == 0)
}
