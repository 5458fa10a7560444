//! The second pass over a file's rows, which gives their rounds to the reader and names the rest.

use super::book::{Book, Sheet};
use super::cell::{Cell, Row};
use super::headings::USUAL_FIELDS;
use super::joining::{self, Joint, Numbering};
use super::labels::{Labelled, SeedsAbove, fill_seeds, has_seeds, listed_pair};
use super::row::Entry;
use super::table::{Table, holds_cards, is_sum};
use super::{SheetFaults, TablePreview};
use crate::fix::UserOption;
use crate::profile::Profile;
use crate::record::json::fields::RECIPE;
use crate::record::schema::column::{Column, Owner};
use crate::record::schema::unchecked::names_live_table;
use crate::record::{Flat, Header, LeftOut, Net, Noted, Omission, Reader, Round};
use crate::text::{Invalid, quoted};
use anyhow::Result;
use std::collections::HashMap;
use std::mem::take;
use std::sync::Arc;

/// Unread rows block a pass once their likeness adds up to this: two that may be rounds, or one that surely is.
const LIKE_ROUNDS: u32 = 2;
/// A smaller table of totals is the player's own summary.
const FEWEST_ROUNDS_OF_TOTALS: u64 = 3;
const NO_HEADER: &str =
    "no header row such as Nonce, My cards, Dealer cards; add one, or say what its columns hold";

struct SheetReader<'a> {
    reader: &'a mut Reader,
    sheets: Vec<Sheet>,
    labelled: Vec<Labelled>,
    /// Seed pairs that stand apart from any round, as on a sheet of their own.
    listed: Vec<Header>,
    /// The casino that the file names.
    casino: Option<Arc<Profile>>,
    faults: SheetFaults,
}

/// A table while its rows are read.
struct OpenTable<'a> {
    table: &'a Table,
    noted: Noted,
    /// False if a column must be explained first. Other faults could only follow from that.
    is_understood: bool,
    seeds: SeedsAbove,
    /// The latest round and its first row. The next row may go on with it.
    latest: Option<(Entry, u32)>,
    /// The boxes of that round which came before the latest.
    boxes: Vec<Entry>,
    /// The seeds of the other accounts, and the account of `seeds`.
    of_others: HashMap<Option<String>, SeedsAbove>,
    account: Option<String>,
}

impl OpenTable<'_> {
    /// A row that leaves its seeds out has those of its own account's row above.
    fn turn_to_account(&mut self, account: &Option<String>) {
        if account.is_some() && *account != self.account {
            let seeds = self.of_others.remove(account).unwrap_or_default();
            let earlier = std::mem::replace(&mut self.account, account.clone());
            self.of_others.insert(earlier, std::mem::replace(&mut self.seeds, seeds));
        }
    }
}

pub fn read(mut book: Book, reader: &mut Reader) -> Result<()> {
    let (sheets, mut tables) = (take(&mut book.sheets), take(&mut book.tables));
    reader.previews.extend(TablePreview::all_in(&tables, &sheets));
    let faults = SheetFaults::default();
    let mut own = SheetReader {
        reader,
        sheets,
        labelled: Vec::new(),
        listed: Vec::new(),
        casino: None,
        faults,
    };
    let mut are_understood = Vec::new();
    for table in &mut tables {
        let mut faults = table.settle(&book.names, own.reader.history.supplied.answers.is_exact);
        faults.retain(|_| table.may_have_rounds());
        are_understood.push(faults.is_empty());
        faults.into_iter().for_each(|fault| own.fault(table.sheet, table.header_row, fault));
    }
    refuse_without_cards(&tables, &own.sheets)?;
    own.read_labels(&tables);
    if tables.iter().any(lists_seeds) {
        for spooled in book.replay()? {
            let (at, row) = spooled?;
            own.list_seeds(&tables[at], &row);
        }
    }
    let mut open: Vec<OpenTable> = tables
        .iter()
        .zip(are_understood)
        .map(|(table, is_understood)| own.open(table, is_understood))
        .collect();
    let mut rows = book.replay()?.peekable();
    while let Some(spooled) = rows.next().filter(|_| !own.faults.are_too_many()) {
        let (at, mut row) = spooled?;
        tables[at].trust_formulas(&mut row);
        own.read_row(&mut open[at], &row, rows.peek().is_none());
    }
    for table in &mut open {
        own.hand_over(table);
    }
    own.finish(&tables)
}

