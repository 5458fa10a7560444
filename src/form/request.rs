//! From a form's text to what `check()` takes. An error names its field.

use super::values::{
    FURTHER_HAND_FIELDS, FormValues, LOADED_PROFILE, PROFILE_TEXT, RECORD, UNLISTED_CASINO,
    field_of, loaded_profile,
};
use super::{TypedBet, typed_input};
use crate::core::{Inputs, PublicInputs, RecordedCard, ServerSeed};
use crate::fix::UserOption;
use crate::game::Printed;
use crate::profile::Profile;
use crate::record::{
    Answers, Cards, DealerHand, DecimalMark, Decisions, Hands, Input, Round, UserSeeds, one_card,
};
use crate::report::words::capitalised;
use crate::settings::SettingOverrides;
use crate::text::Invalid;
use crate::verify::Extent;
use std::fmt::{self, Display};
use std::sync::Arc;

pub const PASTED_TEXT: &str = "Pasted text";

#[derive(Debug, Clone, PartialEq)]
pub struct FieldError {
    pub field: String,
    pub cause: Invalid,
}

impl FieldError {
    pub fn new(field: &str, cause: Invalid) -> Self {
        Self { field: field.into(), cause }
    }
}

impl Display for FieldError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "“{}”: {}", field_label(&self.field), self.cause)
    }
}

impl std::error::Error for FieldError {}

type Read<T> = Result<T, FieldError>;

/// What a player calls a field.
pub fn field_label(field: &str) -> String {
    let label = match field {
        "actions" => "Decisions",
        "allow-gaps" => "Only part of my history",
        "answer" => "Your answers",
        "banker" => "Banker's cards",
        "cards" => "All cards as drawn",
        "casino" => "Casino's name",
        "column" => "Columns",
        "commitment" => "Hashed server seed",
        "dealer" => "Dealer's cards",
        "exact" => "Exact and complete",
        "hand" => "Your cards",
        "input" => "Further value",
        "player" => "Player's cards",
        "profile" => "Casino",
        "rule" => "Table rules",
        "stake" => "Your bet",
        _ => match field.split_once('.') {
            Some(("bet" | "input", name)) => return capitalised(name),
            Some(("server-seed", _)) => "Server seed",
            Some(("column", heading)) => return format!("Column “{heading}”"),
            Some((option, number)) => return format!("{}, hand {number}", field_label(option)),
            None => return capitalised(&field.replace('-', " ")),
        },
    };
    label.into()
}

impl FormValues {
    fn read_field<T>(
        &self,
        field: &str,
        read: impl FnOnce(&str) -> Result<T, Invalid>,
    ) -> Read<Option<T>> {
        self.field(field).map(read).transpose().map_err(|cause| FieldError::new(field, cause))
    }

    fn read<T>(
        &self,
        option: UserOption,
        read: impl FnOnce(&str) -> Result<T, Invalid>,
    ) -> Read<Option<T>> {
        self.read_field(option.word(), read)
    }

    fn read_assignments<T>(
        &self,
        option: UserOption,
        read: impl Fn(&str) -> Result<T, Invalid>,
    ) -> Read<Vec<T>> {
        let all: Result<_, _> = self.assignments(option).map(|text| read(&text)).collect();
        all.map_err(|cause| FieldError::new(option.word(), cause))
    }

    fn read_cards(&self, option: UserOption) -> Read<Option<Vec<RecordedCard>>> {
        self.read(option, |text| text.parse().map(|Cards(cards)| cards))
    }

    pub fn profile(&self) -> Read<Option<Arc<Profile>>> {
        let profile = self.read(UserOption::Profile, |name| match name {
            UNLISTED_CASINO => Ok(None),
            LOADED_PROFILE => {
                loaded_profile(self.field(PROFILE_TEXT).unwrap_or_default()).map(Some)
            }
            _ => Profile::built_in(name).map(Some),
        });
        Ok(profile?.flatten())
    }

    pub fn given(&self) -> Read<SettingOverrides> {
        let given = SettingOverrides {
            profile: self.profile()?,
            game: self.read(UserOption::Game, str::parse)?,
            settings: self.read_assignments(UserOption::Rule, super::rule)?.into_iter().collect(),
            ..SettingOverrides::default()
        };
        Ok(given.at_casino(self.read(UserOption::Casino, super::label)?))
    }

    /// Besides the list, there may be a field for each hash whose seed was asked for.
    pub fn server_seeds(&self) -> Read<Vec<ServerSeed>> {
        let mut seeds = self.read(UserOption::ServerSeed, super::server_seeds)?.unwrap_or_default();
        for (hash, _) in self.named(UserOption::ServerSeed) {
            let field = field_of(UserOption::ServerSeed, hash);
            seeds.extend(self.read_field(&field, super::server_seeds)?.unwrap_or_default());
        }
        Ok(seeds)
    }

