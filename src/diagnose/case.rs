//! One round with everything needed to check it, so that each part can be varied in turn.

use crate::core::{ClientSeed, Commitment, Inputs, PublicInputs, ServerSeed};
use crate::record::{Answers, Flat, Header, Round};
use crate::settings::SettingOverrides;
use crate::verdict::{Check, Verdict};
use crate::verify::{Finding, Options, ResolvedEpoch, Tally, draw_order, verify};

#[derive(Debug, Clone)]
pub struct SuspectRound {
    pub given: SettingOverrides,
    pub server: Option<ServerSeed>,
    pub client: Option<ClientSeed>,
    pub inputs: Inputs,
    pub commitment: Option<Commitment>,
    pub round: Round,
    pub answers: Answers,
}

impl SuspectRound {
    /// The record's declared settings become overrides, so that any of them can be changed.
    pub(super) fn new(epoch: &ResolvedEpoch, round: &Round, options: &Options) -> Self {
        let (header, table) = (&epoch.epoch.header, &epoch.table);
        let given = SettingOverrides {
            profile: Some(table.profile.clone()),
            game: Some(table.game),
            ..options.given.clone()
        };
        let mut round = round.clone();
        (round.client_seed, round.commitment, round.copies, round.request) = Default::default();
        Self {
            given: given.vouching_for(table),
            server: epoch.server_seed(),
            client: header.client_seed(),
            inputs: header.public().inputs,
            commitment: header.commitment().and(epoch.commitment()),
            round,
            answers: epoch.history.supplied.answers.clone(),
        }
    }

    pub(super) fn public(&self) -> PublicInputs {
        PublicInputs { client: self.client.clone(), inputs: self.inputs.clone() }
    }

    /// Checks the round, but not the commitment. `None` if these seeds and settings cannot deal.
    pub(super) fn check(&self) -> Option<Tally> {
        let header = Header {
            server_seed: self.server.clone(),
            client_seed: self.client.clone(),
            inputs: Some(self.inputs.clone()),
            ..Header::default()
        };
        let mut history = Flat { header, round: self.round.clone() }.into_history().ok()?;
        history.supplied.answers = self.answers.clone();
        let options = Options::for_one_round(self.given.clone());
        Some(verify(&history, &options).ok()?.into_tally())
    }

    /// The chance that the round's cards fit a given position of a random shoe.
    pub(super) fn chance(&self) -> f64 {
        let Ok(table) = self.given.table() else { return 1.0 };
        let shown = draw_order(&table, &self.round).into_iter().filter_map(|card| card.shown);
        shown.map(|shown| shown.chance()).product()
    }

    /// Whether the cards are in the shoe, even if not at a place where a round can start.
    pub(super) fn cards_match(&self) -> bool {
        let anywhere =
            Self { round: Round { position: None, ..self.round.clone() }, ..self.clone() };
        anywhere.check().is_some_and(|tally| {
            let (cards, play) = (tally.of(Check::Cards), tally.of(Check::Play));
            cards.failed == 0 && cards.passed + play.checked() > 0
        })
    }

    /// Whether the cards and the play pass, whatever the money does.
    pub(super) fn is_played_correctly(&self) -> bool {
        self.check().is_some_and(|tally| {
            [Check::Cards, Check::Play].into_iter().all(|check| tally.of(check).passed > 0)
        })
    }

    pub(super) fn passes(&self) -> bool {
        self.check().is_some_and(|tally| {
            let is_about_play = |it: &Finding| matches!(it.check, Check::Play | Check::Position);
            let is_in_doubt = tally.findings.listed().into_iter().any(is_about_play);
            tally.verdict() != Verdict::Fail && !is_in_doubt
        })
    }
}