fn lists_seeds(table: &Table) -> bool {
    !table.has_cards() && table.has(|it| matches!(it, Column::Field("server_seed" | "commitment")))
}

/// Says first of all why nothing can be checked.
fn refuse_without_cards(tables: &[Table], sheets: &[Sheet]) -> Result<(), Invalid> {
    if tables.iter().any(|table| table.may_have_rounds() || lists_seeds(table)) {
        Ok(())
    } else if tables.iter().any(Table::has_totals) {
        Err(only_totals())
    } else if !tables.is_empty() {
        invalid!(fix: UserOption::Column, "this sheet has no cards, so no hand can be checked. Add the columns My cards and Dealer cards, or say which columns hold them")
    } else if let Some(hidden) = sheets.iter().find(|sheet| sheet.is_hidden && sheet.has_cells) {
        invalid!(
            "no visible sheet has rounds; if they are on the hidden sheet {}, show it and save the file again",
            quoted(hidden.name.as_deref().unwrap_or_default())
        )
    } else if sheets.iter().any(|sheet| sheet.name.is_some()) {
        invalid!(fix: UserOption::Column, "it has {NO_HEADER}: {USUAL_FIELDS}")
    } else {
        invalid!(
            fix: UserOption::Column,
            "unknown format. If this is a sheet, it needs English headings such as Nonce, My cards, Dealer cards, or say what its columns hold: {USUAL_FIELDS}. \
             bjverify also reads its own JSON, and the files of Stake, LIQD, Housebets and BC.Game. {RECIPE}"
        )
    }
}

fn only_totals() -> Invalid {
    Invalid::new(
        "this sheet has totals but no cards, and a total cannot be checked against the seeds. Add the columns My cards and Dealer cards, from each bet's details",
    )
}

