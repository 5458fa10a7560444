//! Finds a table's rules and prices from its play, its offers and its payouts.
//!
//! The search changes one rule at a time, and keeps a change if more rounds then verify. A rule is
//! seen if fewer rounds verify under each of its other values. Otherwise it is only assumed.

use super::sample::{RoundsRight, Sample, TriedRules};
use crate::game::{Bet, Fraction, Multiplier, Rounding};
use crate::profile::{Key, Origin, Profile, Scope, Settings};
use crate::record::History;
use crate::settings::{SettingOverrides, Table};
use crate::verify::resolve_epoch;
use rayon::prelude::*;
use schemars::JsonSchema;
use serde::Serialize;
use std::sync::Arc;

const MOST_EPOCHS: usize = 500;
const MOST_PASSES: usize = 8;
/// These decide together which card goes where, so a change to just one of them may not help.
const CARD_ORDER: [Key; 6] = [
    Key::SplitBy,
    Key::SplitDeal,
    Key::SplitPlaysFirst,
    Key::SplitListedFirst,
    Key::Split21Plays,
    Key::BankerThirdCard,
];

#[derive(Debug, Clone, PartialEq, Serialize, JsonSchema)]
pub struct FoundRule {
    #[schemars(with = "String")]
    #[serde(serialize_with = "as_text")]
    pub key: Key,
    pub value: String,
    /// How many rounds tell this value from every other. 0 if it is only assumed.
    pub seen_in: u64,
    /// Whether the value is one that no real table is known to use.
    pub unusual: bool,
}

fn as_text<S: serde::Serializer>(key: &Key, serializer: S) -> Result<S::Ok, S::Error> {
    serializer.collect_str(key)
}

fn is_rule(key: Key) -> bool {
    matches!(key.scope(), Scope::Play | Scope::Money) || key == Key::BankerThirdCard
}

/// `scheme` deals the history's cards. The result is empty if no round is of its game.
pub fn find(history: &History, scheme: &Settings, like: &Profile) -> Vec<FoundRule> {
    let mut settings = scheme.clone();
    for setting in scheme.all().filter(|setting| is_rule(setting.key)) {
        settings
            .set(setting.key, &setting.value, Origin::Assumed)
            .expect("a setting takes its own value");
    }
    // A cap or a rounding of the casino that deals alike says nothing about this one.
    (settings.pays.max_win, settings.pays.rounding) = (None, Rounding::None);
    let profile = Some(Arc::new(Profile { games: vec![settings], ..like.clone() }));
    let given = SettingOverrides { profile, ..SettingOverrides::default() };
    // An epoch of another game does not resolve under this profile.
    let epochs = (0..history.epochs.len()).filter_map(|at| resolve_epoch(history, at, &given).ok());
    let epochs: Vec<_> =
        epochs.filter(|it| !it.epoch.rounds.is_empty()).take(MOST_EPOCHS).collect();
    let Some(first) = epochs.first() else { return Vec::new() };

    let (play, card_order) = (Sample::of_play(&epochs), Sample::of_card_order(&epochs));
    let mut search = RuleSearch {
        rules: starting_rules(&first.table, &play),
        table: &first.table,
        play,
        card_order,
    };
    let mut trials = search.try_all(search.usual_changes());
    for _ in 0..MOST_PASSES {
        // Any payout is explained by some price, so the values of real tables come first.
        let prices_paid = |search: &RuleSearch| {
            let prices = search.play.prices_paid(&search.rules).into_iter();
            search.try_all(prices.map(|price| TriedRules::from([price])).collect())
        };
        if !search.adopt_better(&trials) && !search.adopt_better(&prices_paid(&search)) {
            break;
        }
        trials = search.try_all(search.usual_changes());
    }
    search.found(&trials)
}

/// Every rule, and the prices of the bets that were played or that every table has.
fn starting_rules(table: &Table, play: &Sample) -> TriedRules {
    let played = play.bets_played();
    let is_kept = |bet: &&Bet| {
        bet.game() == table.game
            && (played.contains(bet) || !bet.is_side_bet() || **bet == Bet::Tie)
    };
    let prices = Bet::ALL
        .iter()
        .filter(is_kept)
        .flat_map(|&bet| bet.categories().iter().map(move |&won| Key::Price(bet, won)));
    // No offer or payout can show a cap, or that even money is never offered.
    let can_show = |key: &Key| {
        is_rule(*key) && table.applies(*key) && !matches!(key, Key::MaxWin | Key::EvenMoney)
    };
    let value_of = |key: Key| table.get(key).or_else(|| key.real_values(table).into_iter().next());
    let keys = Key::FIXED.iter().copied().filter(can_show).chain(prices);
    keys.filter_map(|key| Some((key, value_of(key)?))).collect()
}

