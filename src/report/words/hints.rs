//! The likely causes of a mismatch.

use super::listed;
use crate::core::{Encoding, Nonce};
use crate::diagnose::{Hint, Retry, Slip};
use crate::fix::{Fix, UserOption};
use crate::profile::{Key, Origin};
use crate::report::HintRow;
use crate::settings::{Choice, SettingChange};
use crate::text::{grouped, joined, odds, quoted};

impl From<&Hint> for HintRow {
    fn from(hint: &Hint) -> Self {
        let burn = if hint.skips_burn { " They start at place 0, with no burn." } else { "" };
        Self {
            id: id(&hint.slip),
            message: message(&hint.slip) + burn,
            command: None,
            fixes: fixes(hint),
            retry: hint.retry.clone(),
            slip: hint.slip.clone(),
        }
    }
}

fn fixes(hint: &Hint) -> Vec<Fix> {
    match (&hint.slip, &hint.retry) {
        (_, Some(Retry::Again(changes))) => changes.iter().map(SettingChange::fix).collect(),
        (Slip::Setting { change, .. }, _) => vec![change.fix()],
        (Slip::OtherScheme, _) => vec![UserOption::Identify.into()],
        (Slip::SeedMayBeHashed, _) => {
            vec![UserOption::ServerSeed.into(), UserOption::Commitment.into()]
        }
        (Slip::CommitmentEncoding { .. }, _) => vec![UserOption::Profile.into()],
        (Slip::SeedOfOtherEpoch { .. }, _) => vec![UserOption::ServerSeed.into()],
        _ => Vec::new(),
    }
}

fn id(slip: &Slip) -> &'static str {
    match slip {
        Slip::AssumedSettings(_) => "assumed-setting",
        Slip::Setting { change, .. } => match change.of {
            Choice::Profile => "profile",
            Choice::Setting(Key::Decks) => "decks",
            Choice::Setting(Key::Deal) => "deal",
            Choice::Setting(Key::Rounding) => "rounding",
            _ => "table-rule",
        },
        Slip::OtherScheme => "identify",
        Slip::CommitmentAsSeed | Slip::SeedMayBeHashed => "commitment-as-seed",
        Slip::SeedAndCommitmentSwapped => "seed-and-commitment-swapped",
        Slip::CommittedSpelling { .. } | Slip::KeySpelling { .. } => "seed-spelling",
        Slip::CommitmentEncoding { .. } => "commitment-encoding",
        Slip::SeedOfOtherEpoch { .. } => "seed-of-other-epoch",
        Slip::CommitmentNewline => "commitment-newline",
        Slip::CommitmentAsKey => "commitment-as-key",
        Slip::SeedsSwapped => "seeds-swapped",
        Slip::ClientSeedSpelling { .. } => "client-seed-spelling",
        Slip::InputSpelling { .. } => "input-spelling",
        Slip::NearbyNonce { .. } => "nearby-nonce",
        Slip::NonceCandidates { .. } => "nonce-candidates",
        Slip::OtherPairsHash { .. } => "hash-of-other-seed",
        Slip::TotalStake => "total-stake",
        Slip::ProfitAsPayout => "profit-as-payout",

        Slip::CardOrder => "card-order",
    }
}

pub fn encoded(encoding: Encoding) -> &'static str {
    match encoding {
        Encoding::Text => "text",
        Encoding::Hex => "decoded bytes",
    }
}

/// A few words for the opening paragraph. `None` for a hint that names no cause.
pub fn likely_cause(slip: &Slip) -> Option<String> {
    Some(match slip {
        Slip::AssumedSettings(_) | Slip::NonceCandidates { .. } => return None,
        Slip::Setting { change, .. } => {
            format!("another table, since the first failing round holds with {change}")
        }
        Slip::OtherScheme => "a wrong seed, nonce or profile, since hardly a card matches".into(),
        Slip::CommitmentAsSeed => "the commitment was pasted as the server seed".into(),
        Slip::SeedMayBeHashed => "the hashed server seed was given as the server seed, or the nonce or the profile is wrong".into(),
        Slip::SeedAndCommitmentSwapped => "two values in each other's places".into(),
        Slip::CommittedSpelling { .. } | Slip::KeySpelling { .. } => {
            "a space or a change of case in copying the server seed".into()
        }
        Slip::CommitmentEncoding { .. } => {
            "the casino commits in another way than this profile says".into()
        }
        Slip::SeedOfOtherEpoch { .. } => {
            "the seeds are listed against the wrong commitments".into()
        }
        Slip::CommitmentNewline => "the commitment was made with a newline after the seed".into(),
        Slip::CommitmentAsKey => "the cards were dealt from the public commitment".into(),
        Slip::SeedsSwapped => "the server seed and the client seed are swapped".into(),
        Slip::ClientSeedSpelling { meant, .. } => {
            format!("a space or a look-alike in the client seed, which fits as {}", quoted(meant))
        }
        Slip::InputSpelling { name } => format!("a space or a change of case in the input {name}"),
        Slip::NearbyNonce { meant, given } => format!("the nonce is {meant}, not {given}"),
        Slip::OtherPairsHash { cards_match: true } => "you copied the hash of your new or next seed, since the cards do match this server seed".into(),
        Slip::OtherPairsHash { cards_match: false } => "the server seed is from another seed pair than its hash, or was copied wrongly".into(),
        Slip::TotalStake => "the stake given includes a double or a split".into(),
        Slip::ProfitAsPayout => "the payout given is the profit, without the stake".into(),
        Slip::CardOrder => "the cards are written in another order".into(),
    })
}

