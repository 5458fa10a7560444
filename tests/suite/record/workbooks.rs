//! Workbooks: xlsx and ods.

use super::sheets::{rounds_of, sheet};
use crate::support::*;
use std::io::{Cursor, Write};

const HEADER: &[&str] = &["Nonce", "Bet", "My cards", "Dealer", "Payout"];
const WIN: &[&str] = &["7", "10", "K 10", "2", "20"];

fn zipped(parts: Vec<(String, String)>) -> Vec<u8> {
    let mut zip = zip::ZipWriter::new(Cursor::new(Vec::new()));
    for (name, text) in parts {
        zip.start_file(name, zip::write::SimpleFileOptions::default()).unwrap();
        zip.write_all(text.as_bytes()).unwrap();
    }
    zip.finish().unwrap().into_inner()
}

fn workbook(sheets: &[(&str, &[&[&str]])]) -> Vec<u8> {
    edited_workbook(sheets, &[])
}

/// Each sheet is a name and its rows. A cell that reads as a number is saved as one, and so is one that
/// starts with "date ", "euro " or, for a formula, "=". `edits` then replace text in the XML.
fn edited_workbook(sheets: &[(&str, &[&[&str]])], edits: &[(&str, &str)]) -> Vec<u8> {
    const OFFICE: &str = "http://schemas.openxmlformats.org/officeDocument/2006/relationships";
    let cell = |text: &&str| match text.split_once([' ', '=']) {
        Some(("date", days)) => format!("<c s='1'><v>{days}</v></c>"),
        Some(("euro", amount)) => format!("<c s='2'><v>{amount}</v></c>"),
        Some(("", result)) => format!("<c><f>A1</f><v>{result}</v></c>"),
        _ if text.parse::<f64>().is_ok() => format!("<c><v>{text}</v></c>"),
        _ => format!("<c t='inlineStr'><is><t>{text}</t></is></c>"),
    };
    let (mut parts, mut names, mut links) = (Vec::new(), String::new(), String::new());
    for (at, (name, rows)) in sheets.iter().enumerate() {
        names += &format!("<sheet name='{name}' sheetId='{at}' r:id='r{at}'/>");
        links += &format!(
            "<Relationship Id='r{at}' Type='{OFFICE}/worksheet' Target='worksheets/{at}.xml'/>"
        );
        let rows: String = rows
            .iter()
            .map(|row| format!("<row>{}</row>", String::from_iter(row.iter().map(cell))))
            .collect();
        parts.push((
            format!("xl/worksheets/{at}.xml"),
            format!("<worksheet><sheetData>{rows}</sheetData></worksheet>"),
        ));
    }
    let start =
        format!("<Relationship Id='r' Type='{OFFICE}/officeDocument' Target='xl/workbook.xml'/>");
    let euros = "<numFmts><numFmt numFmtId='164' formatCode='0.00 [$€-407]'/></numFmts>";
    let formats = "<cellXfs><xf numFmtId='0'/><xf numFmtId='14'/><xf numFmtId='164'/></cellXfs>";
    parts.extend([
        ("_rels/.rels".into(), format!("<Relationships>{start}</Relationships>")),
        (
            "xl/workbook.xml".into(),
            format!("<workbook xmlns:r='{OFFICE}'><sheets>{names}</sheets></workbook>"),
        ),
        ("xl/_rels/workbook.xml.rels".into(), format!("<Relationships>{links}</Relationships>")),
        ("xl/styles.xml".into(), format!("<styleSheet>{euros}{formats}</styleSheet>")),
    ]);
    for (_, text) in &mut parts {
        *text = edits.iter().fold(text.clone(), |text, (old, new)| text.replace(old, new));
    }
    zipped(parts)
}

