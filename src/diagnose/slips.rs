//! The usual causes of a mismatch, each tried on the first round that fails.

use super::assumptions::{alternatives, apply};
use super::case::{Case, command};
use super::lookalikes::{lookalikes, respellings};
use super::misreadings;
use crate::core::{Card, Commitment, Encoding, Nonce, Seen, ServerSeed};
use crate::fast::Shuffler;
use crate::record::Round;
use crate::table::{Given, Table};
use crate::text::{grouped, joined, odds, quoted};
use crate::verdict::Verdict;
use crate::verify::{Check, Finding, Hint, Options, Outcome, replay};

/// A hint is only given if its search was less likely than this to succeed by chance.
const BY_CHANCE: f64 = 0.02;
const NEARBY: Nonce = 200;
const WITHOUT_NONCE: Nonce = 5000;

pub fn hints<W>(outcome: &Outcome<W>, options: &Options) -> Vec<Hint> {
    let first_few = || {
        outcome
            .tally
            .findings()
            .take(8)
            .filter_map(|finding| Some((finding, &outcome.epochs[finding.epoch_index?])))
    };
    let stops_short = |finding: &Finding| {
        finding.fault.check == Check::Play
            && finding.record.as_ref().is_some_and(|round| round.actions.is_some())
    };
    let mut hints = Vec::from_iter(unused_seed_hint(outcome));
    if let Some((_, epoch)) = first_few().find(|(finding, _)| {
        (finding.fault.check, finding.fault.verdict) == (Check::Commitment, Verdict::Fail)
    }) {
        let header = &epoch.epoch.header;
        if let Some((seed, commitment)) =
            header.server_seed.as_ref().zip(header.commitment.as_ref())
        {
            hints.extend(commitment_hints(&epoch.table, seed, commitment));
        }
    }
    // With the wrong value for a seed, nothing that the cards suggest can be trusted.
    if hints
        .iter()
        .any(|hint| ["commitment-as-seed", "seed-and-commitment-swapped"].contains(&hint.id))
    {
        return hints;
    }
    let is_about_round = |finding: &Finding| {
        finding.record.as_ref().is_some_and(|round| {
            finding.fault.verdict == Verdict::Fail || stops_short(finding) || round.nonce.is_none()
        })
    };
    if let Some((finding, epoch)) = first_few().find(|(finding, _)| is_about_round(finding)) {
        let case =
            Case::new(epoch, finding.record.as_deref().expect("it is about a round"), options);
        if case.round.nonce.is_none() {
            hints.extend(candidate_nonces(&case, &epoch.table));
        } else if finding.fault.check == Check::Cards && !case.cards_match() {
            hints.extend(seed_hints(&case, &epoch.table));
        }
        if (finding.fault.verdict == Verdict::Fail || stops_short(finding)) && !case.holds() {
            hints.extend(setting_hints(
                &case,
                &epoch.table,
                finding,
                outcome.tally.counts.rounds == 1,
            ));
        }
        let nothing_matches =
            outcome.tally.checked(Check::Cards) == outcome.tally.result(Check::Cards, "").failed;
        if hints.is_empty() && nothing_matches && finding.fault.check == Check::Cards {
            hints.extend(other_scheme(&case, finding));
        }
    }
    hints
}

/// Why a seed from a flag fits none of the commitments that still lack one.
fn unused_seed_hint<W>(outcome: &Outcome<W>) -> Option<Hint> {
    let sealed =
        outcome.epochs.iter().filter(|epoch| epoch.epoch.header.server_seed.is_none()).take(200);
    sealed.filter_map(|epoch| Some((epoch, epoch.commitment.as_ref()?))).find_map(
        |(epoch, commitment)| {
            epoch
                .history
                .supplied
                .unused()
                .take(8)
                .find_map(|seed| commitment_hints(&epoch.table, seed, commitment))
        },
    )
}

/// Where hardly a card is right, the profile is likelier to be wrong than the casino.
fn other_scheme(case: &Case, finding: &Finding) -> Option<Hint> {
    let is_right = |(seen, card): &&(Option<Seen>, Card)| seen.is_some_and(|seen| seen.fits(*card));
    let message = "Hardly a card matches. That usually means a wrong seed, nonce or --profile, so check those first; `identify` searches other schemes.";
    (2 * finding.draws.iter().filter(is_right).count() < finding.draws.len()).then(|| Hint {
        id: "identify",
        message: message.into(),
        command: Some(case.identify_command()),
    })
}

