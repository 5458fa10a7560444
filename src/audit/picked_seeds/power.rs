//! A screen's statistical power: the chance that it catches a return which is too low.

use crate::analysis::statistics::normal_below;
use schemars::JsonSchema;
use serde::Serialize;

const SHORTFALLS: [f64; 4] = [0.01, 0.02, 0.05, 0.1];
/// With less power against the largest shortfall, finding nothing means almost nothing.
pub const LEAST_POWER: f64 = 0.25;

#[derive(Debug, Clone, Serialize, JsonSchema)]
pub struct Power {
    pub shortfall: f64,
    pub power: f64,
}

/// The power of a test that flags a net result below `gate` standard deviations.
pub fn powers(staked: f64, deviation: f64, gate: f64) -> Vec<Power> {
    let against = |shortfall: f64| normal_below(staked * shortfall / deviation + gate);
    SHORTFALLS.map(|shortfall| Power { shortfall, power: against(shortfall) }).to_vec()
}

/// The power against the largest shortfall.
pub fn greatest(powers: &[Power]) -> f64 {
    powers.last().map_or(0.0, |at| at.power)
}
