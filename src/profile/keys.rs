//! The keys of settings. Profile files, flags and a record's `rules` all go through this one list.

use super::notation::{
    commitment, derive, hmac_key, initial_deck, inputs, spell_commitment, spell_derive,
    spell_hmac_key, spell_initial_deck, spell_inputs, spell_template, template,
};
use super::{Origin, Settings};
use crate::game::{Amount, Bet, Category, Fraction, Game, Multiplier, decimal};
use crate::text::{Invalid, joined, quoted, unknown};
use std::fmt::{self, Display};
use std::str::FromStr;

/// What a setting affects.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Scope {
    /// How seeds become cards, and how nonces and shoes are used.
    Protocol,
    /// Which cards a round gets.
    Cards,
    /// The rules of blackjack.
    Play,
    Money,
}

/// Each line gives a key's variant, name, scope, field of `Settings` and parser. A field may be
/// followed by `as` and a function that formats it, if `Display` does not.
macro_rules! keys {
    (@spell $value:expr) => { $value.to_string() };
    (@spell $value:expr, $spell:ident) => { $spell(&$value) };
    ($($key:ident = $name:literal, $scope:ident, $($field:ident).+ $(as $spell:ident)?, $parse:ident;)+) => {
        #[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
        pub enum Key {
            $($key,)+
            Price(Bet, Category),
        }

        impl Key {
            /// Every key except the prices.
            pub const FIXED: &[Self] = &[$(Self::$key),+];
            pub const NAMES: &[&str] = &[$($name),+];

            pub fn scope(self) -> Scope {
                match self {
                    $(Self::$key => Scope::$scope,)+
                    Self::Price(..) => Scope::Money,
                }
            }

            /// `None` for a bet that the table does not offer.
            pub(super) fn read(self, settings: &Settings) -> Option<String> {
                match self {
                    $(Self::$key => Some(keys!(@spell settings.$($field).+ $(, $spell)?)),)+
                    Self::Price(bet, category) => {
                        settings.pays.prices.get(&(bet, category)).map(ToString::to_string)
                    }
                }
            }

            pub(super) fn write(self, settings: &mut Settings, value: &str) -> Result<(), Invalid> {
                match self {
                    $(Self::$key => settings.$($field).+ = $parse(value)?,)+
                    Self::Price(bet, category) => {
                        settings.pays.prices.insert((bet, category), value.parse()?);
                    }
                }
                Ok(())
            }
        }

        impl Display for Key {
            fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
                match self {
                    $(Self::$key => f.write_str($name),)+
                    Self::Price(bet, Category::Win) => write!(f, "pays.{bet}"),
                    Self::Price(bet, category) => write!(f, "pays.{bet}.{category}"),
                }
            }
        }
    };
}

pub(super) const BOOLEAN: &[&str] = &["false", "true"];
pub(super) const CHARLIES: &[&str] = &["0", "5", "6", "7"];

