//! BC.Game's bet records of single-player baccarat, as its API returns them.
//!
//! The user's id and name are skipped, so they never reach a record or a message.

use crate::core::{Card, ClientSeed, Commitment, Rank, RecordedCard, ServerSeed, Suit};
use crate::game::baccarat::Winner;
use crate::game::{Amount, Bet, Game, Printed, fraction};
use crate::profile::Profile;
use crate::record::json::lists::Few;
use crate::record::json::opaque::Unread;
use crate::record::{
    Batch, BetName, Bets, Declarations, Fields, Header, Label, OpaqueJson, Prices, Reported, Round,
    RoundCopy, Wager, Whole,
};
use crate::text::{Invalid, quoted};
use serde::Deserialize;

use std::sync::LazyLock;

const PROFILE: &str = "bcgame";
/// The variant whose prices the profile has.
const VARIANT: &str = "BaccaratSingle98";
/// Indexed by the site's `type` number.
const BETS: [Bet; 5] = [Bet::Player, Bet::Banker, Bet::Tie, Bet::PlayerPair, Bet::BankerPair];
/// The site keeps odds in ten-thousandths.
const ODDS_DECIMALS: u8 = 4;

#[derive(Deserialize)]
pub struct ApiResponse {
    data: Option<BetRecord>,
    msg: Option<OpaqueJson>,
}

/// Unknown keys are allowed here: they only name the user and the page.
#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct BetRecord {
    bet_log: BetLog,
    seed_history: SeedHistory,
    game_name: Option<Label>,
    game_unique: Option<Label>,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase", deny_unknown_fields)]
