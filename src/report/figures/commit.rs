use crate::core::{Commitment, PublicInputs, ServerSeed};
use crate::diagnose::commitment_hint;
use crate::profile::{Key, Origin};
use crate::report::{HintRow, Page, hints_text};
use crate::settings::Table;
use crate::verdict::Verdict;
use crate::verify::{Whose, check_commitment, excuse_commitment};
use schemars::JsonSchema;
use serde::Serialize;

/// A server seed's commitment, and whether it is the one that the casino showed.
#[derive(Serialize, JsonSchema)]
pub struct CommitResult {
    /// The commitment (hashed server seed) that the profile computes from the seed.
    commitment: Commitment,
    profile: String,
    /// Present if the program made the seed.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub server_seed: Option<ServerSeed>,
    #[serde(flatten)]
    pub comparison: Option<CommitmentCheck>,
}

#[derive(Serialize, JsonSchema)]
pub struct CommitmentCheck {
    /// Present if a commitment was given. A mismatch is `incomplete` if a typing mistake or an
    /// assumed encoding explains it.
    pub verdict: Verdict,
    /// Likely causes of a mismatch.
    pub hints: Vec<HintRow>,
}

impl CommitResult {
    pub fn new(
        table: &Table,
        seed: &ServerSeed,
        public: &PublicInputs,
        shown: Option<&Commitment>,
    ) -> anyhow::Result<Self> {
        let commitment = table.commitment(seed, public)?;
        let comparison = shown.map(|shown| {
            let hint = (*shown != commitment).then(|| commitment_hint(table, seed, shown));
            let hints = hint.flatten().iter().map(HintRow::from).collect();
            CommitmentCheck { verdict: judge(table, seed, public, shown), hints }
        });
        Ok(Self { commitment, profile: table.profile.name.clone(), server_seed: None, comparison })
    }

    pub fn text(&self) -> Page {
        let mut page = Page::default();
        if let Some(seed) = &self.server_seed {
            page.line("Server seed, to keep secret until the reveal:").line(seed);
            page.line("Commitment:");
        }
        page.line(&self.commitment);
        if let Some(CommitmentCheck { verdict, hints }) = &self.comparison {
            let hashes = if *verdict == Verdict::Pass { "hashes" } else { "does not hash" };
            let summary = format!(
                "The server seed {hashes} to the commitment, under the profile {}. No cards were checked.",
                self.profile
            );
            hints_text(hints, page.verdict(*verdict, summary));
        }
        page
    }
}

fn judge(table: &Table, seed: &ServerSeed, public: &PublicInputs, shown: &Commitment) -> Verdict {
    if check_commitment(table, Whose::Epoch, seed, public, shown).is_passed() {
        return Verdict::Pass;
    }
    // A seed can be hashed as text or as bytes. If the profile only assumes which, a match under
    // the other encoding does not show that the casino cheated.
    let fits_other_encoding = table.origin(Key::Committed) == Origin::Assumed
        && shown.hash() == table.scheme.commitment_hash()
        && seed.opens(shown).is_some();
    let is_excused = fits_other_encoding || excuse_commitment(table, seed, public, shown).is_some();
    if is_excused { Verdict::Incomplete } else { Verdict::Fail }
}
