//! What a test can do at the table. Every exchange is logged, and counts against the budget.

use super::log::{Exchange, ProbeLog};
use crate::core::Hash;
use crate::game::blackjack::Action;
use crate::game::{Fraction, Printed, decimal};
use crate::live::Connection;
use crate::live::adapter::{Session, Ticket};
use crate::live::protocol::{Balance, Method, Reveal, Seeds, TableAnswer, TableRequest, read};
use crate::live::state::RoundState;
use crate::live::strategy::{MOST_DECISIONS, basic};
use crate::live::wallet::BalancePoller;
use crate::text::Invalid;
use serde_json::Value;
use std::time::{Duration, Instant};

/// All answers are kept, to be searched at the end.
const MOST_BYTES: usize = 200_000_000;
/// In milliseconds. A table may keep a round locked for a moment after a race.
const PAUSES_FOR_A_LOCK: [u64; 5] = [0, 100, 400, 1000, 2000];

/// After this many errors from the table, a request, a test or ordinary play is given up.
pub const MOST_ERRORS: usize = 3;

pub struct TableClient<'a> {
    pub live: &'a mut Connection,
    pub session: Session,
    /// A second login to the same account.
    pub second_session: Option<Session>,
    pub log: ProbeLog,
    pub least_stake: Fraction,
    pub budget: Fraction,
    /// The total staked, plus all that this episode's requests could still stake.
    pub staked: Fraction,
    /// The last balance that was taken on trust, and the net of the rounds since.
    pub wallet: Option<(Printed, Fraction)>,
    pub poller: BalancePoller,
    /// The first two answers of this episode that contradict each other.
    pub conflict: Option<String>,
    /// Why a round cannot be finished. Nothing more can be played after that.
    pub stuck: Option<Invalid>,
    pub seed: String,
    client_seeds_made: u64,
    began: Instant,
    bytes: usize,
}

/// A request in flight, and its place among the exchanges.
pub struct Sent(Ticket, usize);

impl<'a> TableClient<'a> {
    pub fn new(live: &'a mut Connection, budget: Fraction, seed: String) -> Result<Self, Invalid> {
        Ok(Self {
            seed,
            client_seeds_made: 0,
            session: live.login()?,
            least_stake: live.least_stake(),
            live,
            second_session: None,
            log: ProbeLog::default(),
            budget,
            staked: Fraction::ZERO,
            wallet: None,
            poller: BalancePoller::default(),
            conflict: None,
            stuck: None,
            began: Instant::now(),
            bytes: 0,
        })
    }

    /// The most that an honest table could stake for this request.
    fn at_risk(&self, request: &TableRequest) -> Fraction {
        let (params, staking) = (&request.params, ["double", "split"].map(Value::from));
        let bets = params.get("bets").and_then(Value::as_object).map_or(0, |bets| bets.len());
        let units = match request.method {
            Method::Bet => bets + usize::from(self.live.table.game.has_decisions()),
            Method::Act => usize::from(staking.contains(&params["action"])),
            _ => 0,
        };
        &self.least_stake * Fraction::from(units)
    }

    fn can_afford(&self, at_risk: &Fraction) -> bool {
        at_risk.is_zero() || &self.staked + at_risk <= self.budget
    }

    fn reserve(&mut self, requests: &[&TableRequest]) -> Result<(), Invalid> {
        let at_risk =
            requests.iter().fold(Fraction::ZERO, |sum, request| sum + self.at_risk(request));
        if !self.can_afford(&at_risk) {
            invalid!("the budget of {} is spent", decimal(&self.budget));
        }
        self.staked += at_risk;
        Ok(())
    }

    fn send(&mut self, session: &Session, request: &TableRequest) -> Result<Sent, Invalid> {
        let ticket = self.live.adapter.send(Some(session), request)?;
        let (session, sent) = (session.name.clone(), ticket.sent.duration_since(self.began));
        let exchange = Exchange { session, request: request.clone(), sent, answer: None };
        self.log.exchanges.push(exchange);
        Ok(Sent(ticket, self.log.exchanges.len() - 1))
    }