keys! {
    SeedAsKey = "key", Protocol, scheme.key, parse;
    Committed = "committed", Protocol, scheme.committed, parse;
    SeedBytes = "seed_bytes", Protocol, seed_bytes, whole_number;
    ClientSeeds = "client_seeds", Protocol, client_seeds, parse;
    Hash = "hash", Protocol, scheme.hash, parse;
    Message = "message", Protocol, scheme.message, parse;
    ByteOrder = "byte_order", Protocol, scheme.byte_order, parse;
    Counter = "counter", Protocol, scheme.counter, parse;
    Skip = "skip", Protocol, scheme.skip, whole_number;
    Reduce = "reduce", Protocol, scheme.reduce, parse;
    Arrange = "arrange", Protocol, scheme.arrange, parse;
    Deck = "deck", Protocol, scheme.deck, parse;
    Inputs = "inputs", Protocol, scheme.inputs as spell_inputs, inputs;
    Derive = "derive", Protocol, scheme.derive as spell_derive, derive;
    Commitment = "commitment", Protocol, scheme.commitment as spell_commitment, commitment;
    HashChain = "hash_chain", Protocol, hash_chain, boolean;
    HmacKey = "hmac_key", Protocol, scheme.hmac_key as spell_hmac_key, hmac_key;
    FirstCounter = "first_counter", Protocol, scheme.first_counter, whole_number;
    WordBits = "word_bits", Protocol, scheme.word_bits, parse;
    Generator = "generator", Protocol, scheme.generator, parse;
    Seed = "seed", Protocol, scheme.seed as spell_template, template;
    Passes = "passes", Protocol, scheme.passes, pass_count;
    InitialDeck = "initial_deck", Protocol, scheme.initial_deck as spell_initial_deck, initial_deck;
    DealFrom = "deal_from", Protocol, scheme.deal_from, parse;
    DealerFrom = "dealer_from", Protocol, rules.dealer_from, parse;
    FirstNonce = "first_nonce", Protocol, first_nonce, whole_number;
    SharedNonces = "shared_nonces", Protocol, shared_nonces, boolean;
    ShoeLimit = "shoe_limit", Protocol, shoe_limit, whole_number;
    Burn = "burn", Protocol, burn, parse;
    Cut = "cut", Protocol, cut, parse;
    CutBoundary = "cut_boundary", Protocol, cut_boundary, parse;
    BankerThirdCard = "banker_third_card", Protocol, rules.banker_third_card, parse;
    SharedTable = "shared_table", Cards, shared_table, boolean;
    Decks = "decks", Cards, scheme.decks, parse;
    Deal = "deal", Cards, rules.deal, parse;
    DealerHitsSoft17 = "dealer_hits_soft_17", Play, rules.dealer_hits_soft_17, boolean;
    DealerDrawsWhenAllBust = "dealer_draws_when_all_bust", Play, rules.dealer_draws_when_all_bust, parse;
    Peek = "peek", Play, rules.peek, boolean;
    Insurance = "insurance", Play, rules.insurance, parse;
    EvenMoney = "even_money", Play, rules.even_money, boolean;
    Surrender = "surrender", Play, rules.surrender, parse;
    Double = "double", Play, rules.double, parse;
    DoubleAfterSplit = "double_after_split", Play, rules.double_after_split, boolean;
    MaxHands = "max_hands", Play, rules.max_hands, hand_count;
    SplitBy = "split_by", Play, rules.split_by, parse;
    SplitDeal = "split_deal", Play, rules.split_deal, parse;
    SplitPlaysFirst = "split_plays_first", Play, rules.split_plays_first, parse;
    SplitListedFirst = "split_listed_first", Play, split_listed_first, parse;
    Split21Plays = "split_21_plays", Play, rules.split_21_plays, boolean;
    ResplitAces = "resplit_aces", Play, rules.resplit_aces, boolean;
    HitSplitAces = "hit_split_aces", Play, rules.hit_split_aces, boolean;
    InsuranceStake = "insurance_stake", Play, rules.insurance_stake, parse;
    Charlie = "charlie", Play, rules.charlie, charlie;
    Ties = "ties", Play, rules.ties, parse;
    NaturalAlwaysWins = "natural_always_wins", Play, rules.natural_always_wins, boolean;
    Split21IsNatural = "split_21_is_natural", Play, rules.split_21_is_natural, boolean;
    BlackjackPays = "blackjack_pays", Money, pays.natural, parse;
    Win = "pays.win", Money, pays.win, win_price;
    MaxWin = "max_win", Money, pays.max_win as spell_cap, cap;
    Rounding = "rounding", Money, pays.rounding, parse;
}

fn parse<T: FromStr<Err = Invalid>>(text: &str) -> Result<T, Invalid> {
    text.parse()
}

fn whole_number<T: FromStr<Err: Display>>(text: &str) -> Result<T, Invalid> {
    text.parse()
        .or_else(|cause| invalid!("{} is not a whole number in range ({cause})", quoted(text)))
}

fn boolean(text: &str) -> Result<bool, Invalid> {
    crate::text::position_of(text, BOOLEAN).map(|at| at == 1)
}

fn hand_count(text: &str) -> Result<u8, Invalid> {
    crate::text::position_of(text, &["1", "2", "3", "4"]).map(|at| at as u8 + 1)
}

fn cap(text: &str) -> Result<Option<Fraction>, Invalid> {
    if text == "none" { Ok(None) } else { Ok(Some(text.parse::<Amount>()?.value)) }
}