fn message(slip: &Slip) -> String {
    match slip {
        Slip::AssumedSettings(changes) => format!(
            "Everything matches with {}, which nobody stated. If that is how your table works, say so.",
            listed(changes)
        ),
        Slip::Setting { change, origin: Origin::Assumed, .. } => {
            format!("The first failing round holds with {change}, but that does not explain all of the input.")
        }
        Slip::Setting { change, in_force, origin } => {
            format!("The first failing round holds with {change}, but {}={in_force} is {origin}.", change.of)
        }
        Slip::OtherScheme => "Hardly a card matches. That usually means a wrong seed, nonce or casino, so check those first. Then search for other schemes.".into(),
        Slip::CommitmentAsSeed => "The commitment was pasted as the server seed. Rotate your seed first: the casino then reveals it, and you can use that.".into(),
        Slip::SeedMayBeHashed => "Is this the hashed server seed? It looks the same, and is all that a casino shows while a seed is in use. If so, rotate your seed first. Then give the revealed one as the server seed, and this one as the commitment.".into(),
        Slip::SeedAndCommitmentSwapped => "The server seed and the commitment are swapped.".into(),
        Slip::CommittedSpelling { meant } => {
            format!("The seed is hashed as text, so its spelling matters, and the commitment is that of {}.", quoted(meant))
        }
        Slip::CommitmentEncoding { found, due } => format!(
            "The commitment is the hash of the seed's {}, where this profile hashes its {}. Check that you chose the right casino.",
            encoded(*found),
            encoded(*due)
        ),
        Slip::SeedOfOtherEpoch { listed_in, opens } => format!(
            "The server seed of seed pair {listed_in} hashes to the commitment of pair {opens}. A casino reveals a seed as the next one starts, so a recorder may list each one entry late. Move each seed to its own commitment, or remove them and give them beside the record."
        ),
        Slip::CommitmentNewline => "The commitment is the hash of the seed's text with a newline after it, as `echo` gives. Use the one that the casino showed before play.".into(),
        Slip::CommitmentAsKey => "These cards come from the public commitment used as the key, not from the secret seed. Anyone could have predicted them.".into(),
        Slip::SeedsSwapped => "The server seed and the client seed are swapped.".into(),
        Slip::KeySpelling { meant } => format!("The seed is used as text, and these cards come from {}.", quoted(meant)),
        Slip::ClientSeedSpelling { meant, given } => format!(
            "These cards come from the client seed {}, not {}: a space or a look-alike character differs.",
            quoted(meant),
            quoted(given)
        ),
        Slip::InputSpelling { name } => format!("These cards come from the input {name} with other spaces or in another case."),
        Slip::NearbyNonce { meant, given } => {
            format!("These cards are in the shoe of nonce {meant}, not {given}. Casinos differ on whether they count from 0 or 1.")
        }
        Slip::NonceCandidates { searched, found, by_chance } => candidates(*searched, found, *by_chance),
        Slip::OtherPairsHash { .. } => "Once you change your seed, the casino shows the hash of the new seed and of the next one. Open the bet itself, and copy the server seed and its hash from there. If those two still do not match, the casino broke its promise.".into(),
        Slip::TotalStake => "Did you give all that you bet as the stake? The payout is right if so. Give the first bet alone, before any double or split.".into(),
        Slip::ProfitAsPayout => "Did you give your profit as the payout? It is right if so. Give all that came back, your stake included.".into(),
        Slip::CardOrder => "The same cards match in another order. Give each hand as it was dealt, and the dealer's up-card first.".into(),
    }
}

fn candidates(searched: usize, found: &[Nonce], by_chance: f64) -> String {
    const NAMED: usize = 8;
    let searched = format!("nonces 0 to {}", grouped(searched - 1));
    if found.is_empty() {
        return format!(
            "None of {searched} has these cards. Look the nonce up in the bet's details."
        );
    }
    let more = (found.len() > NAMED).then(|| format!(" and {} more", found.len() - NAMED));
    let more = more.unwrap_or_default();
    format!(
        "Of {searched}, these cards fit nonce {}{more}. The odds of such a match by chance are {}. Confirm it in the bet's details.",
        joined(found.iter().take(NAMED), ", "),
        odds(by_chance)
    )
}
