//! The hand that the seeds deal, played on screen by the player's taps. It is not a verdict.

use super::buttons::changes;
use super::edits::{TAPS, saw_cards};
use super::table::{blank_seeds, hand_title, on_show, table_meant};
use crate::core::{self, Card, RecordedCard};
use crate::deal::Stakes;
use crate::fix::UserOption;
use crate::form::{FieldError, FormValues, field_label};
use crate::game::baccarat::{Winner, total_of};
use crate::game::blackjack::{Action, Outcome, Turn};
use crate::game::{BaccaratRound, BlackjackRound, Game, Hand};
use crate::record::Decisions;
use crate::report::html::rounds::card;
use crate::report::words::{capitalised, listed, sentence};
use crate::settings::{Declared, Table};
use crate::text::{Invalid, joined, printable, spaced};
use maud::{Markup, html};

pub struct DealtHand {
    table: Table,
    play: Play,
}

enum Play {
    /// With the decisions that were tapped, and those of them that took effect.
    Blackjack {
        round: Box<BlackjackRound>,
        tapped: Vec<Action>,
        taken: Vec<Action>,
    },
    Baccarat(BaccaratRound),
}

/// The blank fields among those that a deal needs.
pub fn still_needed(values: &FormValues) -> Vec<String> {
    let table = table_meant(values);
    let blank =
        |option: UserOption| values.get(option).is_none().then(|| option.word().to_string());
    let nonce = blank(UserOption::Nonce).filter(|_| table.scheme.has_nonce());
    let first = [blank(UserOption::Profile), blank(UserOption::ServerSeed)].into_iter().flatten();
    first.chain(blank_seeds(values, &table)).chain(nonce).collect()
}

impl DealtHand {
    /// `None` until the form has every value that the casino deals from.
    pub fn of(values: &FormValues) -> Result<Option<Self>, FieldError> {
        let values = &on_show(values);
        let at = |option: UserOption| move |cause| FieldError::new(option.word(), cause);
        let server = values.server_seeds()?.pop();
        let Some(server) =
            server.filter(|_| still_needed(values).is_empty() && !values.is_for_unlisted_casino())
        else {
            return Ok(None);
        };
        let (public, place) = (values.public()?, values.place()?);
        let table = values
            .given()?
            .table_with(Declared::default(), &public)
            .map_err(at(UserOption::Rule))?;
        let client = public.client.as_ref().map(|seed| table.check_client_seed(seed));
        client.transpose().map_err(at(UserOption::ClientSeed))?;
        let seeds = table.seed_pair(&server, &public).map_err(at(UserOption::ServerSeed))?;
        let shoe = core::cards(&table.scheme, &seeds, place.nonce.unwrap_or_default());
        let play = play(&table, &shoe, place.position, values).map_err(at(UserOption::Position))?;
        Ok(Some(Self { table, play }))
    }

    fn is_over(&self) -> bool {
        !matches!(&self.play, Play::Blackjack { round, .. } if round.turn != Turn::Over)
    }

    /// The hand as a player would have typed it.
    fn entries(&self) -> Result<Vec<(UserOption, String)>, Invalid> {
        Ok(match &self.play {
            Play::Baccarat(round) => vec![
                (UserOption::Player, joined(round.player.cards(), " ")),
                (UserOption::Banker, joined(round.banker.cards(), " ")),
            ],
            Play::Blackjack { round, taken, .. } => {
                let record = Stakes::default().settle_blackjack(&self.table, round, Vec::new())?;
                let hands = record.hands().iter().map(|hand| joined(hand.cards(), " "));
                vec![
                    (UserOption::Hand, joined(hands, " / ")),
                    (UserOption::Dealer, joined(record.house(), " ")),
                    (UserOption::Actions, joined(taken, ", ")),
                ]
            }
        })
    }
}

fn play(
    table: &Table,
    shoe: &[Card],
    position: Option<u64>,
    values: &FormValues,
) -> Result<Play, Invalid> {
    let (mut run, rules) = (table.run(shoe), &table.rules);
    if let Some(position) = position {
        run.next = usize::try_from(position).unwrap_or(usize::MAX);
    }
    if table.game == Game::Baccarat {
        return Ok(Play::Baccarat(BaccaratRound::play(rules, &mut run)?));
    }
    let Decisions(taps) = values.field(TAPS).unwrap_or_default().parse()?;
    let (mut round, mut tapped, mut taken) =
        (Box::new(BlackjackRound::EMPTY), Vec::new(), Vec::new());
    round.deal(rules, &mut run)?;
    for action in taps {
        if !round.legal(rules).contains(action) {
            break;
        }
        tapped.push(action);
        taken.extend(round.carries_out(action).then_some(action));
        round.apply(action, rules, &mut run)?;
    }
    Ok(Play::Blackjack { round, tapped, taken })
}

/// The values to check: those on show, with the dealt cards filled in if the player confirmed them.
pub fn with_confirmed_cards(values: &FormValues) -> FormValues {
    let shown = on_show(values);
    if shown.has_cards() || shown.is_for_files() {
        return shown;
    }
    let is_confirmed = shown.field(&saw_cards()) == Some("yes");
    let hand = DealtHand::of(values).ok().flatten().filter(|hand| is_confirmed && hand.is_over());
    match hand.and_then(|hand| hand.entries().ok()) {
        Some(entries) => shown.all_entered(entries),
        None => shown.without(|name| name == saw_cards()),
    }
}