#[test]
fn a_workbook_is_read_like_the_same_sheet_as_text() {
    let hands: &[&[&str]] = &[
        &["December"],
        &["Date", "Nonce", "Bet", "My cards", "Dealer cards", "Profit", "Notes"],
        &["date 46382", "0", "1.005", "KH, AD", "9D, KC", "1.5074999999999998"],
        &["date 46382.5", "1", "$5.00", "10C, 7H", "9S, QC", "-5", "ouch"],
        &["Total", "", "6.005"],
    ];
    let book = workbook(&[
        ("Hands", hands),
        ("Diary", &[&["Date", "Profit"], &["Monday", "-5"]]),
        ("Empty", &[]),
    ]);
    let result = sheet("", &book);
    result.counts("payout", 2, 0).says("notes", "Diary");
    let rounds = rounds_of("", &book);
    assert_eq!([&rounds[0]["time"], &rounds[1]["time"]], ["2026-12-26", "2026-12-26 12:00:00"]);

    let folder = Folder::new();
    std::fs::write(folder.path("mine.xlsx"), &book).unwrap();
    folder.put("~$mine.xlsx", "a lock").check("epoch . --profile duel").counts("payout", 2, 0);

    let seeded: &[&[&str]] =
        &[&["Nonce", "Client seed", "Cards"], &["0", "12345678901234567890", "7H"]];
    feed("epoch -", workbook(&[("Hands", seeded)])).is_refused(
        "sheet \"Hands\": row 2: column \"Client seed\": the spreadsheet has turned this seed into a number",
    );
    feed("epoch -", workbook(&[("Diary", &[&["A bad week"]])])).is_refused("it has no header row");
    feed("epoch -", &book[..book.len() / 2]).is_refused("not an xlsx or ods spreadsheet");
}

#[test]
fn a_small_file_that_would_take_long_to_read_is_refused() {
    let row: &[&str] = &["1", "1H"];
    let rows = |count| [vec![&["Nonce", "Cards"][..]], vec![row; count]].concat();
    feed("epoch -", workbook(&[("Hands", &rows(200_000))])).is_refused("for a file of its size");
    feed("epoch -", workbook(&[("Hands", &rows(30_000))])).is_refused("and many more");
    let empty: (&str, &[&[&str]]) = ("Empty", &[]);
    feed("epoch -", workbook(&vec![empty; 1001])).is_refused("1,000 sheets");

    let header = |more: &str| format!("nonce,cards{}\n0,7H\n", more.repeat(100_000));
    feed("epoch -", header(",x")).is_refused("too many columns");
    assert_eq!(Result::of(feed("epoch - --json", header(","))).0["counts"]["rounds"], 1);
}

#[test]
fn a_workbook_of_many_sheets_and_rows_is_read_whole() {
    let nonces: Vec<String> = (0..8000).map(|nonce| nonce.to_string()).collect();
    let cells: Vec<[&str; 2]> = nonces.iter().map(|nonce| [nonce, "7H"]).collect();
    let names: Vec<String> = (0..200).map(|day| format!("Day {day}")).collect();
    let days: Vec<Vec<&[&str]>> = cells
        .chunks(40)
        .map(|day| [&["Nonce", "Cards"]].into_iter().chain(day).map(|row| &row[..]).collect())
        .collect();
    let sheets = Vec::from_iter(names.iter().zip(&days).map(|(name, day)| (&name[..], &day[..])));
    assert_eq!(Result::of(feed("epoch - --json", workbook(&sheets))).0["counts"]["rounds"], 8000);
}

#[test]
fn a_finding_names_its_sheet_and_says_if_its_row_is_hidden() {
    let sheets: &[(&str, &[&[&str]])] =
        &[("May", &[HEADER, WIN]), ("June", &[HEADER, &["3", "euro 10", "A Q", "5", "0"]])];
    let book = edited_workbook(sheets, &[("<row><c><v>3", "<row hidden='1'><c><v>3")]);
    assert_eq!(demo_sheet("", &book).owes("25").0["owed"][0]["currency"], "EUR");
    assert!(feed(&format!("epoch - {DEMO}"), &book).out.contains("sheet \"June\", hidden row 2"));
}

#[test]
fn another_sheet_is_read_blocks_the_pass_or_is_named() {
    let unpaid: &[&str] = &["3", "10", "A Q", "5", "0"];
    let with = |rows: &[&[&str]], edits| {
        edited_workbook(&[("Hands", &[HEADER, WIN]), ("Other", rows)], edits)
    };
    demo_sheet("", with(&[HEADER, unpaid], &[])).owes("25");
    demo_sheet("", with(&[HEADER, WIN], &[])).is("pass").counts("cards", 1, 0);
    demo_sheet("", with(&[HEADER, unpaid], &[("name='Other'", "name='Other' state='hidden'")]))
        .is("pass")
        .says("notes", "is hidden");
    demo_sheet("", with(&[&["My best hand", "AS KD"]], &[])).is("pass").says("notes", "Other");
    feed("epoch -", with(&[unpaid, WIN], &[]))
        .is_refused("sheet \"Other\": rows 1, 2: it has cards");
    let seeds =
        with(&[&["Server seed", "demo"], &["Hash", DEMO_HASH], &["Client seed", "me"]], &[]);
    Result::of(feed("epoch - --json --profile stake", seeds)).is("pass");
}

