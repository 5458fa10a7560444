//! Doubts: cheating that a table could hide behind an error or a lost answer. Somebody else may
//! have used the account before the capture resumed, so a doubt neither fails nor passes.

use super::Capture;
use super::file::Pending;
use crate::game::{Amount, Fraction, Printed, decimal};
use crate::live::protocol::{Method, TableRequest};
use crate::live::state::RoundState;
use crate::record::{Doubt, Header, Round};
use crate::report::words;
use crate::verify::{Disobedience, disobedience, disobedience_in_bets};
use anyhow::{Context, Result};
use serde_json::json;

impl Capture<'_> {
    /// Records a doubt if the wallet is short. `net` sums the rounds recorded since `before`.
    pub(super) fn doubt_wallet(&mut self, before: &Printed, net: &Fraction) -> Result<()> {
        let Some(missing) = self.missing_since(before, net)? else { return Ok(()) };
        let due = before.amount.meant() + net;
        let reason =
            format!("the wallet held {}, and not {}", decimal(&(&due - &missing)), decimal(&due));
        self.doubt(reason, missing)
    }

    /// Records a doubt if the round in play when the capture was cut off differs from the journal.
    pub(super) fn doubt_round(&mut self, journal: &[Pending], state: &RoundState) -> Result<()> {
        let round = state.round.clone()?;
        if let Some(disobedience) = mismatch_with_journal(journal, &round, state.is_open) {
            let reason = format!("in round {}, {}", state.id, words::disobedience(&disobedience));
            self.doubt(reason, round.staked(&self.live.table))?;
        }
        // The last action may never have reached the table. If it stayed in the journal, a second
        // interruption in this round would take it as played.
        self.file.forget_pending()?;
        self.file.note_cut_off()
    }

    fn doubt(&mut self, reason: String, at_stake: Fraction) -> Result<()> {
        let pair = self.file.saved.pair.clone().context("the capture has no seed pair")?;
        let nonce = pair.last_nonce.unwrap_or(self.live.table.first_nonce);
        self.warn(&format!("a gap is recorded at nonce {nonce}: {reason}"));
        let doubt = Doubt { nonce, reason: json!(reason).into(), at_stake: Amount::of(at_stake) };
        self.file.write(&Header { doubts: Some(vec![doubt]), ..pair.label }, None, self.live)
    }
}

/// How the round differs from the bet and the actions in the journal.
fn mismatch_with_journal(
    journal: &[Pending],
    round: &Round,
    is_open: bool,
) -> Option<Disobedience> {
    let sent = |method| {
        journal.iter().map(|pending| &pending.request).filter(move |it| it.method == method)
    };
    let bet = sent(Method::Bet).next_back()?.as_round_request(None);
    // Tables differ in when a split hand gets its second card.
    if is_open && round.hands().len() > 1 {
        return disobedience_in_bets(&bet, round);
    }
    let against = |acts: &[&TableRequest]| {
        let mut request = bet.clone();
        acts.iter().filter_map(|act| act.action()).for_each(|it| request.add_decision(&[], it));
        disobedience(&Round { request: Some(Box::new(request)), ..round.clone() })
    };
    let acts: Vec<&TableRequest> = sent(Method::Act).collect();
    let lacks_only_the_last =
        is_open && acts.split_last().is_some_and(|(_, earlier)| against(earlier).is_none());
    against(&acts).filter(|_| !lacks_only_the_last)
}
