//! What an audit found, and what each of its checks measured.

use super::money::unit_of;
use super::{Wording, card_odds, claim, draw_bias, listed, say};
use crate::analysis::Gate;
use crate::audit::picked_seeds::{LEAST_POWER, Power, greatest};
use crate::audit::{
    AuditProblem, Claimant, HashOf, PhaseFault, Planned, Players, Screen, times_placed_name,
};
use crate::audit::{Audited, PickedSeeds, PredictableSeeds, Return, Simulated, Totals};
use crate::fix::UserOption;
use crate::game::{Amount, Bet, decimal, to_f64};
use crate::settings::DrawBias;
use crate::text::{counted, grouped, joined, percent, quoted};
use crate::verdict::{Check, Verdict};
use crate::verify::Verified;
use std::collections::BTreeSet;

pub fn word(problem: &AuditProblem) -> Wording {
    use AuditProblem::*;
    match problem {
        Count { of, planned, recorded } => {
            let what = match of {
                Planned::Epochs => "epochs".into(),
                Planned::RoundsInEpoch => "rounds in an epoch".into(),
                Planned::RoundsInPhase(phase) => format!("rounds in phase {}", quoted(phase)),
            };
            let (wanted, found) = (grouped(planned), grouped(recorded));
            say(format!("the plan has {wanted} {what}, but the capture has {found}"))
                .between(planned, recorded)
        }
        UnplannedPhase { phase, rounds } => {
            let phase = phase.as_deref().map(|name| format!("phase {}", quoted(name)));
            let (phase, rounds) = (phase.unwrap_or("no phase".into()), counted(rounds, "round"));
            say(format!("the capture has {rounds} of {phase}, which is not in the plan"))
        }
        InPhase { phase, rounds, fault } => {
            let what = match fault {
                PhaseFault::Mislabelled => "the label is not that of the epoch".into(),
                PhaseFault::SideBetsMissing => "the planned side bets are missing".into(),
                PhaseFault::SideBetsUnplanned => {
                    "there are side bets that the plan does not have".into()
                }
                PhaseFault::Stake { planned, found } => {
                    let found = joined(found.iter().take(3).map(decimal), " or ");
                    format!("the stake is {found}, where the plan has {planned}")
                }
            };
            say(format!("in {} of phase {}, {what}", counted(rounds, "round"), quoted(phase)))
        }
        Hash { of, pinned, found } => {
            let what = match of {
                HashOf::Input => "the input",
                HashOf::Profile => "the profile",
                HashOf::Original => "the original",
                HashOf::DeclaredSource => "what the input was converted from",
            };
            say(format!("{what} is not the file that the plan pins: its SHA-256 differs"))
                .between(joined(pinned, " "), joined(found, " "))
        }
        NotTheOriginal => say("the input does not hold the same records as the original"),
        ChosenSeedReused(seed) => say(format!(
            "the plan has a chosen client seed for each epoch of this phase, but {} was used before",
            quoted(seed.text())
        )),
        ClientSeedIgnored => say(
            "the deal is the same under a wrong or an empty client seed, so the house alone decides the cards",
        ),
        CommitmentSeenLate { seen, drawn } => say(format!(
            "the commitment was first seen at {seen}, after the client seed was drawn at {drawn}, so the house may have picked its seed to suit"
        )),
        Backwards { time, before } => say(format!(
            "the round is timed {time}, but the one dealt before it {before}, so a clock was wrong or the record was changed"
        )),
        Overstated { bet, claim: claimed, by, exact, rests_on_assumptions } => {
            let wording = say(on_bet(*bet) + &claim(claimed, *by, *rests_on_assumptions))
                .between(percent(*exact, 6), &claimed.published);
            if *rests_on_assumptions { wording.fix(UserOption::Decks).fix(UserOption::Rule) } else { wording }
        }
        LiveTest(test) => {
            let (number, why) = (test.number(), joined(&test.reason, ""));
            let message = format!("the live test {number} could not be run or judged: {why}");
            Wording { live: Some((&**test).into()), ..say(message) }
        }
        Probe { summary, .. } => say(format!("the probe says: {summary}")),
        BeyondGateTwice { simulation, bet, first, again } => say(format!(
            "{}in {}, the test of {} is beyond its gate of {} twice: {}, then {}",
            on_bet(*bet),
            if *simulation == Check::FairRounds { "fair rounds" } else { "rounds from real shoes" },
            first.name,
            first.limit,
            first.measured,
            again.measured
        )),
        CardOdds(problem) => card_odds::word(problem),
        PickedSeeds(tripped) => say(format!(
            "the seeds look picked against the player: {}",
            joined(tripped.iter().map(screen), ", and ")
        )),
        PickedAmongGaps(tripped) => say(format!(
            "these rounds went unusually badly for the player, but rounds are missing, and the losing rounds of a fair casino would look the same: {}; audit the whole history",
            joined(tripped.iter().map(screen), ", and ")
        )),
        TooManyTables => say(format!(
            "the rounds are from more than {} tables with different rules or payouts, and only that many had their returns checked; audit the rest separately",
            Players::MOST
        )),
        TableNotSimulated => say(format!("only the first {} tables are simulated", Players::MOST_SIMULATED)),

        NoPlan => say("no plan was given"),
        PlanIsSilent => say("the plan does not say"),
        ExcerptOfPlan => say("the input is an excerpt, and has less than the plan"),
        MayBeUnderWay => say("the capture has less than the plan, and its last seed is not revealed, so it may still be under way; run the same capture command to carry on"),
        GapAmongPhases => say("a known gap lies in an epoch of several phases, and may belong to either"),
        RoundsWereMissed => say("the recorder says that it missed some rounds"),
        CommitmentNotShownFirst => say("the table showed no commitment until it had the client seed"),
        NoTimesOfSeeds => say("the records do not say when the commitment was seen and the client seed drawn"),
        ShuffleIsNotUniform => say("the shuffle is not uniform, so the exact return is not the table's"),
        NoClaim => say("no published return was given to compare with"),
        Quick => say("a quick audit leaves out the simulations"),
        TooFewRounds => say("too few rounds to judge"),
        TooLittlePower(power) => say(format!(
            "too few rounds to tell: a return that is 10 points short would be caught only {} of the time",
            percent(*power, 1)
        )),
        OriginalNotRead => say(
            "the original is in no format that this program reads, so its rounds cannot be compared with the input's; pin the input's own sha256 in the plan too",
        ),
        CardsAreWrong => say("the seeds do not give the recorded cards"),
        TooFew { figure, least, seen, uncounted } => {
            let advice = match uncounted {
                0 => "capture more rounds".into(),
                _ => format!("{} did not verify and could not be counted, so settle the other findings first", counted(uncounted, "round")),
            };
            let (wanted, found) = (grouped(least), grouped(seen));
            say(format!("the plan asks for at least {wanted} of {figure}, and the capture has {found}; {advice}")).between(least, seen)
        }
        NoPhases => say("the plan has phases, but no record says which it belongs to; give each epoch its phase"),
        PhasesDiffer => say("the records of this seed pair name different phases; give each round its own"),
        PhaseWithoutStakes(phase) => say(format!("some rounds of phase {} give no stake", quoted(phase))),
        OriginalNotGiven => say("the plan pins the original, and only the input itself says that it came from there; pin the input's own sha256 too, or give the original if bjverify converted it").fix(UserOption::Original),
        PaytableLacks(key) => say(format!("the declared paytable leaves out {key}")),
    }
}

