//! One player's wallet, seeds and round. A request that is refused changes nothing.

use super::seeds::SeedSource;
use super::shoe::DealerShoe;
use crate::core::{Commitment, Nonce, SeedPair, ServerSeed};
use crate::deal::Stakes;
use crate::game::blackjack::{Action, Turn};
use crate::game::{Amount, BaccaratRound, Bet, BlackjackRound, Fraction, Game, decimal};
use crate::live::protocol::{Hello, Method, Reveal, Seeds, TableRequest};
use crate::live::state::payout;
use crate::record::Round;
use crate::settings::Table;
use crate::text::Invalid;
use serde_json::{Value, json};
use std::collections::HashMap;

const OPENING_BALANCE: u32 = 1_000_000;

pub struct Account<'a> {
    table: &'a Table,
    name: &'static str,
    /// The latest round's stakes are already taken, and its payout is added once it is over.
    balance: Fraction,
    source: SeedSource<'a>,
    seeds: SeedPair,
    commitment: Commitment,
    retired: HashMap<Commitment, ServerSeed>,
    /// The latest shoe of this seed pair.
    shoe: Option<DealerShoe>,
    rounds: u64,
    latest: Option<Round>,
    in_play: Option<InPlay>,
    /// The request and answer for each idempotency key, for a retry.
    answers: HashMap<String, (TableRequest, String)>,
}

#[derive(Clone)]
struct InPlay {
    /// The round's id, seeds and place.
    label: Round,
    stakes: Stakes,
    round: BlackjackRound,
    actions: Vec<Action>,
}

fn text<'a>(request: &'a TableRequest, name: &str) -> Result<&'a str, Invalid> {
    match request.params.get(name) {
        Some(Value::String(text)) => Ok(text),
        _ => invalid!("{name} must be given as a string"),
    }
}

fn stake_of(value: &Value, hello: &Hello) -> Result<Fraction, Invalid> {
    match value.as_str().map(str::parse::<Amount>) {
        Some(Ok(stake)) if hello.allows(&stake.value) => Ok(stake.value),
        _ => invalid!("a stake is a string, from {}", hello.limits()),
    }
}

fn stakes_of(request: &TableRequest, hello: &Hello) -> Result<Stakes, Invalid> {
    if request.params.get("currency").is_some_and(|currency| *currency != json!(hello.currency)) {
        invalid!("the only currency is {}", json!(hello.currency));
    }
    let mut stakes = Stakes::default();
    match request.params.get("bets") {
        None => {}
        Some(Value::Object(bets)) if bets.keys().all(|name| hello.bets.contains(name)) => {
            for (name, stake) in bets {
                stakes.bets.push((name.parse::<Bet>()?, stake_of(stake, hello)?));
            }
        }
        Some(_) => invalid!("bets gives a stake for any of {}", json!(hello.bets)),
    }
    match (hello.game, request.params.get("stake")) {
        (Game::Blackjack, stake) => stakes.hand = Some(stake_of(stake.unwrap_or_default(), hello)?),
        (Game::Baccarat, None) if !stakes.bets.is_empty() => {}
        (Game::Baccarat, _) => invalid!("at baccarat, bets names every bet, and there is no stake"),
    }
    Ok(stakes)
}

impl<'a> Account<'a> {
    pub fn new(table: &'a Table, name: &'static str, secret: &str) -> Result<Self, Invalid> {
        let source = SeedSource::new(table, format!("{secret}:{name}"))?;
        let (seeds, commitment) = source.pair(0, None)?;
        Ok(Self {
            table,
            name,
            balance: OPENING_BALANCE.into(),
            source,
            seeds,
            commitment,
            retired: HashMap::new(),
            shoe: None,
            rounds: 0,
            latest: None,
            in_play: None,
            answers: HashMap::new(),
        })
    }

    pub fn balance(&self) -> Value {
        json!({"balance": decimal(&self.balance)})
    }

    pub fn seeds(&self) -> Result<Value, Invalid> {
        let public = self.seeds.public.clone();
        Ok(json!(Seeds {
            commitment: self.commitment.clone(),
            client_seed: public.client,
            nonce: self.table.scheme.has_nonce().then(|| self.next_nonce()),
            next_commitment: self.source.promise(self.retired.len() + 1)?,
            inputs: Some(public.inputs).filter(|inputs| !inputs.0.is_empty()),
        }))
    }

    pub fn revealed(&self, request: &TableRequest) -> Result<Value, Invalid> {
        match self.retired.get(&text(request, "commitment")?.parse()?) {
            Some(seed) => Ok(json!({"server_seed": seed})),
            None => invalid!("no retired seed pair has this commitment"),
        }
    }

    pub fn current(&self) -> Value {
        if self.in_play.is_some() { self.last() } else { Value::Null }
    }

    pub fn last(&self) -> Value {
        let Some(round) = &self.latest else { return Value::Null };
        let legal = self.in_play.iter().flat_map(|play| play.round.legal(&self.table.rules).iter());
        let offers: Vec<Action> = legal.collect();
        json!({"open": self.in_play.is_some(), "offers": offers, "round": round, "raw": round})
    }

