//! Findings in the records, grouped by their cause and put into words for a client.

use super::groups::{EXAMPLES, FindingGroup};
use super::rows::{FindingRow, Owed};
use super::words::advice::{self, HOUSE_LOSES, NO_COST, PAID_OVER, PAID_SHORT};
use super::words::checks::name;
use super::words::table::bet_name;
use super::words::{audit_opening, sentence, sums};
use crate::audit::{Cause, LosingBet, WrongHands, claim_name, times_placed_name};
use crate::game::Bet;
use crate::text::{grouped, joined};
use crate::verdict::{Check, Severity, Verdict};
use std::cmp::Reverse;

/// `source` names where the rounds come from, such as "the records". `place` says where a finding is.
pub fn of_groups<'a>(
    groups: impl Iterator<Item = &'a FindingGroup>,
    source: &str,
    place: impl Fn(&FindingRow) -> String,
) -> Vec<Cause> {
    // A group can only join an earlier one, so those that may be part of another fault come last.
    let mut groups: Vec<&FindingGroup> = groups.collect();
    groups.sort_by_key(|group| {
        let first = group.first();
        (is_wrong_total(first), may_be_of_wider_fault(first), first.impact.is_harmless)
    });
    let mut merged: Vec<FindingGroup> = Vec::new();
    for group in groups {
        let first = group.first();
        let is_same = |known: &&mut FindingGroup| {
            let has_same_price =
                is_wrong_total(first) && !known.priced_wins.is_disjoint(&group.priced_wins);
            let is_same_place = id(known.first()) == id(first)
                || (may_be_of_wider_fault(first) && known.first().rule.is_none());
            has_same_price || (is_same_place && advice::is_same(known.first().code, first.code))
        };
        match merged.iter_mut().find(is_same) {
            Some(known) => known.absorb(group.clone()),
            None => merged.push(group.clone()),
        }
    }
    merged.iter().map(|group| cause(group, source, &place)).collect()
}

/// Adds a cause to the list, or to the one there that is the same.
pub fn add(causes: &mut Vec<Cause>, cause: Cause) {
    match causes.iter_mut().find(|known| is_same(known, &cause)) {
        Some(known) => known.absorb(cause),
        None => causes.push(cause),
    }
}

pub fn is_same(one: &Cause, other: &Cause) -> bool {
    one.id == other.id && advice::is_same(&one.code, &other.code)
}

/// The worst first.
pub fn sort(causes: &mut [Cause]) {
    causes.sort_by_key(|cause| (cause.severity, Reverse(cause.verdict)));
}

/// The index of a finding's cause.
pub fn index_of(row: &FindingRow, causes: &[Cause]) -> Option<usize> {
    let id = id(row);
    let is_own = |cause: &Cause| {
        cause.id == id && (row.live.is_some() || advice::is_same(&cause.code, row.code))
    };
    let has_its_price =
        |cause: &Cause| cause.source.needs.iter().any(|win| row.impact.priced_wins.contains(win));
    let is_general =
        |cause: &Cause| may_be_of_wider_fault(row) && advice::is_same(&cause.code, row.code);
    causes
        .iter()
        .position(is_own)
        .or_else(|| causes.iter().position(|it| has_its_price(it) || is_general(it)))
}

/// A cause with the standard words for its code. What happened is still to be added.
pub fn advised(id: String, code: &str, verdict: Verdict) -> Cause {
    let Some(advice) = advice::on(code) else {
        return Cause::new(id, code, code.into(), Severity::Medium, verdict);
    };
    let mut cause = Cause::new(id, code, advice.title.into(), advice.severity, verdict);
    cause.account.cost.push(advice.cost.into());
    cause.account.how_to_repeat.push(advice.repeat.into());
    cause.account.usual_fix = advice.fix.into();
    cause
}

/// No rule is broken, so this cause leaves the verdict as it is.
pub fn of_losing_bet(losing: &LosingBet) -> Cause {
    let check = losing.bet.map_or(Check::Payout, Bet::rule);
    let id = match losing.bet {
        // One check covers all of baccarat's bets, so the id needs the bet too.
        Some(bet) if check == Check::BaccaratBets => format!("{check}.{bet}.{HOUSE_LOSES}"),
        _ => format!("{check}.{HOUSE_LOSES}"),
    };
    let mut cause = advised(id, HOUSE_LOSES, Verdict::Pass);
    cause.title = format!("The house loses on {}", audit_opening::the_bet(losing));
    cause.account.what_happened.push(audit_opening::what_it_returns(losing));
    cause.source.check = Some(check);
    cause.source.needs.extend(losing.bet.map(times_placed_name));
    cause
}

fn cause(group: &FindingGroup, source: &str, place: impl Fn(&FindingRow) -> String) -> Cause {
    let first = group.first();
    let verdict = group.examples.iter().map(|row| row.verdict).fold(first.verdict, Verdict::max);
    let mut cause = advised(id(first), first.code, verdict);
    cause.title = title(group, &cause.title);
    cause.findings = group.total;
    cause.source.check = Some(rule(first));
    cause.source.needs = needs(group);
    cause.source.wrong_hands = WrongHands::of(&group.situations);
    if first.check == Check::Payout && verdict == Verdict::Fail {
        cause.least_stake = group.stakes.iter().min_by_key(|stake| &stake.value).cloned();
        cause.greatest_stake = group.stakes.iter().max_by_key(|stake| &stake.value).cloned();
    }
    let account = &mut cause.account;
    account.what_happened = what_happened(group, source, place);
    if group.examples.iter().all(|row| row.impact.is_harmless) {
        (cause.severity, account.cost) = (Severity::Low, vec![NO_COST.into()]);
    }
    let (short, over) = (Owed::each_of(&group.mispaid.short), Owed::each_of(&group.mispaid.over));
    if first.check == Check::Payout && short.is_empty() != over.is_empty() {
        account.cost = vec![if over.is_empty() { PAID_SHORT } else { PAID_OVER }.into()];
    }
    if !short.is_empty() {
        account.cost.push(format!("In {source}, players are owed {}.", sums(&short)));
    }
    if !over.is_empty() {
        account.cost.push(format!("In {source}, the casino paid {} too much.", sums(&over)));
    }
    if let Some(seeds) = &group.seeds {
        account.how_to_repeat.push(format!("The first case in {source} was dealt from {seeds}."));
    }
    cause
}

