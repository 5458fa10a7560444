//! Asks a player for a round's values one by one, and says where a casino shows each.

mod answers;
mod interview;
mod paste;

use super::commands::command_line;
use super::epoch::{Beside, answer};
use super::flags::{HtmlFlag, TableFlags};
use super::output::to_stderr;
use super::{Cli, Context, Files, dispatch};
use crate::Request;
use crate::core::{Commitment, Nonce};
use crate::fix::UserOption;
use crate::form::values::{LOADED_PROFILE, MODE};
use crate::form::{FormValues, casinos, field_label, help};
use crate::game::Game;

use crate::record::{Cards, DealerHand, DecimalMark, Decisions, Hands, Truth, UserSeeds, previews};
use crate::settings::Table;
use crate::text::{joined, printable};
use crate::verdict::Verdict;
use answers::{needed, optional};
use anyhow::{Result, ensure};
use clap::Parser;
use interview::{Break, Interview, Question, read_line};

const WELCOME: &str = "\
Enter skips a question, and \"back\" returns to the one before.
To save typing, paste the casino's verify link, the bet's fairness details or rows from your spreadsheet.";

const SPELLING: &str = "Write cards as 7H 10C AS: C clubs, D diamonds, H hearts, S spades.";

/// What one hand's answers mean for the next hand's.
#[derive(Default)]
struct Carried {
    /// How many of the answers are about the table and the seeds.
    answers: usize,
    next_nonce: Option<Nonce>,
}

/// Returns the worst verdict of the hands that were checked.
pub(super) fn ask_and_run(
    flags: &TableFlags,
    page: &HtmlFlag,
    context: &mut Context,
) -> Result<Verdict> {
    to_stderr(WELCOME);
    let typed_as_flags = context.arguments.clone();
    let (mut interview, mut carried, mut worst) =
        (Interview::default(), Carried::default(), Verdict::Pass);
    loop {
        interview.keep(carried.answers);
        carried = loop {
            interview.restart();
            match ask_all(&mut interview, flags, carried.next_nonce, &mut context.files) {
                Ok(carried) => break carried,
                Err(Break::Back) => {}
                Err(Break::Pasted(values)) if values.is_for_files() || values.has_cards() => {
                    return check_pasted(values, &mut interview, flags, page, context);
                }
                Err(Break::Pasted(values)) => answer_from_paste(values, &mut interview)?,
                Err(Break::Error(error)) => return Err(error),
            }
        };
        context.arguments = [&typed_as_flags[..], &interview.arguments].concat();
        worst = worst.max(run(page, context)?);
        // Another hand's HTML page would overwrite this hand's.
        if page.html.is_some() || !wants_another()? {
            return Ok(worst);
        }
        interview.pasted = FormValues::default();
    }
}

/// Takes pasted seeds as the answers to their questions. The other questions are still asked.
fn answer_from_paste(values: FormValues, interview: &mut Interview) -> Result<()> {
    ensure!(
        values.get(UserOption::Profile) != Some(LOADED_PROFILE) && !values.has(UserOption::Rule),
        "this link brings table rules or a profile of its own; open it in the page, which shows them"
    );
    let found = values
        .filled()
        .filter(|&(name, _)| name != MODE)
        .map(|(name, value)| format!("  {}: {}", field_label(name), printable(value)));
    to_stderr(&format!("\nThe paste gives:\n{}", joined(found, "\n")));
    if values.has(UserOption::Profile) {
        interview.keep(0);
    }
    interview.pasted = values;
    Ok(())
}

/// Asks for the casino and the seeds if the paste is rows that give none.
fn ask_beside_rows(
    rows: &FormValues,
    interview: &mut Interview,
    flags: &TableFlags,
    files: &mut Files,
) -> Result<()> {
    let tables = previews(rows.inputs()?, &UserSeeds::default());
    if tables.iter().all(|table| table.has_server_seed || table.has_commitment) {
        return Ok(());
    }
    loop {
        interview.restart();
        let table = ask_for_table(interview, flags.clone(), files);
        match table.and_then(|table| ask_for_seeds(interview, &table)) {
            Ok(()) => return Ok(()),
            Err(Break::Back) => {}
            Err(Break::Pasted(values)) => answer_from_paste(values, interview)?,
            Err(Break::Error(error)) => return Err(error),
        }
    }
}