impl SheetReader<'_> {
    fn fault(&mut self, sheet: usize, row: u32, fault: Invalid) {
        self.faults.add(self.sheets[sheet].name.as_deref(), row, fault);
    }

    fn read_labels(&mut self, tables: &[Table]) {
        for at in 0..self.sheets.len() {
            let mut labelled = Labelled::default();
            for block in take(&mut self.sheets[at].blocks) {
                let mut entry = Entry::default();
                let faults: Vec<_> = block
                    .labels
                    .iter()
                    .filter_map(|(column, cell)| entry.take_label(column, cell).err())
                    .collect();
                for fault in faults.into_iter().chain(self.name_casino(&mut entry).err()) {
                    self.fault(at, block.row, fault);
                }
                labelled.blocks.push((block.row, entry.flat));
            }
            let spans = || {
                tables.iter().filter(|it| it.sheet == at && it.has_cards()).filter_map(|it| it.span)
            };
            match (spans().next(), spans().next_back(), labelled.blocks.last()) {
                (Some((first, _)), Some((_, last)), Some(&(last_block, _))) => {
                    labelled.is_below = first < labelled.blocks[0].0 && last < last_block;
                }
                _ => self.listed.extend(
                    labelled.blocks.iter().map(|(_, flat)| flat.header.clone()).filter(has_seeds),
                ),
            }
            self.labelled.push(labelled);
        }
    }

    fn list_seeds(&mut self, table: &Table, row: &Row) {
        let header = lists_seeds(table).then(|| Entry::read(table, row, None).flat.header);
        self.listed.extend(header.filter(has_seeds));
    }

    /// A casino that the user names wins over one that the sheet names, unless the two are known to differ.
    fn name_casino(&mut self, entry: &mut Entry) -> Result<(), Invalid> {
        let given = self.reader.given.profile.as_ref();
        match entry.casino.take() {
            Some(Err(name)) if given.is_none() => {
                invalid!(fix: UserOption::Profile, "the casino {} is not built in, so its way of dealing is not known; give its profile file", quoted(&name))
            }
            Some(Err(name)) => drop(self.reader.history.casino.get_or_insert(name)),
            Some(Ok(named))
                if given.is_none_or(|given| given.path.is_none() && given.casino.is_some()) =>
            {
                let first = given.unwrap_or(self.casino.get_or_insert(named.clone()));
                if first.name != named.name {
                    invalid!(
                        "this row is from {}, but the rest is checked as {}; put each casino's hands in a separate file",
                        named.name,
                        first.name
                    );
                }
            }
            _ => {}
        }
        Ok(())
    }

    fn open<'t>(&mut self, table: &'t Table, is_understood: bool) -> OpenTable<'t> {
        self.reader.tables += 1;
        let sheet =
            self.sheets[table.sheet].name.as_ref().map(|name| name.chars().take(60).collect());
        let noted = Noted { table: Some(self.reader.tables), sheet, ..table.noted() };
        OpenTable {
            table,
            noted,
            is_understood,
            seeds: SeedsAbove::default(),
            latest: None,
            boxes: Vec::new(),
            of_others: HashMap::new(),
            account: None,
        }
    }

    fn read_row(&mut self, open: &mut OpenTable, row: &Row, is_last: bool) {
        let table = open.table;
        let is_seed_list = lists_seeds(table) && !table.has(|it| *it == Column::Field("nonce"));
        if is_seed_list || !(open.is_understood || table.has_cards()) {
            return;
        }
        let label = self.labelled[table.sheet].at(row.number);
        let game =
            self.reader.given.game.or(label.and_then(|flat| flat.header.game)).or(table.game());
        let mut entry = Entry::read(table, row, game);
        open.turn_to_account(&entry.flat.header.account);
        let has_cards = entry.has_cards(table, row);
        // A player may be called "Total".
        let is_accounts_bet =
            entry.flat.header.account.is_some() && entry.flat.round.nonce.is_some();
        let is_played = || (is_accounts_bet || !is_sum(row)) && entry.was_played(table, row);
        if entry.other_game.as_deref().is_some_and(names_live_table)
            || (!has_cards && is_played() && entry.is_bet_without_nonce())
        {
            // The rows on either side of this one are not hands of one round.
            self.hand_over(open);
            if entry.other_game.is_none() {
                self.sheets[table.sheet].leave_out(row);
            }
            return self.reader.add_unchecked(entry.unchecked_bet(game));
        }
        let names_bet = entry.flat.round.bets.is_some() && open.latest.is_some();
        if !has_cards && !(is_played() && (entry.flat.round.nonce.is_some() || names_bet)) {
            // A row with only seeds gives them to the rounds below it.
            if has_seeds(&entry.flat.header)
                && entry.faults.is_empty()
                && !row.cells.iter().all(|it| it.is_copy)
            {
                let _ = open.seeds.fill(&mut entry.flat.header, None);
            }
            if row.cells.len() < 3 && row.is_run_together() {
                let fault = "this row's cells have run together; separate them in the same way as the header's";
                return self.fault(table.sheet, row.number, Invalid::new(fault));
            }
            return self.sheets[table.sheet].leave_out(row);
        }
        self.sheets[table.sheet].weigh_unread(&table.without_heading(row));
        let placed = self.give_context(&mut entry, open, row).and(misfit(table, row, is_last));
        entry.faults.extend(placed.err());
        if !entry.faults.is_empty() || !open.is_understood {
            for fault in entry.faults {
                self.fault(table.sheet, row.number, fault);
            }
            return;
        }
        if let Some((latest, _)) = &mut open.latest
            && entry.on_box.is_some()
            && joining::is_next_box(&open.boxes, latest, &entry, self.numbering(&entry, table, row))
        {
            return open.boxes.push(std::mem::replace(latest, entry));
        }
        if let Some((first, _)) = &mut open.latest
            && entry.flat.round.nonce.is_none_or(|nonce| first.flat.round.nonce == Some(nonce))
            && let Some(joint) = joining::joint(first, &entry, self.numbering(&entry, table, row))
        {
            // A merged cell of money belongs to the round once, and not to each of its rows.
            let mut own = row.clone();
            own.cells.retain(|cell| {
                !cell.is_copy
                    || table.columns.get(&cell.column).is_some_and(|it| holds_cards(&it.column))
            });
            let joined = joining::join(
                &mut first.flat.round,
                Entry::read(table, &own, game).flat.round,
                joint,
                !entry.flat.round.gives_total(),
            );
            if joint == Joint::Hand && (first.says_split || entry.says_split) {
                first.flat.round.split = Some(true);
            }
            if let Err(fault) = joined {
                self.fault(table.sheet, row.number, fault);
            }
            return;
        }
        if !has_cards && entry.flat.round.nonce.is_none() {
            return self.sheets[table.sheet].leave_out(row);
        }
        self.hand_over(open);
        open.latest = Some((entry, row.number));
    }

    /// Gives a row what the sheet says elsewhere: its seeds, its currency and its place.
    fn give_context(
        &mut self,
        entry: &mut Entry,
        open: &mut OpenTable,
        row: &Row,
    ) -> Result<(), Invalid> {
        self.name_casino(entry)?;
        let Flat { header, round } = &mut entry.flat;
        if entry.is_unrevealed {
            open.seeds = SeedsAbove::default();
        }
        open.seeds.fill(header, round.nonce)?;
        if let Some(label) = self.labelled[open.table.sheet].at(row.number) {
            fill_seeds(header, &label.header);
            header.account = header.account.take().or(label.header.account.clone());
            round.currency = label
                .round
                .currency
                .clone()
                .filter(|_| round.currency.as_deref().is_none_or(|it| it == "$"))
                .or(round.currency.take());
        }
        if let Some(pair) = listed_pair(header, &self.listed) {
            fill_seeds(header, pair);
        }
        header.profile =
            header.profile.take().or(self.casino.as_ref().map(|casino| casino.name.clone()));
        let counter = entry
            .counter
            .as_ref()
            .and_then(|number| number.parse().ok())
            .filter(|_| round.nonce.is_none());
        let mut noted =
            Noted { counter, hidden: row.is_hidden.then_some(true), ..open.noted.clone() };
        noted.counter_column.take_if(|_| counter.is_none());
        noted.stake_column.take_if(|_| round.stake.is_none());
        // A loss that the row's result or its column has shown to be one is not in doubt.
        noted.payout_column.take_if(|_| round.net.as_deref().is_some_and(Net::is_loss));
        (round.list, round.noted) = (noted.table, Some(Box::new(noted)));
        Ok(())
    }

    fn numbering(&self, entry: &Entry, table: &Table, row: &Row) -> Numbering {
        let mut declared = entry.flat.header.declared();
        declared.game = declared.game.or(entry.flat.round.game());
        let is_round_per_nonce = || {
            self.reader.given.unchecked_table(&declared).is_ok_and(|it| it.cut_place().is_none())
        };
        let is_dealers = |at| {
            table
                .columns
                .get(&at)
                .is_some_and(|it| matches!(it.column, Column::Cards(Owner::Dealer, _)))
        };
        Numbering {
            is_round_per_nonce: is_round_per_nonce(),
            is_merged: row.cells.iter().any(|cell| cell.is_copy && is_dealers(cell.column)),
        }
    }

    /// Gives the table's latest round to the reader.
    fn hand_over(&mut self, open: &mut OpenTable) {
        let Some((entry, row)) = open.latest.take() else { return };
        if !open.boxes.is_empty() {
            open.boxes.push(entry);
            let add = |flats: Vec<Flat>| {
                flats.into_iter().try_for_each(|flat| self.reader.add_flat(flat, row as usize))
            };
            if let Err(fault) = joining::join_boxes(&take(&mut open.boxes)).and_then(add) {
                self.fault(open.table.sheet, row, fault);
            }
            return;
        }
        let has_cards = entry.flat.round.length() > 0;
        if !has_cards {
            self.reader
                .add_unchecked(entry.unchecked_bet(self.reader.given.game.or(open.table.game())));
        }
        let Flat { mut header, mut round } = entry.flat;
        if !has_cards {
            let nonces = round.nonce.map(|nonce| vec![nonce]);
            if entry.other_game.is_some() {
                header.other_nonces = nonces;
            } else {
                header.unread_nonces = nonces;
            }
            round = Round::default();
        }
        if let Err(fault) = self.reader.add_flat(Flat { header, round }, row as usize) {
            self.fault(open.table.sheet, row, fault);
        }
    }

    fn finish(mut self, tables: &[Table]) -> Result<()> {
        let is_of_totals =
            |it: &&Table| !it.has_cards() && it.has_totals() && it.rows >= FEWEST_ROUNDS_OF_TOTALS;
        for table in tables.iter().filter(is_of_totals) {
            self.fault(table.sheet, table.header_row, only_totals());
        }
        for (at, sheet) in take(&mut self.sheets).into_iter().enumerate() {
            let stray = Invalid::new(format!(
                "it has cards, which would go unchecked, but above them there is {NO_HEADER}. Tables side by side need their headers in one row"
            ))
            .fix(UserOption::Column);
            for &row in sheet.strays.iter().filter(|_| sheet.likeness >= LIKE_ROUNDS) {
                self.faults.add(sheet.name.as_deref(), row, stray.clone());
            }
            let of_rounds = || tables.iter().filter(|table| table.sheet == at && table.has_cards());
            let is_read = of_rounds().next().is_some()
                || !self.labelled[at].blocks.is_empty()
                || tables.iter().any(|it| it.sheet == at && lists_seeds(it));
            let input = self.reader.input();
            let left_out =
                omissions(&sheet, is_read, of_rounds().flat_map(Table::left_out).collect());
            self.reader.history.left_out.extend(left_out.into_iter().map(|what| LeftOut {
                input,
                sheet: sheet.name.clone(),
                what,
            }));
        }
        self.faults.into_result()
    }
}