/// The start of a sentence about a bet, such as `on tie, `. Empty for blackjack's main bet.
fn on_bet(bet: Option<Bet>) -> String {
    joined(bet.map(|bet| format!("on {bet}, ")), "")
}

fn screen(screen: &Screen) -> String {
    match screen {
        Screen::LowRanks { low, seeds, p } => {
            let (low, seeds) = (grouped(low), counted(seeds, "seed"));
            format!("{low} of {seeds} served rounds that rank in the lowest 1% (p {p:.4})")
        }
        Screen::PooledNet { net, rounds, z } => {
            let net =
                if net.is_number { format!("{:.2}", to_f64(&net.value)) } else { net.to_string() };
            let rounds = counted(rounds, "round");
            format!("the pooled served net is {net} bets in {rounds} (z {z:.2})")
        }
        Screen::FirstCards { uneven, p } => {
            format!("{} served uneven first cards (p {p:.4})", counted(uneven, "seed"))
        }
        Screen::ByStake { rtp, expected_rtp, chance } => format!(
            "in a replay by the fixed strategy at the real stakes, which is not what the player got, the bets would have returned {} where {} is expected (p at most {chance:.4})",
            percent(*rtp, 2),
            percent(*expected_rtp, 2)
        ),
        Screen::ByAccount { accounts, chance, worst } => {
            let named = worst
                .iter()
                .map(|(name, rtp)| format!("{} (a return of {})", quoted(name), percent(*rtp, 1)));
            let worst = if worst.is_empty() {
                "no account stands out".to_owned()
            } else {
                format!("the worst off are {}", listed(named))
            };
            format!("among {}, {worst} (p at most {chance:.4})", counted(accounts, "account"))
        }
    }
}

