//! What a user would enter to follow a hint, as flags or in the page's form.

use super::{Retry, SuspectRound};
use crate::control::Control;
use crate::core::RecordedCard;
use crate::game::blackjack::Action;
use crate::game::{Game, decimal};
use crate::settings::{SettingChange, SettingOverrides};
use crate::text::joined;
use std::collections::BTreeMap;
use std::fmt::Display;

#[derive(Default)]
struct RetryValues(Vec<(Control, String)>);

impl RetryValues {
    fn add(&mut self, control: Control, value: Option<impl Display>) {
        self.0.extend(value.map(|value| (control, value.to_string())));
    }

    fn add_cards(&mut self, control: Control, cards: &Option<Vec<RecordedCard>>) {
        self.add(control, cards.as_ref().map(|cards| joined(cards, " ")));
    }
}

impl Retry {
    pub fn entries(&self) -> Vec<(Control, String)> {
        match self {
            Self::Again(changes) => changes.iter().map(entry).collect(),
            Self::Commit { profile, seed, commitment, change } => {
                let seed = seed.as_ref().map_or("REVEALED_SEED", |seed| seed.text());
                let commitment =
                    commitment.as_ref().map_or("SHOWN_COMMITMENT".into(), ToString::to_string);
                let mut entries = vec![
                    (Control::Profile, profile.argument().into()),
                    (Control::ServerSeed, seed.into()),
                    (Control::Commitment, commitment),
                ];
                entries.extend(change.as_ref().map(entry));
                entries
            }
            Self::Round(case) => of_case(case),
            Self::Identify(case) => {
                let mut bare = (**case).clone();
                bare.given = SettingOverrides { game: case.given.game, ..Default::default() };
                bare.inputs = Default::default();
                let round = &mut bare.round;
                (round.position, round.stake, round.payout, round.bets) = (None, None, None, None);
                of_case(&bare)
            }
        }
    }
}

fn of_case(case: &SuspectRound) -> Vec<(Control, String)> {
    let (round, mut entries) = (&case.round, RetryValues::default());
    entries.add(Control::Profile, case.given.profile.as_ref().map(|profile| profile.argument()));
    entries.add(Control::Game, case.given.game.filter(|&game| game != Game::Blackjack));
    entries.add(Control::ServerSeed, case.server.as_ref());
    entries.add(Control::Commitment, case.commitment.as_ref());
    entries.add(Control::ClientSeed, case.client.as_ref());
    for (name, value) in &case.inputs.0 {
        entries.add(Control::Input, Some(format!("{name}={value}")));
    }
    entries.add(Control::Nonce, round.nonce);
    entries.add(Control::Position, round.position);
    entries.add(Control::BurnCard, round.burn_card);
    for hand in round.hands() {
        entries.add_cards(Control::Hand, &hand.cards);
    }
    entries.add_cards(Control::Dealer, &round.dealer);
    entries.add_cards(Control::Player, &round.player);
    entries.add_cards(Control::Banker, &round.banker);
    entries.add_cards(Control::Cards, &round.cards);

    // Only the actions can show a double down, and the payout would be wrong without it.
    let is_lone_double = matches!(round.hands(), [hand] if hand.doubled == Some(true));
    let actions = round.actions.clone().or(is_lone_double.then(|| vec![Action::Double]));
    let says_all = actions.is_some() || round.hands().iter().all(|hand| hand.doubled != Some(true));
    entries.add(Control::Actions, actions.map(|actions| joined(actions, ",")));
    entries.add(Control::Stake, round.stake.as_ref());
    for (name, wager) in round.bets() {
        let payout = wager.payout.as_ref().map(|payout| format!(":{payout}")).unwrap_or_default();
        let bet = wager.stake.as_ref().map(|stake| format!("{name}={stake}{payout}"));
        entries.add(Control::Bet, bet);
    }
    if says_all && (round.stake.is_some() || round.player.is_some()) {
        entries.add(Control::Payout, round.payout.as_ref().map(|payout| decimal(&payout.meant())));
    }
    let settings: BTreeMap<_, _> = case.given.settings.iter().chain(&case.given.tried).collect();
    let changes = settings.into_iter().map(|(&key, value)| SettingChange::setting(key, value));
    entries.0.into_iter().chain(changes.map(|change| entry(&change))).collect()
}

fn entry(change: &SettingChange) -> (Control, String) {
    let fix = change.fix();
    (fix.option, fix.entry().unwrap_or_default())
}