    fn wait(&mut self, Sent(ticket, exchange): Sent) -> Result<TableAnswer, Invalid> {
        let reply = self.live.adapter.wait(ticket)?;
        self.bytes += reply.bytes;
        if self.bytes > MOST_BYTES {
            let limit = MOST_BYTES / 1_000_000;
            let message = format!("the adapter's answers are over the limit of {limit} MB");
            return Err(self.live.adapter.fail(Invalid::new(message)));
        }
        self.log.exchanges[exchange].answer = Some((reply.answer.clone(), reply.took));
        if let TableAnswer::Done(result) = &reply.answer {
            // Nothing that follows could be judged after an answer that was not understood.
            self.observe(result, exchange).map_err(|cause| self.live.adapter.fail(cause))?;
        }
        Ok(reply.answer)
    }

    fn observe(&mut self, result: &Value, exchange: usize) -> Result<(), Invalid> {
        match self.log.exchanges[exchange].request.method {
            Method::Seeds => self.log.see_seeds(read(Method::Seeds, result)?),
            Method::Rotate => match read(Method::Rotate, result)? {
                Reveal { server_seed: None, commitment: None } => invalid!(
                    "the adapter's answer to `rotate` names no retired pair; a refusal is an error with code 1"
                ),
                reveal => self.log.see_rotation(reveal, exchange),
            },
            Method::Current | Method::Last if result.is_null() => {}
            method @ (Method::Bet | Method::Act | Method::Current | Method::Last) => {
                let conflict = self.log.see_state(RoundState::read(method, result)?, exchange);
                self.conflict = self.conflict.take().or(conflict);
            }
            _ => {}
        }
        Ok(())
    }

    /// Sends all requests, with `pause` between them, and only then waits for the answers.
    pub fn race(
        &mut self,
        requests: &[(&Session, &TableRequest)],
        pause: Duration,
    ) -> Result<Vec<TableAnswer>, Invalid> {
        self.reserve(&requests.iter().map(|&(_, request)| request).collect::<Vec<_>>())?;
        let mut in_flight = Vec::new();
        for &(session, request) in requests {
            if !in_flight.is_empty() {
                std::thread::sleep(pause);
            }
            in_flight.push(self.send(session, request)?);
        }
        in_flight.into_iter().map(|sent| self.wait(sent)).collect()
    }

    /// A race within the one session.
    pub fn at_once(
        &mut self,
        requests: &[TableRequest],
        pause: Duration,
    ) -> Result<Vec<TableAnswer>, Invalid> {
        let session = self.session.clone();
        self.race(&requests.iter().map(|request| (&session, request)).collect::<Vec<_>>(), pause)
    }

    pub fn ask_as(
        &mut self,
        session: &Session,
        request: &TableRequest,
    ) -> Result<TableAnswer, Invalid> {
        self.reserve(&[request])?;
        // A request that only reads is safe to repeat, so one passing error need spoil no test.
        let is_read =
            !matches!(request.method, Method::Bet | Method::Act | Method::Rotate | Method::Logout);
        let mut tries_left = if is_read { MOST_ERRORS } else { 1 };
        loop {
            let sent = self.send(session, request)?;
            let answer = self.wait(sent)?;
            tries_left -= 1;
            if tries_left == 0 || !matches!(answer, TableAnswer::Broke(_)) {
                return Ok(answer);
            }
        }
    }

    pub fn ask(&mut self, request: &TableRequest) -> Result<TableAnswer, Invalid> {
        self.ask_as(&self.session.clone(), request)
    }

    /// For a `bet` or an `act` that the table has no reason to refuse.
    pub fn state_after(&mut self, request: &TableRequest) -> Result<RoundState, Invalid> {
        RoundState::read(request.method, &self.ask(request)?.result(request.method)?)
    }

    pub fn act(&mut self, state: &RoundState, action: Action) -> Result<RoundState, Invalid> {
        self.state_after(&TableRequest::act(&state.id, action)?)
    }

    pub fn current(&mut self) -> Result<Option<RoundState>, Invalid> {
        let result = self.ask(&Method::Current.into())?.result(Method::Current)?;
        Ok(RoundState::read_if_any(Method::Current, &result)?.filter(|state| state.is_open))
    }

