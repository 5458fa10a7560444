//! What a result did not check, and what it takes on someone's word.

use super::{Audience, Opening};
use crate::diagnose::UnusualDeclaredRule;
use crate::profile::{Origin, Profile};
use crate::report::words::settings::{clause, clauses};
use crate::report::words::{self, listed, sentence};
use crate::settings::SettingChange;
use crate::text::{counted, grouped, quoted, without_folders};
use crate::verdict::{Check, Verdict};
use crate::verify::{Count, Note, Reason};

impl Opening<'_> {
    /// One line for all that a finding stood in the way of, and one for each omission that allows a pass.
    pub(super) fn unchecked_parts(&self) -> Vec<String> {
        let (tally, noun) = (self.tally(), self.noun());
        let mut parts = vec![
            ("the cards", noun, tally.of(Check::Cards)),
            ("the play", noun, tally.of(Check::Play)),
            ("the payouts", "bet", &tally.payouts),
        ];
        // Most casinos announce no next seed, and that says nothing about a player's hands.
        if self.audience == Audience::Auditor || tally.of(Check::Chain).checked() > 0 {
            parts.push(("the chain of seeds", "link", tally.of(Check::Chain)));
        }
        let describe = |what: &str, noun, count: &Count| match count.checked() {
            0 => what.to_string(),
            _ => format!(
                "{what} of {} of {}",
                grouped(count.not_checked),
                counted(count.all(), noun)
            ),
        };
        let has_failed = self.report.verdict == Verdict::Fail;
        let (mut blocked, mut lines, mut is_cut_short) = (Vec::new(), Vec::new(), false);
        for (what, noun, count) in parts.into_iter().filter(|(.., count)| count.not_checked > 0) {
            match &count.reason {
                Some(Reason::EarlierMismatch) if !count.has_other_reasons => is_cut_short = true,
                // A failure's opening names no other finding, so it gives the reason here.
                Some(reason) if reason.verdict() == Verdict::Pass || has_failed => {
                    lines.push(format!(
                        "Not checked: {}, because {}.",
                        describe(what, noun, count),
                        words::reason(reason)
                    ));
                }
                // The finding itself says that the cards wait for their seed.
                Some(Reason::NoSeed | Reason::SeedNotRevealed) if count.checked() == 0 => {}
                // The question says what is open.
                Some(Reason::Asks(_)) if !count.has_other_reasons => {}
                _ => blocked.push(describe(what, noun, count)),
            }
        }
        if !blocked.is_empty() {
            lines.insert(0, format!("Not checked: {}.", listed(blocked)));
        }
        if is_cut_short {
            lines.push(format!(
                "The rest of {} was not checked.",
                if self.is_lone() { format!("the {noun}") } else { format!("each wrong {noun}") }
            ));
        }
        if let Some(reason @ Reason::LoneRound { .. }) = &tally.of(Check::Position).reason {
            lines.push(format!(
                "Not checked: the earlier cards, because {}.",
                words::reason(reason)
            ));
        }
        if tally.payouts.all() == 0 && tally.counts.rounds > 0 {
            lines.push(format!(
                "Not checked: the payouts, because {}.",
                words::reason(&Reason::NoPayout)
            ));
        }
        lines
    }

    pub fn limits(&self) -> Vec<String> {
        let (tally, history) = (self.tally(), self.verified.history);
        let mut lines = Vec::from_iter(self.named_casinos());
        if !self.diagnosis.corrected.is_empty() {
            let rules = clauses(&self.diagnosis.corrected);
            lines.push(format!(
                "The rounds show that {rules}, so that was used instead of the assumed rule."
            ));
        }
        lines.extend(self.declared_rules());
        // A player can recognise bets that are listed, but not bare nonces.
        let are_listed = self.report.coverage.other_nonces <= history.unchecked_bets.len() as u64;
        if self.report.coverage.other_nonces > 0
            && (self.audience == Audience::Auditor || !are_listed)
        {
            let nonces = counted(self.report.coverage.other_nonces, "nonce");
            lines.push(format!("Only the file says that other games used {nonces}."));
        }
        let starts_late = |note: &Note| matches!(note, Note::OwnFirstNonce { first, protocols, .. } if first > protocols);
        if tally.notes.iter().any(starts_late) {
            lines.push(
                "Earlier bets on this seed are not in the file, so nothing is known of them."
                    .into(),
            );
        }
        if !tally.gaps.is_empty() && self.has_passed() {
            lines.push(
                "Some bets are missing from this history, and nothing is known of them.".into(),
            );
        }
        lines.extend(
            tally
                .notes
                .iter()
                .filter(|note| note.qualifies_verdict())
                .map(|note| sentence(&words::note(note))),
        );
        lines.extend(self.unread_files());
        if history.has_found_nonces {
            lines.push("No column is headed Nonce, but every card matches when the hands' own numbers, or their order, are taken as nonces.".into());
        }
        if history.sources.has_notes_in_json {
            lines.push("This JSON file says that it is a person's notes, so it was read as partial and rounded. If the casino wrote it, check it again as exact.".into());
        }
        lines
    }

    fn has_passed(&self) -> bool {
        !matches!(self.report.verdict, Verdict::Fail | Verdict::Incomplete)
    }

    /// A record chooses its profile, and with it the shuffle, the rules and the prices.
    fn named_casinos(&self) -> Option<String> {
        let tables = self.verified.epochs.iter().map(|epoch| &epoch.table);
        let mut names: Vec<&str> = tables
            .filter(|it| it.profile_origin == Origin::Declared)
            .map(|it| it.profile.name.as_str())
            .collect();
        names.sort_unstable();
        names.dedup();
        names.retain(|name| Profile::built_in(name).is_ok());
        let casinos = listed(names.iter().map(|name| words::settings::casino_of(name)));
        match names.len() {
            1 if self.has_passed() => {
                Some(format!("The rules of {casinos} were used, as the file says."))
            }
            0 | 1 => None,
            _ => Some(format!(
                "The files are from {casinos}, and each was checked by its own casino's rules."
            )),
        }
    }

    fn declared_rules(&self) -> Option<String> {
        let describe = |UnusualDeclaredRule { key, declared, usual }: &UnusualDeclaredRule| {
            let usual = usual.as_ref().map(|usual| {
                format!(" (usually {})", clause(&SettingChange::setting(*key, usual)))
            });
            clause(&SettingChange::setting(*key, declared)) + &usual.unwrap_or_default()
        };
        let rules = &self.diagnosis.declared_rules;
        (!rules.is_empty()).then(|| {
            format!(
                "Only the file says that {}. Compare that with the rules that the casino shows.",
                listed(rules.iter().map(describe))
            )
        })
    }

    fn unread_files(&self) -> Option<String> {
        let first = quoted(without_folders(self.report.unread_files.first()?));
        Some(match self.report.unread_files.len() {
            1 => {
                format!("The file {first} was not read. If it has bets in it, name it on its own.")
            }
            files => format!(
                "{}, such as {first}, were not read. If one has bets in it, name it on its own.",
                counted(files, "file")
            ),
        })
    }
}