    pub fn public(&self) -> Read<PublicInputs> {
        let mut inputs = Inputs::default();
        for (name, value) in self.read_assignments(UserOption::Input, super::named_value)? {
            let field = field_of(UserOption::Input, &name);
            inputs.insert(&name, &value).map_err(|cause| FieldError::new(&field, cause))?;
        }
        Ok(PublicInputs { client: self.read(UserOption::ClientSeed, str::parse)?, inputs })
    }

    pub fn extent(&self) -> Extent {
        match self.is_for_files() {
            true if self.has(UserOption::AllowGaps) => Extent::Excerpt,
            true => Extent::Whole,
            false if self.filled_hands().next().is_some() => Extent::Excerpt,
            false => Extent::Lone,
        }
    }

    pub fn supplied(&self) -> Read<UserSeeds> {
        let mut supplied = match self.extent() {
            Extent::Lone => UserSeeds::for_one_round(Round::default()),
            _ => UserSeeds::default(),
        };
        PublicInputs { client: supplied.client_seed, inputs: supplied.inputs } = self.public()?;
        supplied.commitment = self.read(UserOption::Commitment, str::parse)?;
        supplied.columns = self.read_assignments(UserOption::Column, str::parse)?;
        supplied.answers = Answers {
            is_exact: self.has(UserOption::Exact),
            given: self
                .read_assignments(UserOption::Answer, Answers::parse_one)?
                .into_iter()
                .collect(),
        };
        for seed in self.server_seeds()? {
            supplied.add_server_seed(seed);
        }
        Ok(supplied)
    }

    /// The records that the form itself holds: a pasted text, or the typed hands.
    pub fn inputs(&self) -> Read<Vec<Input<'_>>> {
        if self.is_for_files() {
            let record = self.field(RECORD).map(|text| Input::bytes(PASTED_TEXT, text.as_bytes()));
            return Ok(Vec::from_iter(record));
        }
        let game = self.given()?.game;
        let mut inputs = vec![typed_input(self.round()?, game)];
        for (number, hand) in self.filled_hands() {
            let of_hand = |error: FieldError| FieldError {
                field: format!("{}.{number}", error.field),
                ..error
            };
            inputs.push(typed_input(hand.round().map_err(of_hand)?, game));
        }
        Ok(inputs)
    }

    /// Each further hand that is filled in, with its number, as a form of its own.
    pub fn filled_hands(&self) -> impl Iterator<Item = (usize, Self)> {
        let hand = |number: usize| {
            let value = |option| Some((option, self.field(&field_of(option, number))?));
            let values = FURTHER_HAND_FIELDS.into_iter().filter_map(value);
            (
                number,
                values.fold(Self::default(), |form, (option, text)| form.with(option.word(), text)),
            )
        };
        self.further_hands().into_iter().map(hand).filter(|(_, hand)| !hand.0.is_empty())
    }

    /// Which shoe the round is from, and where it lies there.
    pub fn place(&self) -> Read<Round> {
        Ok(Round {
            nonce: self.read(UserOption::Nonce, super::nonce)?,
            position: self.read(UserOption::Position, |text| super::whole(text.trim()))?,
            ..Round::default()
        })
    }

    pub fn round(&self) -> Read<Round> {
        let mark = &mut DecimalMark::LikelyPoint;
        let dealer = self
            .read(UserOption::Dealer, |text| text.parse().map(DealerHand::into_round))?
            .unwrap_or_default();
        let cards = Round {
            hands: self.read(UserOption::Hand, |text| text.parse().map(|Hands(hands)| hands))?,
            bet_number: self.read(UserOption::BetNumber, super::free_text)?,
            time: self.read(UserOption::Time, super::free_text)?,
            currency: self.read(UserOption::Currency, super::label)?,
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
        let stake = self.read(UserOption::Stake, |text| super::amount(text, mark))?;
        let bets = self.bets(mark)?;
        let payout = self.read(UserOption::Payout, |text| super::amount(text, mark))?;
        super::with_money(cards, stake, payout, &bets)
            .map_err(|cause| FieldError::new(UserOption::Bet.word(), cause))
    }

    fn bets(&self, mark: &mut DecimalMark) -> Read<Vec<TypedBet>> {
        let mut bets = Vec::new();
        for (name, _) in self.named(UserOption::Bet) {
            let bet = |text: &str| {
                // A hint about a record brings the bet's own payout too, after a colon.
                let amounts = text.splitn(2, ':').map(|amount| super::amount(amount, mark));
                let mut amounts = amounts.collect::<Result<Vec<Printed>, _>>()?.into_iter();
                Ok(TypedBet { name: name.parse()?, stake: amounts.next(), payout: amounts.next() })
            };
            bets.extend(self.read_field(&field_of(UserOption::Bet, name), bet)?);
        }
        Ok(bets)
    }
}