struct RuleSearch<'a> {
    table: &'a Table,
    play: Sample<'a>,
    card_order: Sample<'a>,
    /// The best so far.
    rules: TriedRules,
}

/// A change of rules, with the rounds that verify without it and with it.
struct Trial {
    change: TriedRules,
    before: RoundsRight,
    after: RoundsRight,
}

impl RuleSearch<'_> {
    /// The values that real tables use, and at least one other than the present one.
    fn values(&self, key: Key) -> Vec<String> {
        let mut values = key.real_values(self.table);
        let one_more = |Multiplier(price)| Multiplier(price + Fraction::ONE).to_string();
        match key {
            Key::Ties => values.push("lose".into()),
            Key::Win | Key::Price(..) => values.extend(self.rules[&key].parse().ok().map(one_more)),
            _ => {}
        }
        let mut known = std::collections::HashSet::new();
        values.retain(|value| known.insert(value.clone()));
        values
    }

    fn usual_changes(&self) -> Vec<TriedRules> {
        let (mut changes, mut orders) = (Vec::new(), vec![TriedRules::new()]);
        for (&key, in_force) in &self.rules {
            let others = self.values(key).into_iter().filter(|value| value != in_force);
            let own: Vec<_> = others.map(|value| TriedRules::from([(key, value)])).collect();
            if CARD_ORDER.contains(&key) {
                let with_key: Vec<_> = own
                    .iter()
                    .flat_map(|own| orders.iter().map(|order| with(order, own)))
                    .collect();
                orders.extend(with_key);
            }
            // Two tens of different ranks show `split_by` even where the player does not split them.
            if !CARD_ORDER.contains(&key) || key == Key::SplitBy {
                changes.extend(own);
            }
        }
        orders.retain(|order| !order.is_empty() && !changes.contains(order));
        orders.sort_by_key(TriedRules::len);
        [changes, orders].concat()
    }

    fn moves_cards(change: &TriedRules) -> bool {
        change.keys().any(|key| CARD_ORDER.contains(key) && *key != Key::SplitBy)
    }

    fn try_all(&self, changes: Vec<TriedRules>) -> Vec<Trial> {
        let samples = [&self.play, &self.card_order];
        let before = samples.map(|sample| sample.rounds_right(&self.rules));
        let trial = |change: TriedRules| {
            let at = usize::from(Self::moves_cards(&change));
            Trial {
                before: before[at],
                after: samples[at].rounds_right(&with(&self.rules, &change)),
                change,
            }
        };
        changes.into_par_iter().map(trial).collect()
    }

    /// What a record declares is the casino's own word, so a departure from it is for a check to report.
    fn may_adopt(&self, trial: &Trial) -> bool {
        // One wrong payout must not become a price, unless it is one that a table could well have.
        let is_likely = |(key, value): (&Key, &String)| {
            key.is_real(value, self.table) || (key.bet().is_some() && value.parse::<u32>().is_ok())
        };
        let least_lead = if trial.change.iter().all(is_likely) { 1 } else { 2 };
        trial.after.lead_over(trial.before) >= least_lead
            && trial.change.keys().all(|&key| self.table.origin(key) != Origin::Declared)
    }

    /// Adopts the changes that help, the best first. Returns whether there was any.
    fn adopt_better(&mut self, trials: &[Trial]) -> bool {
        let mut better: Vec<&Trial> = trials.iter().filter(|it| self.may_adopt(it)).collect();
        better.sort_by_key(|it| std::cmp::Reverse(it.after.total() - it.before.total()));
        for trial in &better {
            // An earlier change may have put the same rounds right.
            if self.try_all(vec![trial.change.clone()]).iter().all(|again| self.may_adopt(again)) {
                self.rules = with(&self.rules, &trial.change);
            }
        }
        !better.is_empty()
    }

    /// `trials` are those of every usual change to the rules that were found.
    fn found(&self, trials: &[Trial]) -> Vec<FoundRule> {
        let rule = |(&key, value): (&Key, &String)| {
            let is_about_key = |it: &&Trial| {
                it.change.contains_key(&key) && (key != Key::SplitBy || it.change.len() == 1)
            };
            let leads = trials.iter().filter(is_about_key).map(|it| it.before.lead_over(it.after));
            let unusual = !key.is_real(value, Settings::standard(self.table.game));
            FoundRule {
                key,
                value: value.clone(),
                seen_in: leads.min().unwrap_or_default(),
                unusual,
            }
        };
        self.rules.iter().map(rule).collect()
    }
}

fn with(rules: &TriedRules, change: &TriedRules) -> TriedRules {
    rules.clone().into_iter().chain(change.clone()).collect()
}