/// Someone who writes `0.95` means the profit, and would otherwise be told that every win was overpaid.
fn win_price(text: &str) -> Result<Multiplier, Invalid> {
    match text.parse::<Multiplier>()? {
        price if price.0 > Fraction::ONE => Ok(price),
        _ => invalid!(
            "a win must return more than the bet; write all that comes back, such as 1.95, or odds such as 0.95:1"
        ),
    }
}

fn spell_cap(cap: &Option<Fraction>) -> String {
    cap.as_ref().map_or("none".into(), decimal)
}

fn charlie(text: &str) -> Result<u8, Invalid> {
    crate::text::position_of(text, CHARLIES).and_then(|at| whole_number(CHARLIES[at]))
}

fn pass_count(text: &str) -> Result<u8, Invalid> {
    match text.parse() {
        Ok(count @ 1..=16) => Ok(count),
        _ => invalid!("{} is not a valid number of passes; give 1 to 16", quoted(text)),
    }
}

impl Key {
    /// Whether most tables omit this setting, so that it is listed only where it is used.
    pub fn is_rare(self) -> bool {
        (Self::Inputs..=Self::DealerFrom).contains(&self)
            || matches!(
                self,
                Self::BankerThirdCard
                    | Self::SharedTable
                    | Self::EvenMoney
                    | Self::Win
                    | Self::MaxWin
            )
    }

    /// Whether the value is a TOML table or a list of tables.
    pub fn has_parts(self) -> bool {
        matches!(self, Self::Derive | Self::Commitment | Self::InitialDeck)
    }

    /// A template must not be trimmed, since spaces around it are hashed too.
    pub(super) fn is_template(self) -> bool {
        matches!(self, Self::Message | Self::HmacKey | Self::Seed)
    }

    /// The one game that has this setting, or `None` if all do.
    pub fn game(self) -> Option<Game> {
        match self {
            Self::Price(bet, _) => Some(bet.game()),
            Self::BlackjackPays | Self::Win => Some(Game::Blackjack),
            Self::BankerThirdCard => Some(Game::Baccarat),
            _ => (self.scope() == Scope::Play).then_some(Game::Blackjack),
        }
    }

    /// The bet whose price this key sets, if any.
    pub fn bet(self) -> Option<Bet> {
        if let Self::Price(bet, _) = self { Some(bet) } else { None }
    }

    /// The price of each way to win a bet.
    pub fn prices_of_wins(bet: Bet) -> impl Iterator<Item = Self> {
        let wins = bet.categories().iter().filter(|&&category| category != Category::Push);
        wins.map(move |&category| Self::Price(bet, category))
    }

    pub fn is_price(self) -> bool {
        matches!(self, Self::Price(..) | Self::BlackjackPays | Self::Win)
    }
}

impl FromStr for Key {
    type Err = Invalid;

    fn from_str(name: &str) -> Result<Self, Invalid> {
        if let Some(at) = Self::NAMES.iter().position(|&known| known == name) {
            return Ok(Self::FIXED[at]);
        }
        let Some(price) = name.strip_prefix("pays.") else {
            return Err(unknown("key", name, &[Self::NAMES, &["pays.BET"]].concat()));
        };
        let (bet, category) = price.split_once('.').unwrap_or((price, Category::Win.word()));
        let bet: Bet = bet.parse().map_err(|_| unknown("bet", bet, Bet::WORDS))?;
        match category.parse() {
            Ok(category) if bet.categories().contains(&category) => Ok(Self::Price(bet, category)),
            _ => {
                let keys = bet.categories().iter().map(|&category| Self::Price(bet, category));
                invalid!("the payouts of {bet} are set with: {}", joined(keys, ", "))
            }
        }
    }
}

/// Parses a key and puts its value in canonical spelling, so that settings compare as text.
pub fn check_setting(name: &str, value: &str) -> Result<(Key, String), Invalid> {
    let key: Key = name.parse()?;
    let mut settings = Settings::standard(key.game().unwrap_or(Game::Blackjack)).clone();
    settings.set(key, value, Origin::Given).or_else(|cause| invalid!("{key}: {cause}"))?;
    Ok((key, settings.get(key).unwrap_or_default()))
}