fn what_happened(
    group: &FindingGroup,
    source: &str,
    place: impl Fn(&FindingRow) -> String,
) -> Vec<String> {
    let mut kinds: Vec<&FindingRow> = group.examples.iter().collect();
    kinds.dedup_by_key(|row| (row.code, row.check.clone(), row.impact.mispaid.over.is_empty()));
    // With no place to tell them apart, each example needs its own words.
    let (placed, unplaced): (Vec<_>, Vec<_>) =
        group.examples.iter().partition(|row| !place(row).is_empty());
    let mut lines: Vec<String> = Vec::new();
    for line in kinds.into_iter().chain(unplaced).map(|row| sentence(&row.cause)) {
        if !lines.contains(&line) {
            lines.push(line);
        }
    }
    lines.truncate(2 * EXAMPLES);
    let places = joined(placed.iter().take(EXAMPLES).map(|row| place(row)), "; ");
    match group.total {
        _ if places.is_empty() => {}
        // One finding of missing proof may stand for many rounds.
        _ if group.first().verdict == Verdict::Incomplete || group.first().rounds.is_some() => {
            lines.push(format!("In {source}, see {places}."))
        }
        1 => lines.push(format!("It happened once in {source}: {places}.")),
        total if total <= EXAMPLES as u64 => {
            lines.push(format!("It happened {total} times in {source}: {places}."))
        }
        total => lines
            .push(format!("It happened {} times in {source}, such as: {places}.", grouped(total))),
    }
    lines
}

fn title(group: &FindingGroup, standard: &str) -> String {
    let first = group.first();
    let bet = first.bet.as_ref().and_then(|bet| bet.known());
    let how = match (group.mispaid.short.is_empty(), group.mispaid.over.is_empty()) {
        (false, true) => Some("too little"),
        (true, false) => Some("too much"),
        (false, false) => Some("the wrong amount"),
        (true, true) => None,
    };
    match (how.filter(|_| first.check == Check::Payout), bet, first.rule) {
        (Some(how), Some(bet), _) => format!("The {} bet is paid {how}", bet_name(Some(bet))),
        (Some(how), _, Some(Check::Naturals)) => format!("Blackjack is paid {how}"),
        (Some(how), ..) => format!("Some rounds are paid {how}"),
        (None, _, Some(Check::Soft17)) => "The dealer plays a soft 17 against the rules".into(),
        (None, Some(bet), _) => format!("{standard} ({})", bet_name(Some(bet))),
        (None, _, Some(rule)) => format!("{standard} ({})", name(rule).to_lowercase()),
        (None, None, None) => standard.into(),
    }
}

/// What a later audit must see before it can say that the cause is gone.
fn needs(group: &FindingGroup) -> Vec<String> {
    let first = group.first();
    let bet = first.bet.as_ref().and_then(|bet| bet.known());
    match bet {
        _ if first.check == Check::Claim => vec![claim_name(bet)],
        Some(bet) if first.check == Check::Payout && group.priced_wins.is_empty() => {
            vec![times_placed_name(bet)]
        }
        _ => group.priced_wins.iter().cloned().collect(),
    }
}

/// Whether the record gives only the round's total, or the fault is in a hand with no price of its own.
fn is_wrong_total(finding: &FindingRow) -> bool {
    finding.check == Check::Payout && finding.rule.is_none()
}

/// Whether the finding names a rule only because of where it showed, as a wrong card after a split
/// does. If the same fault shows elsewhere too, that rule is not the cause.
fn may_be_of_wider_fault(finding: &FindingRow) -> bool {
    finding.rule.is_some() && (finding.check == Check::Cards || finding.impact.is_dealers_draw)
}

fn departs_from_plan(finding: &FindingRow) -> bool {
    use Check::{PlanEpochs, PlanPhases, PlanStakes};
    finding.verdict == Verdict::Fail
        && matches!(finding.check.check(), PlanEpochs | PlanPhases | PlanStakes)
}

/// The rule that the finding is about, or else its check.
fn rule(finding: &FindingRow) -> Check {
    finding.rule.unwrap_or(finding.check.check())
}

/// The finding's bet, unless its rule is about that bet alone.
fn own_bet(finding: &FindingRow) -> Option<Bet> {
    let bet = finding.bet.as_ref()?.known().filter(|_| finding.verdict != Verdict::Incomplete);
    bet.filter(|bet| bet.rule() != rule(finding) || bet.rule() == Check::BaccaratBets)
}

pub fn unproven_id(check: Check) -> String {
    format!("{check}.unproven")
}

fn id(finding: &FindingRow) -> String {
    match (&finding.live, own_bet(finding)) {
        (Some(test), _) => test.cause.clone(),
        (_, Some(bet)) => format!("{}.{bet}", rule(finding)),
        _ if departs_from_plan(finding) => "plan".into(),
        _ if finding.verdict == Verdict::Incomplete => unproven_id(rule(finding)),
        _ => rule(finding).to_string(),
    }
}
