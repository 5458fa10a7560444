//! The likely causes of a mismatch.

use super::settings::{clause, clauses};
use crate::core::{Encoding, Nonce};
use crate::diagnose::{Hint, Retry, RoundsChanged, Slip};
use crate::fix::{Fix, UserOption};
use crate::profile::{Key, Origin};
use crate::report::HintRow;
use crate::settings::{Choice, SettingChange};
use crate::text::{counted, grouped, joined, odds, quoted};

impl From<&Hint> for HintRow {
    fn from(hint: &Hint) -> Self {
        let burn = if hint.skips_burn {
            " They start at the top of the shoe, with no card burnt."
        } else {
            ""
        };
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
        (Slip::SeedOfOtherEpoch { .. } | Slip::CommitmentAsSeed, _) => {
            vec![UserOption::ServerSeed.into()]
        }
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
        Slip::SeveralAccounts => "several-accounts",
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
        Slip::RowEnteredTwice => "row-entered-twice",
    }
}

pub fn encoded(encoding: Encoding) -> &'static str {
    match encoding {
        Encoding::Text => "text",
        Encoding::Hex => "decoded bytes",
    }
}

/// A sentence for a failure's opening paragraph. `None` for a hint that names no cause.
pub fn likely_cause(slip: &Slip) -> Option<String> {
    let cause: String = match slip {
        Slip::AssumedSettings(_) | Slip::NonceCandidates { .. } => return None,
        // Such a seed was corrected before the cards were checked, so it explains no failure.
        Slip::SeedAndCommitmentSwapped | Slip::CommittedSpelling { .. } => return None,
        _ if slip.breaks_published_rule() => return None,
        Slip::Setting { change, .. } => return Some(format!("That would be right only if {}.", clause(change))),
        Slip::OtherScheme => "a wrong seed, nonce or casino was given, since hardly any card matches".into(),
        Slip::CommitmentAsSeed => "the hashed server seed was given as the server seed. The real one is revealed when you change your seed".into(),
        Slip::SeedMayBeHashed => "the hashed server seed was given as the server seed, or the nonce or the casino is wrong".into(),
        Slip::KeySpelling { .. } => "the server seed was copied with a stray space or a wrong capital letter".into(),
        Slip::CommitmentEncoding { .. } => "the wrong casino was chosen, since this one hashes its seed in another way".into(),
        Slip::SeedOfOtherEpoch { .. } => "the server seeds are listed beside the wrong hashes".into(),
        Slip::SeveralAccounts => "these are the bets of several players, and no record names its account".into(),
        Slip::CommitmentNewline => "the hash was made with a line break after the seed".into(),
        Slip::CommitmentAsKey => "the casino dealt from the hashed server seed, which is public".into(),
        Slip::SeedsSwapped => "the server seed and the client seed are swapped".into(),
        Slip::ClientSeedSpelling { meant, .. } => format!("the client seed was copied wrongly, since the cards match {}", quoted(meant)),
        Slip::InputSpelling { name } => format!("the value {name} was copied with a stray space or a wrong capital letter"),
        Slip::NearbyNonce { meant, given } => format!("the nonce is {meant}, not {given}"),
        Slip::OtherPairsHash { cards_match: true } => "you copied the hash of your new or next seed, since the cards do match this server seed".into(),
        Slip::OtherPairsHash { cards_match: false } => "the server seed and its hash are from different seed pairs, or one was copied wrongly".into(),
        Slip::TotalStake => "the bet that was given includes a double or a split".into(),
        Slip::ProfitAsPayout => "the payout that was given is only the profit, without the bet".into(),
        Slip::RowEnteredTwice => "a row was entered twice".into(),
        Slip::CardOrder => "the cards are written in another order".into(),
    };
    Some(format!("The likely cause: {cause}."))
}

