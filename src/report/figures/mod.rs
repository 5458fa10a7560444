//! The results of `rtp`, `simulate` and `commit`, which compute figures and read no records.

mod commit;
mod rtp;
mod simulate;

pub use commit::CommitResult;
pub use rtp::{RtpOutput, RtpRequest, RtpResult, StrategyChart};
pub use simulate::SimulationResult;

/// Describes a strategy from its name: `basic`, `optimal` or the path of a chart.
pub fn describe_strategy(name: &str) -> String {
    match name {
        "basic" => "basic strategy".into(),
        "optimal" => "optimal strategy (composition-dependent, CDZ-)".into(),
        path => format!("the strategy in {}", crate::text::without_folders(path)),
    }
}