/// Why a seed might not hash to its commitment.
pub fn commitment_hints(table: &Table, seed: &ServerSeed, commitment: &Commitment) -> Option<Hint> {
    let hint = |id, message: &str, seed: &str, commitment: &str, rule: Option<Encoding>| {
        let mut words = vec![
            "commit",
            "--profile",
            table.profile.argument(),
            "--server-seed",
            seed,
            "--commitment",
            commitment,
        ];
        let rule = rule.map(|encoding| format!("committed={encoding}"));
        words.extend(rule.iter().flat_map(|rule| ["--rule", rule]));
        Some(Hint { id, message: message.into(), command: Some(command(words)) })
    };
    let (text, digits, as_commitment) =
        (seed.text(), commitment.to_string(), seed.text().parse::<Commitment>().ok());
    let opens = |text: &str, commitment: &Commitment| {
        text.parse::<ServerSeed>().ok().and_then(|seed| seed.opens(commitment))
    };
    if as_commitment.as_ref() == Some(commitment) {
        let message = "The commitment was pasted as the server seed. Rotate the seed at the casino, which then reveals it, and use that.";
        return hint("commitment-as-seed", message, "REVEALED_SEED", &digits, None);
    } else if as_commitment.is_some_and(|swapped| opens(&digits, &swapped).is_some()) {
        return hint(
            "seed-and-commitment-swapped",
            "The server seed and the commitment are swapped.",
            &digits,
            text,
            None,
        );
    }
    let hashes_to_it = |text: &String| table.scheme.hash.of(text.as_bytes()) == *commitment;
    if let Some(respelt) = respellings(text)
        .into_iter()
        .find(hashes_to_it)
        .filter(|_| table.scheme.committed == Encoding::Text)
    {
        let message = format!(
            "The seed is hashed as text, so its spelling matters, and the commitment is that of {}.",
            quoted(&respelt)
        );
        return hint("seed-spelling", &message, &respelt, &digits, None);
    } else if let Some(encoding) = seed.opens(commitment) {
        let names = |encoding| if encoding == Encoding::Text { "text" } else { "decoded bytes" };
        let message = format!(
            "The commitment is the hash of the seed's {}, where this profile hashes its {}. Is it the right --profile?",
            names(encoding),
            names(table.scheme.committed)
        );
        return hint("commitment-encoding", &message, text, &digits, Some(encoding));
    }
    ["\n", "\r\n"].iter().map(|end| format!("{text}{end}")).find(hashes_to_it)?;
    let message = "The commitment is the hash of the seed's text with a newline after it, as `echo` gives. Use the one that the casino showed before play.";
    hint("commitment-newline", message, text, "SHOWN_COMMITMENT", None)
}

fn seed_hints(case: &Case, table: &Table) -> Option<Hint> {
    let hint = |id, message: String, case: &Case| {
        let unburnt = Case { given: case.given.clone().with("burn", "0"), ..case.clone() };
        let (more, case) = if !case.holds() && unburnt.holds() {
            (" They start at place 0, with no burn.", &unburnt)
        } else {
            ("", case)
        };
        Some(Hint { id, message: message + more, command: Some(case.command()) })
    };
    let (server, client) = case.server.as_ref().zip(case.client.as_ref())?;
    let places = table.shoe_end().unwrap_or(1) as f64;
    if case.chance() * places > BY_CHANCE {
        return None;
    }
    let swapped = Case {
        server: client.text().parse().ok(),
        client: server.text().parse().ok(),
        ..case.clone()
    };
    if swapped.cards_match() {
        return hint(
            "seeds-swapped",
            "The server seed and the client seed are swapped.".into(),
            &swapped,
        );
    }
    for key in Encoding::WORDS.iter().filter(|_| case.commitment.is_some()) {
        let given = case.given.clone().with("key", key).with("seed_bytes", "0");
        let public = Case {
            given,
            server: joined(&case.commitment, "").parse().ok(),
            commitment: None,
            ..case.clone()
        };
        if public.server != case.server && public.cards_match() {
            let message = "These cards come from the public commitment used as the key, not from the secret seed. Anyone could have predicted them.";
            return hint("commitment-as-key", message.into(), &public);
        }
    }
    let tries = (BY_CHANCE / (case.chance() * places)) as usize;
    for text in lookalikes(client.text()).take(tries) {
        let other = Case { client: text.parse().ok(), ..case.clone() };
        if other.cards_match() {
            let message = format!(
                "These cards come from the client seed {}, not {}: a space or a look-alike character differs.",
                quoted(&text),
                quoted(client.text())
            );
            return hint("client-seed-spelling", message, &other);
        }
    }
    for text in
        respellings(server.text()).into_iter().filter(|_| table.scheme.key == Encoding::Text)
    {
        let other = Case { server: text.parse().ok(), ..case.clone() };
        if other.cards_match() {
            return hint(
                "seed-spelling",
                format!("The seed is used as text, and these cards come from {}.", quoted(&text)),
                &other,
            );
        }
    }
    let nonce = case.round.nonce?;
    let nearby = (1..=NEARBY.min(tries as Nonce / 2).max(1))
        .flat_map(|step| [nonce.checked_add(step), nonce.checked_sub(step)]);
    let found = *matching_nonces(case, table, &nearby.flatten().collect::<Vec<_>>()).first()?;
    hint(
        "nearby-nonce",
        format!(
            "These cards are in the shoe of nonce {found}, not {nonce}. Casinos differ on whether they count from 0 or 1."
        ),
        &with_nonce(case, found),
    )
}

