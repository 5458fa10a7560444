//! The top of a sheet, with a menu over each column whose meaning is not known.

use super::fields::FormFields;
use crate::fix::{Fix, UserOption};
use crate::form::FormValues;
use crate::form::values::field_of;
use crate::game::Bet;
use crate::record::{ColumnPreview, TablePreview};
use crate::text::{printable, spaced};
use maud::{Markup, html};

/// Further tables get their menus once these are answered.
const TABLES_SHOWN: usize = 6;

const MEANINGS: [(&str, &str); 19] = [
    ("ignore", "Leave it out"),
    ("nonce", "Nonce"),
    ("hands", "My cards"),
    ("dealer", "Dealer's cards"),
    ("player", "Player's cards (baccarat)"),
    ("banker", "Banker's cards"),
    ("actions", "What I did"),
    ("stake", "First bet"),
    ("wagered", "Total bet"),
    ("payout", "Payout, with the bet"),
    ("main_payout", "Payout of the main bet"),
    ("net", "Profit or loss"),
    ("balance", "Balance afterwards"),
    ("result", "Won or lost"),
    ("bet_on", "What I bet on"),
    ("time", "Time"),
    ("server_seed", "Server seed"),
    ("commitment", "Hashed server seed"),
    ("client_seed", "Client seed"),
];

pub fn menu(fields: &FormFields, heading: &str) -> Markup {
    let name = field_of(UserOption::Column, heading);
    let mut choices: Vec<(String, String)> =
        MEANINGS.iter().map(|&(it, text)| (it.into(), text.into())).collect();
    choices.extend(
        Bet::ALL.iter().map(|bet| (format!("{bet}_stake"), format!("Bet on {}", spaced(bet)))),
    );
    // An answer to a question may be a meaning that is not offered here.
    if let Some(own) =
        fields.values.field(&name).filter(|own| choices.iter().all(|it| it.0 != *own))
    {
        choices.push((own.into(), spaced(own)));
    }
    let choices = html! {
        (fields.choice(&name, "", "Choose…"))
        @for (meaning, text) in &choices { (fields.choice(&name, meaning, text)) }
    };
    fields.menu(&name, choices)
}

pub fn has_menu(column: &ColumnPreview, fixes: &[Fix], values: &FormValues) -> bool {
    let key = &column.key;
    let is_asked =
        fixes.iter().any(|fix| fix.option == UserOption::Column && fix.key.as_ref() == Some(key));
    let is_answered = values.field(&field_of(UserOption::Column, key)).is_some();
    !key.is_empty() && (column.is_unknown || is_asked || is_answered)
}

/// One meaning holds for a heading in every table, so each heading gets its menu once.
pub fn previews(tables: &[TablePreview], fixes: &[Fix], fields: &FormFields) -> Option<Markup> {
    let (mut headings, mut shown) = (Vec::new(), Vec::new());
    for table in tables {
        let (asked_before, mut columns) = (headings.len(), Vec::new());
        for column in &table.columns {
            let is_new =
                has_menu(column, fixes, fields.values) && !headings.contains(&&column.heading);
            headings.extend(is_new.then_some(&column.heading));
            columns.push(preview(column, is_new.then(|| menu(fields, &column.key))));
        }
        if headings.len() > asked_before && shown.len() < TABLES_SHOWN {
            shown.push(html! { div.sheet { @for column in columns { (column) } } });
        }
    }
    (!shown.is_empty())
        .then(|| html! { h3 { "What is in these columns?" } @for table in shown { (table) } })
}

fn preview(column: &ColumnPreview, menu: Option<Markup>) -> Markup {
    html! {
        div.column.asked[menu.is_some()] {
            @if let Some(menu) = menu { (menu) } @else { b { (printable(&column.heading)) } }
            ul { @for cell in &column.first_cells { li { (printable(cell)) } } }
        }
    }
}
