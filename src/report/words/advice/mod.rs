//! What a client is told about each kind of finding: its title, its cost, how to repeat it and its
//! usual fix. Codes that share one piece of advice are one cause.

mod live;
mod proof;
mod rounds;
mod seeds;

use crate::verdict::Severity;

pub struct Advice {
    pub codes: &'static [&'static str],
    pub title: &'static str,
    /// By the harm. A live table's fault has the severity of its worst test instead.
    pub severity: Severity,
    /// What it costs, and whom.
    pub cost: &'static str,
    pub repeat: &'static str,
    pub fix: &'static str,
}

/// The code of a cause that has no finding, since every round may be right.
pub const HOUSE_LOSES: &str = "house-loses";

/// The cost of a departure from the rules that is shown to be harmless.
pub const NO_COST: &str = "Nothing so far. Each such round was paid just as correct play would have been, and no later card depends on it. A player's own verifier would still call the round wrong.";

/// The cost of a wrong payout, where all go the same way.
pub const PAID_SHORT: &str =
    "Players lose the difference in every such round, so they get less than the published return.";
pub const PAID_OVER: &str = "The casino loses the difference in every such round.";

pub fn all() -> impl Iterator<Item = &'static Advice> {
    [seeds::ADVICE, rounds::ADVICE, proof::ADVICE, live::ADVICE].into_iter().flatten()
}

/// `None` for a code that no audit or probe gives. A test holds every other code to having advice.
pub fn on(code: &str) -> Option<&'static Advice> {
    all().find(|advice| advice.codes.contains(&code))
}

pub fn is_same(code: &str, other: &str) -> bool {
    code == other || on(code).is_some_and(|advice| advice.codes.contains(&other))
}