/// What a check measured.
pub fn detail(
    check: Check,
    audited: &Audited,
    count: &crate::verify::Count,
    verified: &Verified,
) -> Option<String> {
    let figure = |name: &str| audited.figures.get(name).copied().unwrap_or_default();

    let how_many = |name: &str, noun: &str| counted(figure(name), noun);
    let was_tested = count.checked() > 0;
    let parts: Vec<String> = match check {
        Check::Splits if was_tested => {
            let of_aces = grouped(figure("split_aces"));
            vec![format!("{}, {of_aces} of aces", how_many("splits", "split"))]
        }
        Check::Doubles if was_tested => {
            let doubled = how_many("doubled_rounds", "doubled round");
            vec![format!("{doubled}, {} after a split", grouped(figure("doubles_after_split")))]
        }
        Check::Naturals if was_tested => vec![how_many("player_naturals", "player natural")],
        Check::Peek if was_tested => vec![how_many("dealer_naturals", "dealer natural")],
        Check::Surrender if was_tested => vec![how_many("surrenders", "surrender")],
        Check::DeckModel if was_tested => {
            let rounds = how_many("rounds_with_a_repeated_card", "round");
            vec![format!("a card repeats in {rounds}, at most {} times", audited.most_copies)]
        }
        Check::Stakes if was_tested => {
            let (lowest, highest) = (audited.stakes.first()?, audited.stakes.last()?);
            vec![format!("stakes from {} to {}", decimal(lowest), decimal(highest))]
        }
        Check::CardOdds => vec![card_odds::detail(&audited.card_odds)?],
        Check::DrawBias => draws(verified)?,
        Check::Paytable => vec![never_won(audited)?],
        Check::ClientSeeds => {
            let PredictableSeeds { reused, patterned } = &audited.client_seeds;
            vec![format!(
                "{} reused, {} patterned",
                grouped(reused.len()),
                grouped(patterned.len())
            )]
        }
        Check::ClientSeedEffect if count.passed > 0 => {
            let shoes = counted(count.passed, "shoe");
            vec![format!("a wrong or an empty client seed changes all {shoes} sampled")]
        }
        Check::Claim => audited.returns.iter().flat_map(|of| exact_return(of, audited)).collect(),
        Check::FairRounds => {
            audited.returns.iter().flat_map(|of| simulation(of.bet, &of.fair_rounds)).collect()
        }
        Check::RealShoes => {
            audited.returns.iter().flat_map(|of| simulation(of.bet, &of.real_shoes)).collect()
        }
        Check::PickedSeeds => screens(audited.picked_seeds.as_ref()?),
        _ => {
            let describe = |bet: &Bet| {
                let won = bet.categories().iter().map(|category| {
                    format!("{} {category}", grouped(figure(&format!("{bet}.{category}"))))
                });
                let placed = how_many(&times_placed_name(*bet), &format!("{bet} bet"));
                format!("{placed}: {}", joined(won, ", "))
            };
            let of_check = Bet::ALL.iter().filter(|bet| bet.rule() == check);
            of_check.filter(|&&bet| figure(&times_placed_name(bet)) > 0).map(describe).collect()
        }
    };
    (!parts.is_empty()).then(|| parts.join("; "))
}

fn draws(verified: &Verified) -> Option<Vec<String>> {
    let bias = DrawBias::of(&verified.epochs.first()?.table.scheme)?;
    let (draws, rejected) = (verified.tally().draws, verified.tally().rejected_words);
    let mut parts = vec![draw_bias(&bias)];
    if bias.rejection_rate > 0.0 && draws > 0 {
        let expected = bias.rejection_rate * draws as f64;
        let unshown = match rejected {
            0 => ", so these rounds cannot show that the casino rejects at all",
            _ => "",
        };
        let (rejected, draws) = (counted(rejected, "word"), counted(draws, "draw"));
        parts.push(format!("{rejected} rejected in {draws}, {expected:.4} expected{unshown}"));
    }
    Some(parts)
}

fn never_won(audited: &Audited) -> Option<String> {
    let unseen = audited.figures.iter().filter(|&(name, &count)| count == 0 && name.contains('.'));
    let names = joined(unseen.map(|(name, _)| name), ", ");
    (!names.is_empty()).then(|| format!("never won, so never seen paid: {names}"))
}

fn exact_return(figures: &Return, audited: &Audited) -> Vec<String> {
    let of = figures.bet.map_or(format!("under {}", audited.strategy), |bet| format!("on {bet}"));
    let mut parts = vec![format!("the exact return {of} is {}", percent(figures.exact_rtp, 6))];
    let upheld = figures.claimed.as_ref().filter(|_| figures.claim_verdict == Some(Verdict::Pass));
    parts.extend(upheld.map(|(upheld, by)| claim(upheld, *by, false)));
    parts
}