    /// Asks for the current round, and then returns the most advanced state seen of `round`.
    pub fn now(&mut self, round: &RoundState) -> Result<RoundState, Invalid> {
        self.current()?;
        Ok(self.log.round(&round.id).map_or(round, |dealt| &dealt.state).clone())
    }

    pub fn seeds(&mut self) -> Result<Seeds, Invalid> {
        self.ask(&Method::Seeds.into())?.read(Method::Seeds)
    }

    pub fn balance(&mut self) -> Result<Printed, Invalid> {
        Ok(self.ask(&Method::Balance.into())?.read::<Balance>(Method::Balance)?.balance)
    }

    /// A request to bet the minimum on the main bet.
    pub fn bet(&self) -> Result<TableRequest, Invalid> {
        TableRequest::bet(&self.live.stakes(&self.least_stake, [])?)
    }

    pub fn deal(&mut self) -> Result<RoundState, Invalid> {
        self.rotate_if_needed()?;
        self.state_after(&self.bet()?)
    }

    pub fn play(&mut self) -> Result<RoundState, Invalid> {
        let dealt = self.deal()?;
        self.finish(dealt)
    }

    /// Plays by basic strategy. The round stays open only if the table no longer shows it as current.
    pub fn finish(&mut self, mut state: RoundState) -> Result<RoundState, Invalid> {
        let (mut asked, mut pauses) = (Vec::new(), PAUSES_FOR_A_LOCK.into_iter());
        while state.is_open {
            let cause = match self.decide(&state, &asked) {
                Ok(action) => match self.act(&state, action) {
                    Ok(next) if next.id == state.id => {
                        asked.push(action);
                        state = next;
                        continue;
                    }
                    Ok(next) => Invalid::new(format!("the table answers with round {}", next.id)),
                    Err(cause) => cause,
                },
                Err(cause) => cause,
            };
            let Some(pause) = pauses.next() else {
                let stuck = Invalid::new(format!("round {} cannot be finished: {cause}", state.id));
                return Err(self.stuck.insert(stuck).clone());
            };
            self.live.adapter.pace.sleep_until(Instant::now() + Duration::from_millis(pause))?;
            match self.current()? {
                Some(current) if current.id == state.id => state = current,
                _ => break,
            }
        }
        Ok(state)
    }

    fn decide(&self, state: &RoundState, asked: &[Action]) -> Result<Action, Invalid> {
        if asked.len() >= MOST_DECISIONS {
            invalid!("it is still open after {MOST_DECISIONS} decisions");
        }
        let mut offers = state.offers.clone();
        if !self.can_afford(&self.least_stake) {
            offers.retain(|action| !matches!(action, Action::Double | Action::Split));
        }
        basic(state, &offers, asked, &self.live.chart, &self.live.table)
    }

    /// Rotates if the seed pair could run out of nonces.
    pub fn rotate_if_needed(&mut self) -> Result<(), Invalid> {
        const LONGEST_EPISODE: u64 = 12;
        let Some(latest) = self.log.latest_under_pair() else { return Ok(()) };
        let reach = latest.nonce.unwrap_or_default().saturating_add(LONGEST_EPISODE);
        if self.live.deals_once() || !self.live.table.within_limit(reach) {
            self.renew_seeds()?;
        }
        Ok(())
    }

    /// Plays a round if the seed pair has none, since an unused pair shows nothing about its seed.
    pub fn ready_to_rotate(&mut self) -> Result<Seeds, Invalid> {
        if self.log.latest_under_pair().is_none() {
            self.play()?;
        }
        self.seeds()
    }

    /// The table cannot predict this seed, but a probe with the same `seed` repeats it.
    pub fn next_client_seed(&mut self) -> String {
        self.client_seeds_made += 1;
        let text = format!("{}:{}", self.seed, self.client_seeds_made);
        Hash::Sha256.of(text.as_bytes()).to_string()[..32].into()
    }

    pub fn renew_seeds(&mut self) -> Result<(), Invalid> {
        self.seeds()?;
        let client_seed = self.next_client_seed();
        self.ask(&TableRequest::rotate(&client_seed)?)?.result(Method::Rotate)?;
        if let Some(pair) = self.log.pairs.last_mut() {
            pair.requested = client_seed.parse().ok();
        }
        self.seeds().map(drop)
    }
}
