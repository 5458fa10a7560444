//! What a player notices over many hands: streaks, and bets that climb after losses.

use super::diary::{DiaryLine, HandResult};
use crate::game::{Game, to_f64};
use schemars::JsonSchema;
use serde::Serialize;

/// With fewer hands, a streak is the whole story and needs no odds.
const FEWEST_HANDS: usize = 20;

/// The longest run of losses or of wins. A tie neither ends a run nor counts in it.
#[derive(Debug, Clone, Serialize, JsonSchema)]
pub struct Streak {
    pub hands: u64,
    /// How often fair play has a run at least as long, in as many hands.
    pub chance: f64,
}

#[derive(Debug, Clone, Serialize, JsonSchema)]
pub struct Streaks {
    pub losing: Streak,
    pub winning: Streak,
}

impl Streaks {
    pub fn is_losing_streak_suspect(&self) -> bool {
        self.losing.chance < 1e-4
    }
}

/// How often the next bet was higher, where that happened far more after losses than after wins.
#[derive(Debug, Clone, Serialize, JsonSchema)]
pub struct Chasing {
    pub raised_after_losses: f64,
    pub raised_after_wins: f64,
}

/// The share of losses among the hands that are not ties. Blackjack's is that of basic strategy.
fn share_of_losses(game: Game) -> f64 {
    match game {
        Game::Blackjack => 0.525,
        Game::Baccarat => 0.5,
    }
}

/// What the patterns need of a round. One of several boxes goes by its first.
pub struct Step {
    game: Game,
    result: Option<HandResult>,
    /// Whether the next bet was higher. `None` if there is none in the same currency.
    is_raised_after: Option<bool>,
}

pub fn steps(lines: impl Iterator<Item = DiaryLine>) -> Vec<Step> {
    let (mut steps, mut latest) = (Vec::<Step>::new(), None::<(Option<String>, f64)>);
    for DiaryLine { game, result, currency, play, .. } in
        lines.filter(|line| line.on_earlier_boxes.is_none())
    {
        let bet = to_f64(if game == Game::Blackjack {
            &play.account.initial_bet
        } else {
            &play.account.wagered
        });
        if let Some((before, (_, bet_before))) =
            steps.last_mut().zip(latest.filter(|(before, _)| *before == currency))
        {
            // A coin's price moves a bet that is fixed in dollars by a little.
            before.is_raised_after = Some(bet > 1.1 * bet_before);
        }
        steps.push(Step { game, result, is_raised_after: None });
        latest = Some((currency, bet));
    }
    steps
}

pub fn streaks(steps: &[Step]) -> Option<Streaks> {
    let hands: Vec<&Step> =
        steps.iter().filter(|line| line.result != Some(HandResult::Tie)).collect();
    let decided = || hands.iter().filter(|line| line.result.is_some());
    let count = decided().count();
    let loss_chance = decided().map(|line| share_of_losses(line.game)).sum::<f64>() / count as f64;
    let longest = |result, chance| {
        let length = hands
            .split(|line| line.result != Some(result))
            .map(<[_]>::len)
            .max()
            .unwrap_or_default();
        Streak { hands: length as u64, chance: run_chance(length, count, chance) }
    };
    (count >= FEWEST_HANDS).then(|| Streaks {
        losing: longest(HandResult::Lost, loss_chance),
        winning: longest(HandResult::Won, 1.0 - loss_chance),
    })
}

/// The chance of `length` or more successes in a row, somewhere among `trials`.
fn run_chance(length: usize, trials: usize, chance: f64) -> f64 {
    let in_a_row = chance.powf(length as f64);
    // `within[n]` is the chance of such a run within n trials.
    let mut within = vec![0.0; length];
    within.push(in_a_row);
    for n in length + 1..=trials {
        // The first run ends at n only if a failure comes before it, and no run before that.
        within.push(within[n - 1] + (1.0 - within[n - length - 1]) * (1.0 - chance) * in_a_row);
    }
    within[trials].min(1.0)
}

pub fn chasing(steps: &[Step]) -> Option<Chasing> {
    // How many hands had this result and a next bet to compare, and how often that bet was higher.
    let raises_after = |result| {
        let raises = steps
            .iter()
            .filter(|step| step.result == Some(result))
            .filter_map(|step| step.is_raised_after);
        raises
            .fold((0.0, 0.0), |(all, raised), is_raised| (all + 1.0, raised + f64::from(is_raised)))
    };
    let ((losses, after_losses), (wins, after_wins)) =
        (raises_after(HandResult::Lost), raises_after(HandResult::Won));
    let (raised_after_losses, raised_after_wins) =
        (after_losses / losses, after_wins / wins.max(1.0));
    let either = (after_losses + after_wins) / (losses + wins);
    let standard_error = (either * (1.0 - either) * (1.0 / losses + 1.0 / wins)).sqrt();
    let is_a_habit = raised_after_losses >= 0.2 && raised_after_losses >= 2.0 * raised_after_wins;
    let is_beyond_chance = raised_after_losses - raised_after_wins > 3.0 * standard_error;
    (is_a_habit && is_beyond_chance).then_some(Chasing { raised_after_losses, raised_after_wins })
}