struct BetLog {
    nonce: Whole,
    game_id: Option<OpaqueJson>,
    bet_time: Option<OpaqueJson>,
    currency_name: Option<Label>,
    bet_amount: Option<Amount>,
    win_amount: Option<Amount>,
    odds: Option<Whole>,
    odds_string: Option<Printed>,
    bv: PlacedBets,
    gv: DealtCards,
    _user_id: Option<Unread>,
    _nick_name: Option<Unread>,
    _seed_id: Option<Unread>,
    _distribute_id: Option<Unread>,
    _game_name: Option<Unread>,
    _type: Option<Unread>,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase", deny_unknown_fields)]
struct PlacedBets {
    bet_data: Few<PlacedBet>,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase", deny_unknown_fields)]
struct PlacedBet {
    #[serde(rename = "type")]
    kind: Whole,
    bet_amount: Amount,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase", deny_unknown_fields)]
struct DealtCards {
    players: Few<Whole>,
    bankers: Few<Whole>,
    player_point: Option<Whole>,
    banker_point: Option<Whole>,
    card_result: Option<Whole>,
    /// The bets that were placed and won.
    win_type: Option<Few<Whole>>,
    odds: Option<Printed>,
    win_amount: Option<Amount>,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase", deny_unknown_fields)]
struct SeedHistory {
    server_seed: Option<ServerSeed>,
    client_seed: ClientSeed,
    server_seed_hash: Commitment,
    /// How many nonces the pair has used.
    max_nonce: Option<Whole>,
    _data_center: Option<Unread>,
}

fn nth<T: Copy>(all: &[T], Whole(number): Whole, what: &str) -> Result<T, Invalid> {
    match usize::try_from(number).ok().and_then(|at| all.get(at)) {
        Some(&item) => Ok(item),
        None => invalid!("unknown {what} {number}; they run from 0 to {}", all.len() - 1),
    }
}

/// A card's number is 16 × (10 + its suit) + its rank.
fn cards(Few(numbers): &Few<Whole>) -> Result<Option<Vec<RecordedCard>>, Invalid> {
    const SUITS: [Suit; 4] = [Suit::Spades, Suit::Hearts, Suit::Clubs, Suit::Diamonds];
    let card = |&Whole(number): &Whole| match (number / 16, Rank::new((number % 16) as u8)) {
        (suit @ 10..14, Some(rank)) => Ok(Card::new(rank, SUITS[suit as usize - 10]).into()),
        _ => invalid!("unknown card {number}; a card is 16 × (10 to 13) + (1 to 13)"),
    };
    numbers.iter().map(card).collect::<Result<_, _>>().map(Some)
}

impl BetLog {
    fn into_round(self) -> Result<Round, Invalid> {
        let dealt = self.gv;
        let winner =
            dealt.card_result.map(|code| nth(Winner::ALL, code, "cardResult")).transpose()?;
        let types = |Few(all): Few<Whole>| {
            all.into_iter().map(|kind| nth(&BETS, kind, "bet type")).collect()
        };
        let won: Option<Vec<Bet>> = dealt.win_type.map(types).transpose()?;
        let mut bets = Vec::new();
        for PlacedBet { kind, bet_amount } in self.bv.bet_data.0 {
            let bet = nth(&BETS, kind, "bet type")?;
            // No real record shows whether `winType` lists a bet that pushes on a tie.
            let may_push = winner.is_none_or(|winner| winner == Winner::Tie)
                && matches!(bet, Bet::Player | Bet::Banker);
            let has_won = won.as_ref().filter(|_| !may_push).map(|won| won.contains(&bet));
            let result = has_won.map(|won| if won { Reported::Win } else { Reported::Lose });
            let wager = Wager { stake: Some(bet_amount), result, ..Wager::default() };
            bets.push((BetName::Known(bet), wager));
        }
        let is_placed = |bet: &Bet| bets.iter().any(|(name, _)| name.known() == Some(*bet));
        let unplaced: Vec<Bet> = won.into_iter().flatten().filter(|bet| !is_placed(bet)).collect();

        let in_ten_thousandths = self.odds.map(|Whole(odds)| Printed {
            amount: Amount::of(fraction(odds, 10_u32.pow(ODDS_DECIMALS.into()))),
            decimals: ODDS_DECIMALS,
        });
        let multiplier = self.odds_string.or(in_ten_thousandths.clone()).or(dealt.odds.clone());
        let copy = |of, payout, multiplier| RoundCopy { payout, multiplier, ..RoundCopy::of(of) };
        Ok(Round {
            id: self.game_id,
            time: self.bet_time,
            nonce: Some(self.nonce.0),
            player: cards(&dealt.players)?,
            banker: cards(&dealt.bankers)?,
            player_total: dealt.player_point.map(u64::from),
            banker_total: dealt.banker_point.map(u64::from),
            winner,
            bets: Bets::new(bets)?,
            bets_booked: (!unplaced.is_empty()).then_some(unplaced),
            wagered: self.bet_amount,
            payout: self.win_amount.or(dealt.win_amount.clone()),
            // The site drops trailing zeros, so the odds are more precise than they look.
            multiplier: multiplier
                .map(|odds| Printed { decimals: odds.decimals.max(ODDS_DECIMALS), ..odds }),
            currency: self.currency_name.map(String::from),
            copies: Some(vec![
                copy("game", dealt.win_amount, dealt.odds),
                copy("bet log", None, in_ten_thousandths),
            ]),
            ..Round::default()
        })
    }
}

/// The profile only assumes these prices. A record that names the variant declares them.
fn prices_of_variant() -> Result<Prices, Invalid> {
    let profile = Profile::built_in(PROFILE)?;
    let prices =
        profile.settings(Some(Game::Baccarat))?.all().filter(|setting| setting.key.is_price());
    Ok(Prices(Declarations(prices.map(|setting| (setting.key, setting.value)).collect())))
}

impl BetRecord {
    pub fn add_to(self, batch: &mut Batch) -> Result<(), Invalid> {
        if let Some(Label(game)) = self.game_unique.filter(|game| game.0 != Game::Baccarat.word()) {
            let game = quoted(&game);
            invalid!(
                "this bet is on {game}, but bjverify reads only baccarat bets from BC.Game; remove it"
            );
        }
        let seeds = self.seed_history;
        let server_seed = seeds.server_seed.filter(|seed| !seed.text().is_empty());
        static PRICES: LazyLock<Result<Prices, Invalid>> = LazyLock::new(prices_of_variant);
        let is_variant = self.game_name.is_some_and(|Label(name)| name == VARIANT);
        // The count is final only once the seed is retired.
        let final_count = seeds.max_nonce.filter(|_| server_seed.is_some());
        let header = Header {
            last_nonce: final_count.and_then(|Whole(count)| count.checked_sub(1)),
            server_seed,
            commitment: Some(seeds.server_seed_hash),
            client_seed: Some(seeds.client_seed),
            paytable: is_variant.then(|| PRICES.clone()).transpose()?,
            ..Header::of_game(PROFILE, Game::Baccarat)
        };
        let round = self.bet_log.into_round()?;
        round.validate()?;
        let entry = batch.put(&round)?;
        batch.add(header, vec![entry])
    }
}

impl ApiResponse {
    pub fn add_to(self, batch: &mut Batch) -> Result<(), Invalid> {
        let Some(record) = self.data else {
            let said = self.msg.map_or("nothing".into(), |message| quoted(&message.to_string()));
            invalid!(
                "this reply from BC.Game has no bet, and says {said}; download it again, or remove it"
            );
        };
        record.add_to(batch)
    }
}
