//! From the form's text to what `check()` takes. An error names its field.

use super::fields::label;
use super::form_values::{
    FormValues, LOADED_PROFILE, PROFILE_TEXT, UNLISTED_CASINO, loaded_profile,
};
use crate::core::{Inputs, PublicInputs, RecordedCard, ServerSeed};
use crate::fix::UserOption;
use crate::form::{self, TypedBet};
use crate::game::Printed;
use crate::profile::Profile;
use crate::record::{
    Answers, Cards, DealerHand, DecimalMark, Decisions, Hands, Round, UserSeeds, one_card,
};
use crate::report::words::capitalised;
use crate::settings::SettingOverrides;
use crate::text::Invalid;
use anyhow::{Context, Result};

use std::sync::Arc;

impl FormValues {
    fn read<T>(
        &self,
        option: UserOption,
        read: impl FnOnce(&str) -> Result<T, Invalid>,
    ) -> Result<Option<T>> {
        self.get(option).map(read).transpose().with_context(|| format!("“{}”", label(option)))
    }

    fn read_lines<T>(
        &self,
        option: UserOption,
        read: impl Fn(&str) -> Result<T, Invalid>,
    ) -> Result<Vec<T>> {
        self.lines(option)
            .map(read)
            .collect::<Result<_, _>>()
            .with_context(|| format!("“{}”", label(option)))
    }

    fn read_cards(&self, option: UserOption) -> Result<Option<Vec<RecordedCard>>> {
        self.read(option, |text| text.parse().map(|Cards(cards)| cards))
    }

    pub fn profile(&self) -> Result<Option<Arc<Profile>>> {
        match self.get(UserOption::Profile) {
            None | Some(UNLISTED_CASINO) => Ok(None),
            Some(LOADED_PROFILE) => {
                let text = self.field(PROFILE_TEXT).unwrap_or_default();
                Ok(Some(loaded_profile(text).context("the profile file")?))
            }
            Some(name) => Ok(Some(Profile::built_in(name)?)),
        }
    }

    pub fn given(&self) -> Result<SettingOverrides> {
        let given = SettingOverrides {
            profile: self.profile()?,
            game: self.read(UserOption::Game, str::parse)?,
            settings: self.read_lines(UserOption::Rule, form::rule)?.into_iter().collect(),
            ..SettingOverrides::default()
        };
        Ok(given.at_casino(self.read(UserOption::Casino, form::label)?))
    }

    pub fn server_seeds(&self) -> Result<Vec<ServerSeed>> {
        Ok(self.read(UserOption::ServerSeed, form::server_seeds)?.unwrap_or_default())
    }

    pub fn public(&self) -> Result<PublicInputs> {
        let mut inputs = Inputs::default();
        for (name, value) in self.named(UserOption::Input) {
            inputs.insert(name, value)?;
        }
        for (name, value) in self.read_lines(UserOption::Input, form::named_value)? {
            inputs
                .insert(&name, &value)
                .with_context(|| format!("“{}”", label(UserOption::Input)))?;
        }
        Ok(PublicInputs { client: self.read(UserOption::ClientSeed, str::parse)?, inputs })
    }

    pub fn supplied(&self) -> Result<UserSeeds> {
        let mut supplied = if self.is_for_files() {
            UserSeeds::default()
        } else {
            UserSeeds::for_one_round(Round::default())
        };
        PublicInputs { client: supplied.client_seed, inputs: supplied.inputs } = self.public()?;
        supplied.commitment = self.read(UserOption::Commitment, str::parse)?;
        supplied.columns = self.read_lines(UserOption::Column, str::parse)?;
        supplied.answers = Answers {
            is_exact: self.get(UserOption::Exact).is_some(),
            given: self.read_lines(UserOption::Answer, Answers::parse_one)?.into_iter().collect(),
        };
        for seed in self.server_seeds()? {
            supplied.add_server_seed(seed);
        }
        Ok(supplied)
    }

    /// Which shoe the round is from, and where it lies there.
    pub fn place(&self) -> Result<Round> {
        Ok(Round {
            nonce: self.read(UserOption::Nonce, form::nonce)?,
            position: self.read(UserOption::Position, |text| form::whole(text.trim()))?,
            ..Round::default()
        })
    }

    pub fn round(&self) -> Result<Round> {
        let mark = &mut DecimalMark::LikelyPoint;
        let dealer = self
            .read(UserOption::Dealer, |text| text.parse().map(DealerHand::into_round))?
            .unwrap_or_default();
        let cards = Round {
            hands: self.read(UserOption::Hand, |text| text.parse().map(|Hands(hands)| hands))?,
            bet_number: self.read(UserOption::BetNumber, form::free_text)?,
            time: self.read(UserOption::Time, form::free_text)?,
            currency: self.read(UserOption::Currency, form::label)?,
            dealer: dealer.dealer,
            dealer_total: dealer.dealer_total,
            dealer_result: dealer.dealer_result,
            player: self.read_cards(UserOption::Player)?,
            banker: self.read_cards(UserOption::Banker)?,
            cards: self.read_cards(UserOption::Cards)?,
            burn_card: self.read(UserOption::BurnCard, one_card)?,
            actions: self
                .read(UserOption::Actions, |text| text.parse().map(|Decisions(all)| all))?,
            ..self.place()?
        };
        let stake = self.read(UserOption::Stake, |text| form::amount(text, mark))?;
        let bets = self.bets(mark)?;
        let payout = self.read(UserOption::Payout, |text| form::amount(text, mark))?;
        Ok(form::with_money(cards, stake, payout, &bets)?)
    }

    fn bets(&self, mark: &mut DecimalMark) -> Result<Vec<TypedBet>> {
        let mut bets = Vec::new();
        for (name, text) in self.named(UserOption::Bet) {
            // A hint about a record brings the bet's own payout too, after a colon.
            let amounts = text.splitn(2, ':').map(|amount| form::amount(amount, mark));
            let amounts: Result<Vec<Printed>, _> = amounts.collect();
            let mut amounts =
                amounts.with_context(|| format!("“{}”", capitalised(name)))?.into_iter();
            bets.push(TypedBet {
                name: name.parse()?,
                stake: amounts.next(),
                payout: amounts.next(),
            });
        }
        Ok(bets)
    }
}
