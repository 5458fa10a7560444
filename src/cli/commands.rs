//! The flag for each thing that a message mentions, and the command for each thing to try next.

use crate::control::Control;
use crate::core::Seen;
use crate::diagnose::{Case, Retry};
use crate::game::blackjack::Action;
use crate::game::{Game, decimal};
use crate::record::Round;
use crate::report::HintRow;
use crate::table::{Change, Given};
use crate::text::{joined, shell_word};
use std::fmt::Display;

pub fn flag_of(control: Control) -> &'static str {
    match control {
        Control::Actions => "--actions",
        Control::AllowGaps => "--allow-gaps",
        Control::Bet => "--bet",
        Control::Claim => "--claim",
        Control::ClientSeed => "--client-seed",
        Control::Column => "--column",
        Control::Commitment => "--commitment",
        Control::Decks => "--decks",
        Control::Game => "--game",
        Control::Input => "--input",
        Control::Nonce => "--nonce",
        Control::Original => "--original",
        Control::Profile => "--profile",
        Control::Quick => "--quick",
        Control::Round => "--round",
        Control::Rule => "--rule",
        Control::ServerSeed => "--server-seed",
    }
}

/// A command line for a POSIX shell.
pub fn command_line(arguments: &[String]) -> String {
    format!("bjverify {}", joined(arguments.iter().map(|word| shell_word(word)), " "))
}

/// `arguments` are those of the command that was run.
pub fn add_commands(hints: &mut [HintRow], arguments: &[String]) {
    for hint in hints {
        hint.command = hint.retry.as_ref().map(|retry| command_line(&words_of(retry, arguments).0));
    }
}

struct Words(Vec<String>);

impl Words {
    fn flag(&mut self, flag: &str, value: Option<impl Display>) {
        if let Some(value) = value {
            self.0.extend([flag.into(), value.to_string()]);
        }
    }

    fn cards(&mut self, flag: &str, cards: &Option<Vec<Seen>>) {
        self.flag(flag, cards.as_ref().map(|cards| joined(cards, " ")));
    }
}

fn words_of(retry: &Retry, arguments: &[String]) -> Words {
    match retry {
        Retry::Again(changes) => {
            Words(arguments.iter().cloned().chain(changes.iter().flat_map(Change::words)).collect())
        }
        Retry::Commit { profile, seed, commitment, change } => {
            let mut words = Words(vec!["commit".into()]);
            words.flag("--profile", Some(profile.argument()));
            words.flag(
                "--server-seed",
                Some(seed.as_ref().map_or("REVEALED_SEED", |seed| seed.text())),
            );
            words.flag(
                "--commitment",
                Some(commitment.as_ref().map_or("SHOWN_COMMITMENT".into(), ToString::to_string)),
            );
            words.0.extend(change.iter().flat_map(Change::words));
            words
        }
        Retry::Round(case) => words_of_case("round", case),
        Retry::Identify(case) => {
            let round = Round {
                position: None,
                stake: None,
                payout: None,
                bets: None,
                ..case.round.clone()
            };
            let given = Given { game: case.given.game, ..Given::default() };
            words_of_case(
                "identify",
                &Case { given, round, inputs: Default::default(), ..(**case).clone() },
            )
        }
    }
}

fn words_of_case(command: &str, case: &Case) -> Words {
    let (round, mut words) = (&case.round, Words(vec![command.into()]));
    words.flag("--profile", case.given.profile.as_ref().map(|profile| profile.argument()));
    words.flag("--game", case.given.game.filter(|&game| game != Game::Blackjack));
    words.flag("--server-seed", case.server.as_ref());
    words.flag("--commitment", case.commitment.as_ref());
    words.flag("--client-seed", case.client.as_ref());
    for (name, value) in &case.inputs.0 {
        words.flag("--input", Some(format!("{name}={value}")));
    }
    words.flag("--nonce", round.nonce);
    words.flag("--position", round.position);
    words.flag("--burn-card", round.burn_card);
    for hand in round.hands() {
        words.cards("--hand", &hand.cards);
    }
    words.cards("--dealer", &round.dealer);
    words.cards("--player", &round.player);
    words.cards("--banker", &round.banker);
    words.cards("--cards", &round.cards);

    // Flags can tell of a double only by the actions, and a payout would be wrong without it.
    let is_lone_double = matches!(round.hands(), [hand] if hand.doubled == Some(true));
    let actions = round.actions.clone().or(is_lone_double.then(|| vec![Action::Double]));
    let says_all = actions.is_some() || round.hands().iter().all(|hand| hand.doubled != Some(true));
    words.flag("--actions", actions.map(|actions| joined(actions, ",")));
    words.flag("--stake", round.stake.as_ref());
    for (name, wager) in round.bets() {
        let payout = wager.payout.as_ref().map(|payout| format!(":{payout}")).unwrap_or_default();
        words.flag("--bet", wager.stake.as_ref().map(|stake| format!("{name}={stake}{payout}")));
    }
    if says_all && (round.stake.is_some() || round.player.is_some()) {
        words.flag("--payout", round.payout.as_ref().map(|payout| decimal(&payout.meant())));
    }
    for (&key, value) in &case.given.settings {
        words.0.extend(Change::setting(key, value).words());
    }
    words
}