    /// Handles a `bet`, an `act` or a `rotate`. A retry gets the first answer again.
    pub fn change(&mut self, request: &TableRequest, hello: &Hello) -> Result<Value, Invalid> {
        let key = text(request, "key")?;
        match self.answers.get(key) {
            Some((first, answer)) if first == request => return crate::record::parse_json(answer),
            Some(_) => invalid!("this key was used for another request"),
            None => {}
        }
        let answer = match request.method {
            Method::Bet => self.bet(&stakes_of(request, hello)?),
            Method::Act => self.act(request),
            _ => self.rotate(request),
        }?;
        self.answers.insert(key.into(), (request.clone(), answer.to_string()));
        Ok(answer)
    }

    fn next_nonce(&self) -> Nonce {
        match &self.shoe {
            Some(shoe) if shoe.has_room(self.table) => shoe.nonce,
            Some(shoe) => shoe.nonce.saturating_add(1),
            None => self.table.first_nonce,
        }
    }

    fn rotate(&mut self, request: &TableRequest) -> Result<Value, Invalid> {
        if self.in_play.is_some() {
            invalid!("a round is in play");
        }
        let client = text(request, "client_seed")?.parse()?;
        let (seeds, commitment) = self.source.pair(self.retired.len() + 1, Some(client))?;
        let server_seed = std::mem::replace(&mut self.seeds, seeds).server;
        let commitment = std::mem::replace(&mut self.commitment, commitment);
        self.shoe = None;
        self.retired.insert(commitment.clone(), server_seed.clone());
        Ok(json!(Reveal { server_seed: Some(server_seed), commitment: Some(commitment) }))
    }

    fn next_shoe(&self) -> Result<DealerShoe, Invalid> {
        let (table, nonce) = (self.table, self.next_nonce());
        match &self.shoe {
            Some(shoe) if shoe.has_room(table) => Ok(shoe.clone()),
            Some(_) if !table.scheme.has_nonce() || !table.within_limit(nonce) => {
                invalid!("this seed pair has dealt all that it may; rotate it")
            }
            _ => Ok(DealerShoe::new(table, &self.seeds, nonce)),
        }
    }

    fn bet(&mut self, stakes: &Stakes) -> Result<Value, Invalid> {
        if self.in_play.is_some() {
            invalid!("a round is in play");
        }
        let (table, mut shoe) = (self.table, self.next_shoe()?);
        let label = Round {
            id: Some(json!(format!("{}-{}", self.name, self.rounds + 1)).into()),
            nonce: table.scheme.has_nonce().then_some(shoe.nonce),
            position: table.cut_place().map(|_| shoe.next as u64),
            commitment: Some(self.commitment.clone()),
            client_seed: self.seeds.public.client.clone(),
            ..Round::default()
        };
        match table.game {
            Game::Blackjack => {
                let mut round = BlackjackRound::EMPTY;
                shoe.deal(table, |run| round.deal(&table.rules, run))?;
                let play = InPlay { label, stakes: stakes.clone(), round, actions: Vec::new() };
                self.save_play(play, shoe)?;
            }
            Game::Baccarat => {
                let round = shoe.deal(table, |run| BaccaratRound::play(&table.rules, run))?;
                self.update_wallet(stakes.settle_baccarat(table, &round)?, &label, shoe)?;
            }
        }
        self.rounds += 1;
        Ok(self.last())
    }

    fn act(&mut self, request: &TableRequest) -> Result<Value, Invalid> {
        let named = request.params.get("round");
        let is_named = |play: &InPlay| named == Some(&json!(play.label.id));
        let (Some(mut play), Some(mut shoe)) =
            (self.in_play.clone().filter(is_named), self.shoe.clone())
        else {
            invalid!("that round is not in play");
        };
        let (action, rules) = (text(request, "action")?.parse()?, &self.table.rules);
        if !play.round.legal(rules).contains(action) {
            invalid!("{action} is not offered");
        }
        play.actions.extend(play.round.carries_out(action).then_some(action));
        shoe.deal(self.table, |run| play.round.apply(action, rules, run))?;
        self.save_play(play, shoe)?;
        Ok(self.last())
    }

    fn save_play(&mut self, play: InPlay, shoe: DealerShoe) -> Result<(), Invalid> {
        let record = play.stakes.settle_blackjack(self.table, &play.round, play.actions.clone())?;
        self.update_wallet(record, &play.label, shoe)?;
        self.in_play = (play.round.turn != Turn::Over).then_some(play);
        Ok(())
    }

    /// Takes what the round has staked since the last call, and pays the round if it is over.
    fn update_wallet(
        &mut self,
        mut record: Round,
        label: &Round,
        shoe: DealerShoe,
    ) -> Result<(), Invalid> {
        let so_far = self.latest.as_ref().filter(|_| self.in_play.is_some());
        let taken = so_far.map(|round| round.staked(self.table)).unwrap_or_default();
        let due = record.staked(self.table) - taken;
        if due > self.balance {
            invalid!("the balance is too low");
        }
        self.balance += payout(&record).unwrap_or_default() - due;
        record.fill_from(label);
        (self.latest, self.shoe) = (Some(record), Some(shoe));
        Ok(())
    }
}