/// Checks a paste that has its cards.
fn check_pasted(
    pasted: FormValues,
    interview: &mut Interview,
    flags: &TableFlags,
    page: &HtmlFlag,
    context: &mut Context,
) -> Result<Verdict> {
    ask_beside_rows(&pasted, interview, flags, &mut context.files)?;
    let answers = interview
        .arguments
        .chunks(2)
        .filter_map(|pair| Some((UserOption::named(pair[0].trim_start_matches('-'))?, &pair[1])));
    let typed =
        FormValues::default().all_entered(context.invocation.options()).all_entered(answers);
    let mut flags = flags.clone();
    flags.profile = typed.get(UserOption::Profile).map(String::from);
    let values = typed.with_table_of(&flags.given(&mut context.files)?).overlaid(&pasted);
    let request = Request::of_form(&values, page.job(), None)?;
    let beside = Beside { html: page.html.clone(), ..Beside::default() };
    answer(values.inputs()?.into_iter().map(Ok), &request, &beside, context)
}

fn run(page: &HtmlFlag, context: &mut Context) -> Result<Verdict> {
    let is_given = |flag: &str| context.arguments.iter().any(|word| word == flag);
    ensure!(
        ["--server-seed", "--hand", "--player"].into_iter().any(is_given),
        "neither a server seed nor cards were given, so there is nothing to check"
    );
    let command = command_line(&context.arguments);
    to_stderr(&format!("\nNext time, this does the same:\n  {command}\n"));
    let mut words = vec![std::ffi::OsString::from("bjverify")];
    words.extend(context.arguments.iter().map(Into::into));
    words.extend(page.html.iter().flat_map(|path| ["--html".into(), path.into()]));
    dispatch(Cli::try_parse_from(words)?.command, context)
}

fn wants_another() -> Result<bool> {
    let answer =
        read_line("\nCheck another hand under these seeds? (yes/no): ")?.unwrap_or_default();
    Ok(answer.parse().is_ok_and(|Truth(is_yes)| is_yes))
}

fn ask_all(
    interview: &mut Interview,
    flags: &TableFlags,
    next_nonce: Option<Nonce>,
    files: &mut Files,
) -> Result<Carried, Break> {
    let table = ask_for_table(interview, flags.clone(), files)?;
    ask_for_seeds(interview, &table)?;
    let answers = interview.asked();
    let nonce = ask_for_nonce(interview, &table, next_nonce)?;
    let mark = &mut DecimalMark::LikelyPoint;
    match table.game {
        Game::Blackjack => ask_for_blackjack(interview, mark)?,
        Game::Baccarat => ask_for_baccarat(interview, mark)?,
    }
    // A shoe of many rounds keeps its nonce.
    let step = u64::from(table.cut_place().is_none());
    Ok(Carried { answers, next_nonce: nonce.and_then(|nonce| nonce.checked_add(step)) })
}

fn ask_for_table(
    interview: &mut Interview,
    mut flags: TableFlags,
    files: &mut Files,
) -> Result<Table, Break> {
    if flags.profile.is_none() {
        let names = joined(casinos().iter().flat_map(|profile| &profile.casino), ", ");
        let help = &format!("Which casino? {names}.\nFor any other, give a profile file.");
        let question = Question { flag: "profile", name: "Casino", help };
        flags.profile = interview.ask(question, |typed| answers::casino(typed, files))?;
    }
    let mut given = flags.given(files)?;
    let usual = given.table()?;
    if given.game.is_none() && usual.profile.games.len() > 1 {
        let help = &format!("Blackjack or baccarat? Enter is {}.", usual.game);
        let game = interview
            .ask(Question { flag: "game", name: "Game", help }, optional(str::parse::<Game>))?;
        given.game = game.as_deref().map(str::parse).transpose()?;
    }
    Ok(given.table()?)
}