fn with_nonce(case: &Case, nonce: Nonce) -> Case {
    Case { round: Round { nonce: Some(nonce), ..case.round.clone() }, ..case.clone() }
}

fn matching_nonces(case: &Case, table: &Table, nonces: &[Nonce]) -> Vec<Nonce> {
    let Some(Ok(seeds)) = case
        .server
        .as_ref()
        .zip(case.client.as_ref())
        .map(|(server, client)| table.seed_pair(server, client))
    else {
        return Vec::new();
    };
    let (own, mut found) = (replay(table, &case.round, None), Vec::new());
    let depth = table.shoe_end().unwrap_or(table.burn.longest()) + own.drawn.len();
    Shuffler::new(&table.scheme, &seeds).each(nonces.iter().copied(), depth, |shoe, nonce| {
        let mut starts =
            table.shoe_end().map_or(table.burn.end(shoe)..table.burn.end(shoe) + 1, |end| 0..end);
        found.extend(starts.any(|start| own.lies_at(shoe, start, usize::MAX)).then_some(nonce));
        std::ops::ControlFlow::Continue(())
    });
    found
}

fn candidate_nonces(case: &Case, table: &Table) -> Option<Hint> {
    case.server.as_ref()?;
    let nonces: Vec<Nonce> =
        (0..WITHOUT_NONCE).filter(|&nonce| table.within_limit(nonce)).collect();
    let (found, searched) = (
        matching_nonces(case, table, &nonces),
        format!("nonces 0 to {}", grouped(nonces.len() - 1)),
    );
    let by_chance =
        -(-case.chance() * (nonces.len() * table.shoe_end().unwrap_or(1)) as f64).exp_m1();
    let message = match found.len() {
        0 => format!("None of {searched} has these cards. Look the nonce up in the bet's details."),
        count => format!(
            "Of {searched}, these cards fit nonce {}{}. The odds of such a match by chance are {}. Confirm it in the bet's details.",
            joined(found.iter().take(8), ", "),
            if count > 8 { format!(" and {} more", count - 8) } else { String::new() },
            odds(by_chance)
        ),
    };
    Some(Hint {
        id: "nonce-candidates",
        message,
        command: found.first().map(|&nonce| with_nonce(case, nonce).command()),
    })
}

/// Single changes under which the round holds, whatever the origin of the setting.
fn setting_hints(case: &Case, table: &Table, finding: &Finding, is_lone: bool) -> Vec<Hint> {
    let mut hints = Vec::new();
    if finding.fault.check == Check::Cards
        && case.chance() * table.shoe_end().unwrap_or(1) as f64 * 16.0 > BY_CHANCE
    {
        return hints;
    }
    hints.extend(misreadings::hint(case, finding.fault.check, is_lone));
    for (change, origin) in alternatives(table, finding) {
        let mut given = apply(&case.given, [&change]);
        if change.0 == "profile" {
            given.settings.clear();
        }
        let other = Case { given, ..case.clone() };
        if hints.len() < 3 && other.holds() {
            let (flag, in_force) = (
                Given::flag(&change.0, &change.1).join(" "),
                table.get(&change.0).unwrap_or(table.profile.name.clone()),
            );
            let but = if origin == crate::profile::Origin::Assumed {
                "that does not explain all of the input".into()
            } else {
                format!("{}={in_force} is {origin}", change.0)
            };
            let id = ["profile", "decks", "deal", "rounding"]
                .into_iter()
                .find(|&id| id == change.0)
                .unwrap_or("table-rule");
            hints.push(Hint {
                id,
                message: format!("The first failing round holds with {flag}, but {but}."),
                command: Some(other.command()),
            });
        }
    }
    hints
}