#[test]
fn a_merged_cell_counts_for_each_of_its_rows_and_its_money_once() {
    let rows: &[&[&str]] = &[HEADER, &["31", "10", "4 10", "6", "60"], &["", "", "4 6 4", "", ""]];
    let merges = ["A", "B", "D", "E"]
        .map(|column| format!("<mergeCell ref='{column}2:{column}3'/>"))
        .concat();
    let merges = format!("</sheetData><mergeCells>{merges}</mergeCells>");
    demo_sheet("", edited_workbook(&[("Hands", rows)], &[("</sheetData>", &merges)]))
        .is("pass")
        .counts("payout", 1, 0);
}

#[test]
fn a_formula_counts_only_where_a_round_is_and_only_once_it_is_worked_out() {
    let rows: &[&[&str]] =
        &[HEADER, &["7", "10", "K 10", "2", "=20"], &["=8", "=10", "", "", "=0"]];
    demo_sheet("", workbook(&[("Hands", rows)])).is("pass").says("notes", "row 3 is not a hand");
    let unsaved =
        [("<v>20</v>", "<v>0</v>"), ("</sheets>", "</sheets><calcPr fullCalcOnLoad='1'/>")];
    feed("epoch -", edited_workbook(&[("Hands", rows)], &unsaved))
        .is_refused("row 2: column \"Payout\": the formula's result was not saved");
    demo_sheet("", edited_workbook(&[("Hands", rows)], &unsaved[..1])).owes("20");
    let with_results: &[&[&str]] =
        &[HEADER, &["7", "10", "K 10", "2", "=20"], &["4", "10", "3 K", "4", "=0"]];
    demo_sheet("", edited_workbook(&[("Hands", with_results)], &unsaved[1..]))
        .is("pass")
        .counts("payout", 2, 0);
    feed("epoch -", workbook(&[("Hands", &[HEADER, &["7", "10", "date 46303", "2", "20"]])]))
        .is_refused("turned these cards into a date");
}

#[test]
fn an_ods_workbook_has_its_repeats_merges_currencies_and_hidden_parts() {
    let text = |text: &str| format!("<table:table-cell><text:p>{text}</text:p></table:table-cell>");
    let number = |value: u8, more: &str| {
        format!(
            "<table:table-cell office:value-type='float' office:value='{value}' {more}><text:p>{value},00 €</text:p></table:table-cell>"
        )
    };
    let row = |more: &str, cells: &[String]| {
        format!("<table:table-row {more}>{}</table:table-row>", cells.concat())
    };
    let header = row("", &Vec::from_iter(HEADER.iter().map(|it| text(it))));
    let rows = [
        header.clone(),
        row(
            "",
            &[
                text("7"),
                number(10, "table:number-rows-spanned='2'"),
                text("K<text:s/>10"),
                text("2"),
                number(20, ""),
            ],
        ),
        row(
            "table:visibility='collapse'",
            &[
                text("3"),
                "<table:covered-table-cell/>".into(),
                text("A &amp; Q"),
                text("5"),
                number(0, ""),
            ],
        ),
        row(
            "table:number-rows-repeated='1048570'",
            &["<table:table-cell table:number-columns-repeated='16384'/>".into()],
        ),
    ];
    let hiding = "<style:style style:name='unseen'><style:table-properties table:display='false'/></style:style>";
    let content = |rows: &str| {
        let tables = format!(
            "<table:table table:name='Hands'>{rows}</table:table><table:table table:name='Old' table:style-name='unseen'>{header}</table:table>"
        );
        zipped(vec![(
            "content.xml".into(),
            format!("<office:document-content>{hiding}{tables}</office:document-content>"),
        )])
    };
    let result = demo_sheet("", content(&rows.concat()));
    result.owes("25").counts("payout", 2, 1).says("notes", "is hidden").says("owed", "EUR");
    assert_eq!(result.0["findings"][0]["hidden"], true);
    let bomb = row("table:number-rows-repeated='1000000000'", &[text("7")]);
    feed("epoch -", content(&bomb)).is_refused("too much text");
}