fn simulation(bet: Option<Bet>, simulated: &Option<Simulated>) -> Vec<String> {
    let Some(simulated) = simulated else { return Vec::new() };
    let measured =
        joined(simulated.gates.iter().map(|gate| format!("{} {}", gate.name, gate.measured)), "; ");
    let (rounds, rtp) = (grouped(simulated.rounds), percent(simulated.rtp, 4));
    let mut parts = vec![format!("{}{rounds} rounds return {rtp}: {measured}", on_bet(bet))];
    for Gate { name, measured, .. } in &simulated.cleared {
        parts.push(format!(
            "{name} was beyond its gate, and within it on fresh rounds ({measured})"
        ));
    }
    parts
}

/// A line for each screen that ran, and for the power of each that pools the rounds.
pub fn screens(screened: &PickedSeeds) -> Vec<String> {
    let mut parts: Vec<String> = screened.screens().iter().map(screen).collect();
    parts.push(power("the pooled test", &screened.power));
    parts.extend(screened.by_stake.iter().map(|it| power("the test by stake", &it.power)));
    parts
}

fn power(test: &str, powers: &[Power]) -> String {
    let against =
        |at: &Power| format!("{} against {}", percent(at.power, 1), percent(at.shortfall, 0));
    let figures = joined(powers.iter().map(against), ", ");
    if greatest(powers) < LEAST_POWER {
        format!("{test} has next to no power against a shortfall: {figures}")
    } else {
        format!("the power of {test} against a shortfall is {figures}")
    }
}

pub fn money(amount: &Amount) -> String {
    let text =
        if amount.is_number { format!("{:.8}", to_f64(&amount.value)) } else { amount.to_string() };
    match text.split_once('.') {
        Some((whole, part)) => format!("{}.{part}", grouped(whole)),
        None => grouped(&text),
    }
}

pub fn sums(totals: &Totals) -> String {
    let currency =
        totals.currency.as_ref().map(|name| format!(" {}", unit_of(name))).unwrap_or_default();
    format!("{}{currency} wagered and {} returned", money(&totals.wagered), money(&totals.returned))
}

pub fn totals(totals: &Totals, strategy: &str) -> String {
    let sums = sums(totals);
    let (Some(rtp), Some([low, high]), Some(expected)) =
        (totals.rtp, totals.interval, totals.expected_rtp)
    else {
        return format!("{sums}.");
    };
    let judgement = match (expected > high, totals.has_decisions) {
        (true, true) => "That is worse than luck usually gives, as weak play would be",
        (true, false) => "That is worse than luck usually gives",
        _ if expected < low => "That is better than luck usually gives",
        _ => "Luck alone could explain the difference",
    };
    let played = if totals.has_decisions { format!(", under {strategy},") } else { String::new() };
    let [rtp, low, high, expected] = [rtp, low, high, expected].map(|share| percent(share, 2));
    format!(
        "{sums}: {rtp}, with a 95% interval of {low} to {high}. The same bets{played} are expected to return {expected}. {judgement}."
    )
}

/// The verdict on a bet's claimed return, in a word or two.
pub fn claim_outcome(figures: &Return) -> &'static str {
    match (&figures.claimed, figures.claim_verdict) {
        (None, _) => "no claim",
        (_, None) => "not confirmed",
        (Some((_, Claimant::Records)), Some(Verdict::Pass)) => "nominal, confirmed",
        (_, Some(Verdict::Pass)) => "confirmed",
        (_, Some(_)) => "overstated",
    }
}

pub fn notes(audited: &Audited, verified: &Verified) -> Vec<String> {
    let seeds = &audited.client_seeds;
    let kinds = [("reused", &seeds.reused), ("patterned", &seeds.patterned)]
        .into_iter()
        .filter(|(_, epochs)| !epochs.is_empty());
    let mut notes: Vec<String> = kinds.map(|(how, epochs)| predictable(how, epochs)).collect();
    if verified.epochs.iter().any(|epoch| epoch.epoch.has_records_that_differ_on("currency")) {
        notes.push("Records of one seed pair name different currencies, and are totalled under the first; give each round its own".into());
    }
    notes
}

fn predictable(how: &str, epochs: &BTreeSet<u64>) -> String {
    const NAMED: usize = 50;
    let more =
        (epochs.len() > NAMED).then(|| format!(" and {} more", grouped(epochs.len() - NAMED)));
    let more = more.unwrap_or_default();
    format!(
        "The client seed is {how}, so predictable, in {} ({}{more}): the house could have known it when it committed",
        counted(epochs.len(), "seed pair"),
        joined(epochs.iter().take(NAMED), ", ")
    )
}
