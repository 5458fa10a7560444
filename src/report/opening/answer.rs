//! The first lines of a result: what was proved or found wrong, and how sure that is.

use super::{Audience, Opening};
use crate::diagnose::{Effect, Explanation};
use crate::game::decimal;
use crate::report::rows::{FindingRow, Owed};
use crate::report::words::settings::clauses;
use crate::report::words::{self, listed, sentence};
use crate::settings::SettingChange;
use crate::text::{percent, spaced};
use crate::verdict::{Check, Verdict};
use crate::verify::{Checked, Count, Note, Reason, representative};

const MOST_CAUSES: usize = 4;
const MOST_EXCUSES: usize = 5;

fn all_passed(count: &Count) -> bool {
    count.passed > 0 && count.passed == count.all() && count.worst == Verdict::Pass
}

impl Opening<'_> {
    pub fn answer(&self) -> Vec<String> {
        let mut lines = Vec::new();
        match (&self.diagnosis.explanation, self.report.findings.first()) {
            (Some(explanation), _) => lines.extend(self.explained(explanation)),
            (None, Some(first)) if first.verdict == Verdict::Fail => {
                lines.extend(self.how_many_fail(first));
                lines.push(self.headline(first));
                lines.extend(self.likely_cause());
                lines.extend(self.owed());
                lines.extend(self.blame(first));
                lines.extend(self.at_stake());
                lines.extend(self.cards_that_match());
            }
            (None, _) => {
                let (flags, doubts): (Vec<_>, _) =
                    self.causes().into_iter().partition(|it| it.verdict != Verdict::Incomplete);
                lines.extend(flags.into_iter().map(|flag| self.warning(flag)));
                lines.extend(self.proved());
                lines.extend(doubts.into_iter().map(|doubt| self.headline(doubt)));
                lines.extend(self.at_stake());
            }
        }
        if let Some(accounts) = self.report.accounts_in_a_line() {
            let has_all_passed = self.report.accounts_to_show(0).is_empty();
            lines.insert(if has_all_passed { lines.len() } else { 0 }, accounts);
        }
        lines.extend(self.unchecked_parts());
        lines
    }

    /// The lines for which an audit's first page has a figure or a table.
    pub fn lines_with_figures(&self) -> Vec<String> {
        let Some(first) = self.report.findings.first() else { return Vec::new() };
        let mut lines = self.unchecked_parts();
        lines.extend(self.report.findings.iter().map(|finding| self.headline(finding)));
        lines.extend(
            [self.how_many_fail(first), self.owed(), self.proved(), self.cards_that_match()]
                .into_iter()
                .flatten(),
        );
        lines
    }

    /// One finding of each of the first few kinds.
    fn causes(&self) -> Vec<&FindingRow> {
        let mut causes: Vec<&FindingRow> = Vec::new();
        for finding in
            representative(self.report.findings.iter().collect(), MOST_CAUSES, |it| it.kind())
        {
            if causes.iter().all(|known| known.kind() != finding.kind()) {
                causes.push(finding);
            }
        }
        causes
    }

    fn headline(&self, finding: &FindingRow) -> String {
        let counts = self.report.counts;
        let pair = finding.epoch.filter(|_| counts.epochs > 1 && finding.verdict == Verdict::Fail);
        let nonce = finding.nonce.filter(|_| !self.is_lone() && finding.check != Check::Nonces);
        let at = match (pair, nonce) {
            (Some(pair), Some(nonce)) => format!("at seed pair {pair}, nonce {nonce}, "),
            (Some(pair), None) => format!("at seed pair {pair}, "),
            (None, Some(nonce)) => format!("at nonce {nonce}, "),
            (None, None) => String::new(),
        };
        sentence(&format!("{}{at}{}", self.in_account(finding.epoch_index), finding.cause))
    }

    /// Such as `in account "ann", `. Empty unless there are several accounts.
    fn in_account(&self, epoch: Option<usize>) -> String {
        let account =
            epoch.and_then(|index| words::account_among_others(&self.verified.epochs[index]));
        account.map(|account| format!("in {account}, ")).unwrap_or_default()
    }

    fn warning(&self, flag: &FindingRow) -> String {
        let lead = match flag.check.check() {
            _ if self.audience == Audience::Auditor => "",
            Check::CardOdds if all_passed(self.tally().of(Check::Cards)) => {
                "Your cards were far less likely than chance explains. "
            }
            Check::CardOdds => "You may have been cheated. ",
            Check::Shuffle => "This casino's way of dealing is not fair. ",
            _ => "Something here needs explaining. ",
        };
        format!("{lead}{}", self.headline(flag))
    }

    fn how_many_fail(&self, first: &FindingRow) -> Option<String> {
        let check = first.check.check();
        let failed = self.tally().of(check).failed;
        let hands = self.some_hands(failed);
        let what = match check {
            _ if failed == 0 => return None,
            // "Do not match in all hands" could mean that some do.
            Check::Cards if failed > 1 && failed == self.report.counts.rounds => {
                "the cards differ from the seeds"
            }
            Check::Cards => "the cards do not match the seeds",
            Check::Play => "the play breaks the rules",
            Check::Payout => "the money is wrong",
            _ => return None,
        };
        let is_unsure = self.audience == Audience::Player && !self.diagnosis.blames_casino;
        let but = if is_unsure { ", but that may not be the casino's fault" } else { "" };
        Some(sentence(&format!("{what} in {hands}{but}")))
    }

    /// Whether the hands that are here were proved, so that only others can be in doubt.
    fn is_dealt_fairly(&self) -> bool {
        let tally = self.tally();
        let is_about_other_hands = |checked: &Checked| {
            use Reason::*;
            matches!(
                checked,
                Checked::NotChecked(
                    NoncesMayBeOthers(_) | UnreadRounds(_) | SeedFitsNothing { .. } | EmptyEpoch
                )
            )
        };
        let findings = tally.findings.listed();
        all_passed(tally.of(Check::Commitment))
            && tally.of(Check::Cards).passed == self.report.counts.rounds
            && findings.len() == self.report.findings.len()
            && findings.iter().all(|finding| is_about_other_hands(&finding.checked))
    }

    /// What the checks have shown, for a result that does not fail.
    fn proved(&self) -> Option<String> {
        if self.report.counts.rounds == 0 || self.tally().findings.doubt_the_rules() {
            return None;
        }
        if self.is_dealt_fairly() {
            return Some(self.fair_hands());
        }
        let parts = [self.proved_of_cards(), self.proved_of_play()];
        let sentences: Vec<String> = parts.iter().flatten().map(|it| sentence(it)).collect();
        (!sentences.is_empty()).then(|| sentences.join(" "))
    }

    fn is_paid_right(&self) -> bool {
        all_passed(&self.tally().payouts) && self.tally().of(Check::Payout).worst == Verdict::Pass
    }

    fn fair_hands(&self) -> String {
        let (all, provided) = (self.some_hands(self.report.counts.rounds), self.conditions());
        let were = if self.is_lone() { "was" } else { "were" };
        if !self.is_paid_right() {
            return sentence(&format!(
                "{all} {were} dealt fairly{provided}. The cards match the seeds"
            ));
        }
        let you_were = if self.audience == Audience::Player { "you were" } else { "each was" };
        sentence(&format!(
            "{all} {were} fair{provided}. The cards match the seeds, and {you_were} paid correctly"
        ))
    }

    fn proved_of_cards(&self) -> Option<String> {
        match self.tally().of(Check::Cards).passed {
            0 => None,
            _ if self.is_lone() => Some("the cards match the seeds".into()),
            passed => Some(format!("the cards match the seeds in {}", self.some_hands(passed))),
        }
    }

    fn proved_of_play(&self) -> Option<String> {
        let (rounds, legal) = (self.report.counts.rounds, self.tally().of(Check::Play).passed);
        let do_all_cards_match = self.tally().of(Check::Cards).passed == rounds;
        let (hands, were) = match legal {
            0 => return None,
            _ if self.is_lone() => (self.some_hands(legal), "was"),
            // The sentence about the cards has just named all the hands.
            _ if legal == rounds && do_all_cards_match => ("each".into(), "was"),
            _ => (self.some_hands(legal), "were"),
        };
        if legal != rounds || !self.is_paid_right() {
            return Some(format!("{hands} followed the rules"));
        }
        let for_cards = if do_all_cards_match { "" } else { " for the cards shown" };
        Some(format!("{hands} followed the rules and {were} paid correctly{for_cards}"))
    }

    /// What only the casino's own record vouches for. It must not clear the casino unconditionally.
    fn conditions(&self) -> String {
        let declared: Vec<_> = self
            .diagnosis
            .declared_rules
            .iter()
            .map(|it| SettingChange::setting(it.key, &it.declared))
            .collect();
        let has_balance_moved =
            self.tally().notes.iter().any(|note| matches!(note, Note::BalanceMoved { .. }));
        let conditions = [
            (!declared.is_empty()).then(|| format!("the table showed that {}", clauses(&declared))),
            has_balance_moved
                .then(|| "other games or deposits explain the changes in the balance".into()),
        ];
        match listed(conditions.into_iter().flatten()) {
            none if none.is_empty() => none,
            conditions => format!(", provided that {conditions}"),
        }
    }

    fn cards_that_match(&self) -> Option<String> {
        match self.tally().of(Check::Cards).passed {
            0 => None,
            _ if self.is_lone() => Some("The cards do match the seeds.".into()),
            passed => Some(format!("The cards do match the seeds in {}.", self.some_hands(passed))),
        }
    }

    fn likely_cause(&self) -> Option<String> {
        self.diagnosis.hints.iter().find_map(|hint| words::likely_cause(&hint.slip))
    }

    /// A line for each unconfirmed excuse that decides whether money is owed.
    fn at_stake(&self) -> Vec<String> {
        let changes = self.diagnosis.explanation.as_ref().map_or(&[][..], |it| &it.changes);
        if self.report.accounts_total > 1 {
            let sums =
                (!self.report.at_stake.is_empty()).then(|| words::sums(&self.report.at_stake));
            return Vec::from_iter(sums.map(|sums| {
                format!("Over all accounts, {sums} depends on what could not be confirmed.")
            }));
        }
        let findings = self.tally().findings.listed().into_iter();
        findings
            .filter_map(|finding| words::at_stake(finding, changes))
            .take(MOST_EXCUSES)
            .collect()
    }

    fn explained(&self, explanation: &Explanation) -> Vec<String> {
        let mut lines = vec![format!(
            "Everything matches if {}, but nothing confirms that.",
            clauses(&explanation.changes)
        )];
        lines.extend(self.at_stake());
        lines.extend(explanation.effects.iter().map(effect));
        lines
    }

    fn owed(&self) -> Option<String> {
        let you_are = if self.audience == Audience::Player { "you are" } else { "the player is" };
        let owed = (!self.report.owed.is_empty()).then(|| words::sums(&self.report.owed));
        let owed = owed.map(|sums| match self.verified.history.sources.has_notes {
            _ if self.report.accounts_total > 1 => format!("In all, the players are owed {sums}."),
            true => format!("If what you entered is right, you are owed {sums}."),
            false => format!("In all, {you_are} owed {sums}."),
        });
        [owed, self.bets_on_wrong_hands()]
            .into_iter()
            .flatten()
            .reduce(|one, other| format!("{one} {other}"))
    }

    fn bets_on_wrong_hands(&self) -> Option<String> {
        let bets = Owed::each_of(&self.tally().bet_on_failures);
        if !self.diagnosis.blames_casino || bets.is_empty() || self.is_lone() {
            return None;
        }
        let (noun, sums) = (self.noun(), words::sums(&bets));
        Some(format!(
            "The bets on the {noun}s that the casino got wrong came to {sums}. What they should have won cannot be known."
        ))
    }

    /// Whose fault a failure is, as far as can be told.
    fn blame(&self, first: &FindingRow) -> Option<String> {
        let is_noted = first.record.as_ref().is_some_and(|round| round.is_notes());
        let is_seed_proved = self.tally().of(Check::Commitment).passed > 0;
        let line = match (is_noted, self.diagnosis.blames_casino) {
            _ if self.audience == Audience::Auditor => return None,
            (_, false) if !self.diagnosis.hints.is_empty() => return None,
            _ if self.report.costs_player_nothing() => {
                "Nothing shows that you were paid too little."
            }
            (false, false) => return None,
            (false, true) => match first.check.check() {
                Check::Cards if !is_seed_proved => {
                    "No hashed server seed confirms this server seed, so check that it is the right one."
                }
                Check::Cards | Check::Play | Check::Payout | Check::Commitment => {
                    "This is proof, not a matter of odds: if this file is as the casino gave it, the casino is at fault."
                }
                _ => {
                    "If this file is complete and as the casino gave it, the casino must explain this."
                }
            },
            (true, true) => {
                "The server seed matches its hash, and no usual copying mistake explains this. If the bet's details agree with you, the casino is at fault."
            }
            (true, false) if first.check == Check::Nonces => {
                "The likely cause: a row was entered twice, or a nonce was mistyped."
            }
            (true, false) if !is_seed_proved => {
                "No server seed has been matched to its hash, so this may be a mistake in what you entered."
            }
            (true, false) => "This may be a mistake in what you entered.",
        };
        Some(line.into())
    }
}

fn effect(effect: &Effect) -> String {
    match effect {
        Effect::Edge { bet, before, after } => {
            let on = bet.map_or("with basic strategy".into(), |bet| format!("on {}", spaced(bet)));
            let [before, after] = [before, after].map(|edge| percent(*edge, 2));
            if before == after {
                format!("That would leave the house edge {on} at {after}.")
            } else {
                format!("That would change the house edge {on} from {before} to {after}.")
            }
        }
        Effect::RoundedDown { unit } => {
            format!(
                "Rounding down adds to the house edge: the casino keeps up to {} of each payout.",
                decimal(unit)
            )
        }
        Effect::RoundedEvenly => {
            "That rounding goes both ways, and hardly moves the house edge.".into()
        }
    }
}
