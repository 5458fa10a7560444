//! One round on its own with everything needed to check it, so that each part can be varied in turn.

use crate::core::{ClientSeed, Commitment, ServerSeed};
use crate::game::blackjack::Action;
use crate::record::{Flat, Header, Round};
use crate::table::Given;
use crate::text::{joined, shell_word};
use crate::verdict::Verdict;
use crate::verify::{Check, Options, Prepared, Tally, replay, verify};

/// A command line for a POSIX shell.
pub fn command(arguments: impl IntoIterator<Item = impl AsRef<str>>) -> String {
    format!(
        "bjverify {}",
        joined(arguments.into_iter().map(|word| shell_word(word.as_ref()).into_owned()), " ")
    )
}

#[derive(Clone)]
pub struct Case {
    pub given: Given,
    pub server: Option<ServerSeed>,
    pub client: Option<ClientSeed>,
    pub commitment: Option<Commitment>,
    pub round: Round,
}

impl Case {
    /// What the record declared becomes given, so that any of it can be changed.
    pub fn new(epoch: &Prepared, round: &Round, options: &Options) -> Self {
        let header = &epoch.epoch.header;
        let mut given = Given {
            profile: Some(epoch.table.profile.clone()),
            game: Some(epoch.table.game),
            ..options.given.clone()
        };
        let declared =
            epoch.table.all().filter(|setting| setting.origin == crate::profile::Origin::Declared);
        given.settings.extend(declared.map(|setting| (setting.key, setting.value)));
        Self {
            given,
            server: header.server_seed.clone(),
            client: header.client_seed.clone(),
            commitment: header.commitment.clone(),
            round: Round { client_seed: None, commitment: None, ..round.clone() },
        }
    }

    /// `None` if these seeds and settings cannot deal at all.
    pub fn check(&self) -> Option<Tally> {
        let header = Header {
            server_seed: self.server.clone(),
            client_seed: self.client.clone(),
            ..Header::default()
        };
        let history = Flat { header, round: self.round.clone() }.into_history().ok()?;
        let options = Options { given: self.given.clone(), is_lone: true, ..Options::default() };
        Some(verify::<()>(&history, &options).ok()?.tally)
    }

    /// The chance that the round's cards fit one place of a random shoe.
    pub fn chance(&self) -> f64 {
        self.given.table().map_or(1.0, |table| {
            replay(&table, &self.round, None).shown().map(|seen| seen.chance()).product()
        })
    }

    /// Whether the cards are in the shoe, even if not at a place where a round can start.
    pub fn cards_match(&self) -> bool {
        let tally =
            Self { round: Round { position: None, ..self.round.clone() }, ..self.clone() }.check();
        tally.is_some_and(|tally| {
            let is_misplaced = tally.verdict_of(Check::Position) == Verdict::Fail;
            tally.verdict_of(Check::Cards) != Verdict::Fail
                && (is_misplaced || tally.checked(Check::Cards) + tally.checked(Check::Play) > 0)
        })
    }

    pub fn holds(&self) -> bool {
        let is_whole = |tally: &Tally| {
            [Check::Play, Check::Position]
                .iter()
                .all(|&check| tally.verdict_of(check) == Verdict::Pass)
        };
        self.check().is_some_and(|tally| tally.verdict() != Verdict::Fail && is_whole(&tally))
    }

    /// The `round` command for this case.
    pub fn command(&self) -> String {
        self.command_of("round")
    }

    /// The `identify` command for its seeds and cards.
    pub fn identify_command(&self) -> String {
        let round =
            Round { position: None, stake: None, payout: None, bets: None, ..self.round.clone() };
        Self { given: Given { game: self.given.game, ..Given::default() }, round, ..self.clone() }
            .command_of("identify")
    }

    fn command_of(&self, name: &str) -> String {
        let mut words = vec![name.to_string()];
        let mut flag = |name: &str, value: Option<String>| {
            words.extend(value.into_iter().flat_map(|value| [format!("--{name}"), value]))
        };
        let (round, list) = (&self.round, |cards: &Option<Vec<crate::core::Seen>>| {
            cards.as_ref().map(|cards| joined(cards, " "))
        });
        flag("profile", self.given.profile.as_ref().map(|profile| profile.argument().into()));
        flag(
            "game",
            self.given
                .game
                .filter(|&game| game == crate::game::Game::Baccarat)
                .map(|game| game.to_string()),
        );
        flag("server-seed", self.server.as_ref().map(ToString::to_string));
        flag("commitment", self.commitment.as_ref().map(ToString::to_string));
        flag("client-seed", self.client.as_ref().map(ToString::to_string));
        flag("nonce", round.nonce.map(|nonce| nonce.to_string()));
        flag("position", round.position.map(|place| place.to_string()));
        round.hands().iter().for_each(|hand| flag("hand", list(&hand.cards)));
        for (name, cards) in [
            ("dealer", &round.dealer),
            ("player", &round.player),
            ("banker", &round.banker),
            ("cards", &round.cards),
        ] {
            flag(name, list(cards));
        }
        let lone_double = matches!(round.hands(), [hand] if hand.doubled == Some(true))
            .then(|| vec![Action::Double]);
        let actions = round.actions.clone().or(lone_double);
        let says_all =
            actions.is_some() || round.hands().iter().all(|hand| hand.doubled != Some(true));
        flag("actions", actions.map(|actions| joined(actions, ",")));
        flag("stake", round.stake.as_ref().map(ToString::to_string));
        for (name, wager) in round.bets() {
            let payout =
                wager.payout.as_ref().map(|payout| format!(":{payout}")).unwrap_or_default();
            flag("bet", wager.stake.as_ref().map(|stake| format!("{name}={stake}{payout}")));
        }
        let has_stake = round.stake.is_some() || round.player.is_some();
        let payout = round.payout.as_ref().filter(|_| has_stake && says_all);
        flag("payout", payout.map(|payout| crate::game::decimal(&payout.meant())));
        words.extend(self.given.settings.iter().flat_map(|(key, value)| Given::flag(key, value)));
        command(words)
    }
}