pub fn felt(values: &FormValues) -> Markup {
    if on_show(values).has_cards() || values.is_for_unlisted_casino() {
        return html! {};
    }
    match DealtHand::of(values) {
        Ok(Some(hand)) => dealt(&hand, values),
        Ok(None) => {
            let needed = still_needed(values)
                .into_iter()
                .map(|it| format!("the {}", field_label(&it).to_lowercase()));
            html! { p.panel.faint { "Your hand is dealt here once you give " (listed(needed)) "." } }
        }
        Err(error) => html! { p.panel { (sentence(&error.to_string())) } },
    }
}

fn dealt(hand: &DealtHand, values: &FormValues) -> Markup {
    let may_be_later = hand.table.cut_place().is_some() && !values.has(UserOption::Position);
    let confirmed = values.clone().with(&saw_cards(), "yes");
    html! {
        section.felt {
            h2 { (printable(&hand_title(values))) }
            @match &hand.play {
                Play::Blackjack { round, tapped, .. } => {
                    (blackjack(round, &hand.table))
                    (decisions(round, tapped, &hand.table, values))
                }
                Play::Baccarat(round) => (baccarat(round)),
            }
            @if may_be_later { p { "This is the first hand of a shoe that deals many. If yours came later, type its cards." } }
            // The question takes the place of the decisions, so that a second tap on one of them confirms nothing.
            @if hand.is_over() { p.question { "Is this what the table showed you?" } }
            p.buttons {
                @if hand.is_over() {
                    button.primary type="button" data-sets=(changes(values, &confirmed)) data-then="check" { "That is what I saw" }
                }
                button.plain type="button" data-unfolds="typed-cards" { "I saw something else" }
            }
        }
    }
}

fn seat(
    name: &str,
    cards: &[Card],
    remark: &str,
    is_in_play: bool,
    has_hidden_card: bool,
) -> Markup {
    html! {
        div.seat.in-play[is_in_play] {
            p { b { (name) ":" } " " (remark) }
            p.cards {
                @for &dealt in cards { (card(Some(RecordedCard::from(dealt)), false)) }
                @if has_hidden_card { span.card.back role="img" aria-label="A card face down" { "\u{a0}" } }
            }
        }
    }
}

fn blackjack(round: &BlackjackRound, table: &Table) -> Markup {
    let is_over = round.turn == Turn::Over;
    let dealer = if is_over { round.dealer } else { Hand::of(&[round.dealer.first()]) };
    let remark = |hand: &Hand| {
        let outcome = match is_over.then(|| round.outcome(hand, &table.rules)) {
            None => "",
            Some(Outcome::Natural) => ", blackjack",
            Some(Outcome::Win) => ", won",
            Some(Outcome::Push) => ", a push",
            Some(Outcome::Lose) => ", lost",
            Some(Outcome::Bust) => ", bust",
            Some(Outcome::Surrender) => ", surrendered",
            Some(Outcome::EvenMoney) => ", even money",
        };
        format!("{}{}{outcome}", hand.total(), if hand.doubled { ", doubled" } else { "" })
    };
    html! {
        (seat("Dealer", dealer.cards(), &dealer.total().to_string(), false, dealer.size() < round.dealer.size()))
        @for (at, hand) in round.hands().iter().enumerate() {
            @let name = if round.is_split() { format!("Hand {}", at + 1) } else { "You".into() };
            (seat(&name, hand.cards(), &remark(hand), round.is_split() && !is_over && at == round.active(), false))
        }
    }
}

fn decisions(
    round: &BlackjackRound,
    tapped: &[Action],
    table: &Table,
    values: &FormValues,
) -> Markup {
    let with_taps = |taps: &[Action]| {
        changes(
            values,
            &values.clone().with(TAPS, &joined(taps, " ")).without(|name| name == saw_cards()),
        )
    };
    html! {
        p {
            @if let Some((_, earlier)) = tapped.split_last() {
                "Your play: " span #tapped { (joined(tapped.iter().map(spaced), ", ")) } ". "
                button.plain type="button" data-sets=(with_taps(earlier)) data-then="tap" { "Undo" }
            } @else if round.turn != Turn::Over {
                "These are the cards that the seeds deal."
            }
        }
        @if round.turn != Turn::Over {
            p { "Tap what you did" @if round.is_split() { " with hand " (round.active() + 1) } "." }
            p.buttons.decisions {
                @for action in round.legal(&table.rules).iter() {
                    button type="button" data-sets=(with_taps(&[tapped, &[action]].concat())) data-then="tap" { (capitalised(action.word())) }
                }
            }
        }
    }
}

fn baccarat(round: &BaccaratRound) -> Markup {
    let sides = [
        ("Player", round.player.cards(), Winner::Player),
        ("Banker", round.banker.cards(), Winner::Banker),
    ];
    html! {
        @for (name, cards, side) in sides {
            @let outcome = match round.winner() { Winner::Tie => ", a tie", winner if winner == side => ", won", _ => "" };
            (seat(name, cards, &format!("{}{outcome}", total_of(cards)), false, false))
        }
    }
}
