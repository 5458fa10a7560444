//! What a user would enter to follow a hint, as flags or in the page's form.

use super::{Retry, SuspectRound};
use crate::core::RecordedCard;
use crate::fix::{Fix, UserOption};
use crate::game::blackjack::Action;
use crate::game::{Game, decimal};
use crate::settings::{SettingChange, SettingOverrides};
use crate::text::joined;
use std::collections::BTreeMap;
use std::fmt::Display;

#[derive(Default)]
struct RetryValues(Vec<(UserOption, String)>);

impl RetryValues {
    fn add(&mut self, option: UserOption, value: Option<impl Display>) {
        self.0.extend(value.map(|value| (option, value.to_string())));
    }

    fn add_cards(&mut self, option: UserOption, cards: &Option<Vec<RecordedCard>>) {
        self.add(option, cards.as_ref().map(|cards| joined(cards, " ")));
    }
}

impl Retry {
    pub fn entries(&self) -> Vec<(UserOption, String)> {
        match self {
            Self::Again(changes) => changes.iter().map(entry).collect(),
            Self::Commit { profile, seed, commitment, change } => {
                let seed = seed.as_ref().map_or("REVEALED_SEED", |seed| seed.text());
                let commitment =
                    commitment.as_ref().map_or("SHOWN_COMMITMENT".into(), ToString::to_string);
                let mut entries = vec![
                    (UserOption::Profile, profile.argument().into()),
                    (UserOption::ServerSeed, seed.into()),
                    (UserOption::Commitment, commitment),
                ];
                entries.extend(change.as_ref().map(entry));
                entries
            }
            Self::Round(case) => of_case(case),
            Self::Identify(case) => {
                let mut bare = (**case).clone();
                bare.given = SettingOverrides { game: case.given.game, ..Default::default() };
                (bare.inputs, bare.answers) = Default::default();
                let round = &mut bare.round;
                (round.bet_number, round.time, round.currency) = (None, None, None);
                (round.position, round.stake, round.payout, round.bets) = (None, None, None, None);
                of_case(&bare)
            }
        }
    }
}

fn of_case(case: &SuspectRound) -> Vec<(UserOption, String)> {
    let (round, mut entries) = (&case.round, RetryValues::default());
    entries.add(UserOption::Profile, case.given.profile.as_ref().map(|profile| profile.argument()));
    entries.add(UserOption::Game, case.given.game.filter(|&game| game != Game::Blackjack));
    entries.add(UserOption::ServerSeed, case.server.as_ref());
    entries.add(UserOption::Commitment, case.commitment.as_ref());
    entries.add(UserOption::ClientSeed, case.client.as_ref());
    for (name, value) in &case.inputs.0 {
        entries.add(UserOption::Input, Some(format!("{name}={value}")));
    }
    entries.add(UserOption::Nonce, round.nonce);
    entries.add(UserOption::Casino, case.given.casino.as_ref());
    // What was typed for a proof must not be lost by following a hint.
    if round.is_notes() && round.table().is_none() {
        entries.add(UserOption::BetNumber, round.bet_number.as_ref());
        entries.add(UserOption::Time, round.time.as_ref());
        entries.add(UserOption::Currency, round.currency.as_ref());
    }
    entries.add(UserOption::Position, round.position);
    entries.add(UserOption::BurnCard, round.burn_card);
    for hand in round.hands() {
        entries.add_cards(UserOption::Hand, &hand.cards);
    }
    entries.add_cards(UserOption::Dealer, &round.dealer);
    entries.add_cards(UserOption::Player, &round.player);
    entries.add_cards(UserOption::Banker, &round.banker);
    entries.add_cards(UserOption::Cards, &round.cards);

    // Only the actions can show a double down, and the payout would be wrong without it.
    let is_lone_double = matches!(round.hands(), [hand] if hand.doubled == Some(true));
    let actions = round.actions.clone().or(is_lone_double.then(|| vec![Action::Double]));
    let says_all = actions.is_some() || round.hands().iter().all(|hand| hand.doubled != Some(true));
    entries.add(UserOption::Actions, actions.map(|actions| joined(actions, ",")));
    entries.add(UserOption::Stake, round.stake.as_ref());
    for (name, wager) in round.bets() {
        let payout = wager.payout.as_ref().map(|payout| format!(":{payout}")).unwrap_or_default();
        let bet = wager.stake.as_ref().map(|stake| format!("{name}={stake}{payout}"));
        entries.add(UserOption::Bet, bet);
    }
    if says_all && (round.stake.is_some() || round.player.is_some()) {
        entries
            .add(UserOption::Payout, round.payout.as_ref().map(|payout| decimal(&payout.meant())));
    }
    for (subject, &is_yes) in &case.answers.given {
        entries.add(UserOption::Answer, Fix::answer(subject, is_yes).entry());
    }
    let settings: BTreeMap<_, _> = case.given.settings.iter().chain(&case.given.tried).collect();
    let changes = settings.into_iter().map(|(&key, value)| SettingChange::setting(key, value));
    entries.0.into_iter().chain(changes.map(|change| entry(&change))).collect()
}

fn entry(change: &SettingChange) -> (UserOption, String) {
    let fix = change.fix();
    (fix.option, fix.entry().unwrap_or_default())
}