fn omissions(sheet: &Sheet, is_read: bool, mut columns: Vec<String>) -> Vec<Omission> {
    if !sheet.has_cells {
        return Vec::new();
    } else if !is_read {
        return vec![if sheet.is_hidden {
            Omission::HiddenSheet
        } else {
            Omission::SheetWithoutRounds
        }];
    }
    let mut rows = sheet.other_rows.clone();
    rows.sort_unstable();
    columns.sort();
    columns.dedup();
    let rows = (!rows.is_empty()).then_some(Omission::Rows(rows));
    rows.into_iter().chain((!columns.is_empty()).then_some(Omission::Columns(columns))).collect()
}

/// A line of a CSV file with too many cells has shifted, and a last line with too few may be cut off.
fn misfit(table: &Table, row: &Row, is_last: bool) -> Result<(), Invalid> {
    let Some((header, own)) = table.width.zip(row.width) else { return Ok(()) };
    let is_read = |column: &Column| {
        !matches!(column, Column::Field("note") | Column::Ignored | Column::Unknown)
    };
    let needed =
        table.columns.iter().rev().find(|(_, it)| is_read(&it.column)).map_or(0, |(at, _)| at + 1);
    let ends_in_note =
        table.columns.get(&(header - 1)).is_some_and(|it| it.column == Column::Field("note"));
    let is_remark = |cell: &&Cell| ends_in_note && !cell.is_number() && cell.card_count() == 0;
    if let Some(cell) = row.cells.iter().find(|cell| cell.column >= header && !is_remark(cell)) {
        invalid!(
            "cell {} holds {} but has no heading; name the column, or quote a cell that has a comma in it",
            cell.column + 1,
            quoted(&cell.text)
        );
    } else if is_last && own < needed {
        invalid!("the row has {own} cells where the header has {header}; is the file cut off?");
    }
    Ok(())
}