fn ask_for_seeds(interview: &mut Interview, table: &Table) -> Result<(), Break> {
    let place = table.profile.seeds_shown.as_deref().unwrap_or(help::ANY_CASINO);
    let help = &format!("{}\n\n{}", printable(place), help::SERVER_SEED);
    let question = Question { flag: "server-seed", name: "Server seed", help };
    interview.ask(question, optional(|typed| table.key(&typed.parse()?)))?;
    let question =
        Question { flag: "commitment", name: "Hashed server seed", help: help::COMMITMENT };
    interview.ask(question, optional(str::parse::<Commitment>))?;
    if table.scheme.has_client_seed() {
        let question =
            Question { flag: "client-seed", name: "Client seed", help: help::CLIENT_SEED };
        interview.ask(question, needed(|typed| table.check_client_seed(&typed.parse()?)))?;
    }
    for input in table.scheme.required_inputs() {
        let name = input.name.word();
        let any_text = needed(|_| anyhow::Ok(()));
        let as_named = |typed: &str| Ok(any_text(typed)?.map(|value| format!("{name}={value}")));
        interview.ask(Question { flag: "input", name, help: help::INPUT }, as_named)?;
    }
    Ok(())
}

fn ask_for_nonce(
    interview: &mut Interview,
    table: &Table,
    next: Option<Nonce>,
) -> Result<Option<Nonce>, Break> {
    if !table.scheme.has_nonce() {
        return Ok(None);
    }
    let default = next.map_or("searches for it".into(), |next| format!("is {next}"));
    let help = &format!("{} Enter {default}.", help::NONCE);
    let question = Question { flag: "nonce", name: "Nonce", help };
    let nonce = interview.ask(question, |typed| answers::nonce(typed, next))?;
    Ok(nonce.as_deref().map(str::parse).transpose()?)
}

fn ask_for_blackjack(interview: &mut Interview, mark: &mut DecimalMark) -> Result<(), Break> {
    let help = &format!("{} {SPELLING}", help::HAND);
    let question = Question { flag: "hand", name: "Your hand", help };
    if interview.ask(question, optional(str::parse::<Hands>))?.is_none() {
        return Ok(());
    }
    let question = Question { flag: "dealer", name: "Dealer", help: help::DEALER };
    interview.ask(question, needed(str::parse::<DealerHand>))?;
    let help = &format!("{} Otherwise press Enter.", help::ACTIONS);
    let question = Question { flag: "actions", name: "Decisions", help };
    interview.ask(question, optional(str::parse::<Decisions>))?;
    let help = &format!("{} Enter skips the money.", help::STAKE);
    let question = Question { flag: "stake", name: "Bet", help };
    if interview.ask(question, |typed| answers::amount(typed, mark))?.is_none() {
        return Ok(());
    }
    let help = "Any side bet and its amount, such as perfect pairs 0.10. Otherwise press Enter.";
    let question = Question { flag: "bet", name: "Side bet", help };
    ask_for_bets(interview, question, Game::Blackjack, mark)?;
    ask_for_payout(interview, mark)
}

fn ask_for_baccarat(interview: &mut Interview, mark: &mut DecimalMark) -> Result<(), Break> {
    let help = &format!("{} {SPELLING}", help::PLAYER);
    let question = Question { flag: "player", name: "Player", help };
    if interview.ask(question, optional(str::parse::<Cards>))?.is_none() {
        return Ok(());
    }
    let question = Question { flag: "banker", name: "Banker", help: help::BANKER };
    interview.ask(question, needed(str::parse::<Cards>))?;
    let help = "What you bet on and how much, such as banker 10. Enter skips the money.";
    if ask_for_bets(interview, Question { flag: "bet", name: "Bet", help }, Game::Baccarat, mark)? {
        ask_for_payout(interview, mark)?;
    }
    Ok(())
}

/// Returns whether any bet was given.
fn ask_for_bets(
    interview: &mut Interview,
    mut question: Question,
    game: Game,
    mark: &mut DecimalMark,
) -> Result<bool, Break> {
    let mut has_any = false;
    while interview.ask(question, |typed| answers::bet(typed, game, mark))?.is_some() {
        has_any = true;
        question.help = "Another bet, or press Enter.";
    }
    Ok(has_any)
}

fn ask_for_payout(interview: &mut Interview, mark: &mut DecimalMark) -> Result<(), Break> {
    let question = Question { flag: "payout", name: "Payout", help: help::PAYOUT };
    interview.ask(question, |typed| answers::amount(typed, mark)).map(drop)
}