fn message(slip: &Slip) -> String {
    match slip {
        Slip::AssumedSettings(changes) => format!("Everything matches if {}. If that is how your table works, say so.", clauses(changes)),
        Slip::Setting { change, origin: Origin::Assumed, .. } => {
            format!("The first wrong hand is right if {}, but that does not explain all the others.", clause(change))
        }
        Slip::SeveralAccounts => "The seeds form more than one chain. If these are the bets of several players, give each record its player's name or id in the field or column \"account\". Each account's chain is then checked on its own.".into(),
        Slip::Setting { change, in_force, origin, in_history } => {
            let who = match origin {
                Origin::Given => "you said",
                Origin::Declared => "the file says",
                _ => "the casino's rules say",
            };
            let in_force = clause(&SettingChange { value: in_force.clone(), ..change.clone() });
            let effect = match *in_history {
                Some(RoundsChanged { fixed, broken: 0 }) => format!(" That rule would put {} right, and make none wrong.", counted(fixed, "hand")),
                Some(RoundsChanged { fixed, broken }) => format!(" That rule would put {} right, but make {} wrong.", counted(fixed, "hand"), counted(broken, "other hand")),
                None => String::new(),
            };
            format!("This hand would fit a table where {}, but {who} that {in_force}.{effect} If you saw the other rule at your table, check again with it.", clause(change))
        }
        Slip::OtherScheme => "Hardly any card matches. That usually means a wrong seed, nonce or casino, so check those first. If they are right, search for how this casino deals.".into(),
        Slip::CommitmentAsSeed => "You gave the hashed server seed as the server seed. Change (rotate) your seed at the casino. That reveals the old server seed, which is the one to give.".into(),
        Slip::SeedMayBeHashed => "Is this the hashed server seed? It looks like a server seed, and is all that a casino shows while a seed is in use. If so, change (rotate) your seed first. Then give the revealed seed as the server seed, and this one as its hash.".into(),
        Slip::SeedAndCommitmentSwapped => "The server seed and the hashed server seed are swapped.".into(),
        Slip::CommittedSpelling { meant } => format!("Spaces and capital letters matter in a server seed. The hash belongs to {}.", quoted(meant)),
        Slip::CommitmentEncoding { found, due } => format!(
            "The hash was made from the seed's {}, but the casino that you chose hashes its {}. Check that you chose the right casino.",
            encoded(*found),
            encoded(*due)
        ),
        Slip::SeedOfOtherEpoch { listed_in, opens } => format!(
            "The server seed listed for seed pair {listed_in} matches the hash of pair {opens}. A casino reveals a seed as the next one starts, so each may be listed one entry late. Move each seed beside its own hash, or take the seeds out of the file and give them separately."
        ),
        Slip::CommitmentNewline => "This hash was made from the seed with a line break after it, as `echo` adds. Use the hash that the casino showed before you played.".into(),
        Slip::CommitmentAsKey => "These cards come from the hashed server seed, which is public, and not from the secret seed. Anyone could have predicted them.".into(),
        Slip::SeedsSwapped => "The server seed and the client seed are swapped.".into(),
        Slip::KeySpelling { meant } => format!("Spaces and capital letters matter in a server seed. These cards come from {}.", quoted(meant)),
        Slip::ClientSeedSpelling { meant, given } => format!(
            "These cards come from the client seed {}, not {}: a space, a capital letter or a look-alike character differs.",
            quoted(meant),
            quoted(given)
        ),
        Slip::InputSpelling { name } => format!("These cards come from the value {name} with other spaces or capital letters."),
        Slip::NearbyNonce { meant, given } => {
            format!("These cards belong to nonce {meant}, not {given}. Look the nonce up in the bet's details. If it really is {given}, the casino dealt the wrong cards.")
}
        Slip::NonceCandidates { searched, found, by_chance } => candidates(*searched, found, *by_chance),
        Slip::OtherPairsHash { .. } => "Once you change your seed, the casino shows the hash of the new seed and of the next one. Open the bet itself, and copy the server seed and its hash from there. If those two still do not match, the casino broke its promise.".into(),
        Slip::TotalStake => "Did you give your total bet? The payout is right if so. Give only the first bet, before any double or split.".into(),
        Slip::ProfitAsPayout => "Did you give your profit as the payout? It is right if so. Give all that came back, your bet included.".into(),
        Slip::RowEnteredTwice => "Two equal rows were read as the hands of a split, but the cards match as one hand. If you did not split, delete the second row.".into(),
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
