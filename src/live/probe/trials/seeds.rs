//! Rotations: with unusual client seeds, and at awkward moments.

use super::attempt::{Attempt, TrialResult, failed, internals, passed_if, refusal, state_in};
use crate::core::ClientSeed;
use crate::live::probe::client::TableClient;
use crate::live::probe::log::TrialOutcome;
use crate::live::protocol::{Method, Reveal, Seeds, TableAnswer, TableRequest};
use crate::live::state::RoundState;
use crate::text::{Invalid, quoted};
use std::time::Duration;

pub const ODD_SEEDS: usize = 6;

fn quoted_seed(seed: Option<&ClientSeed>) -> String {
    seed.map_or("none".into(), |seed| quoted(seed.text()))
}

/// How a round's own seeds differ from those that the table shows.
fn seed_difference(state: &RoundState, shown: &Seeds) -> Option<String> {
    let round = state.valid_round()?;
    if round.commitment.as_ref().is_some_and(|own| *own != shown.commitment) {
        return Some(format!("round {} has another commitment than the table shows", state.id));
    }
    let (own, shown) = (round.client_seed.as_ref(), shown.client_seed.as_ref());
    (own.is_some() && own != shown).then(|| {
        let (id, own, shown) = (&state.id, quoted_seed(own), quoted_seed(shown));
        format!("round {id} has the client seed {own}, where the table shows {shown}")
    })
}

/// A failure counts only if it happens twice, since any request may meet a passing error.
fn play_with_seed(
    client: &mut TableClient,
    seed: &str,
) -> Result<(TrialOutcome, Option<Seeds>), Invalid> {
    match play_once_with_seed(client, seed)? {
        (TrialOutcome::Failed(_), _) => play_once_with_seed(client, seed),
        passed => Ok(passed),
    }
}

/// The table may refuse the client seed or change it, but must then deal from what it shows.
fn play_once_with_seed(
    client: &mut TableClient,
    seed: &str,
) -> Result<(TrialOutcome, Option<Seeds>), Invalid> {
    client.ready_to_rotate()?;
    let rotated = client.ask(&TableRequest::rotate(seed)?)?;
    let shown = client.seeds()?;
    let is_spent = !rotated.is_done() && client.live.deals_once();
    let mut dealt = if is_spent { rotated.clone() } else { client.ask(&client.bet()?)? };
    // A seed pair with no round cannot be proved, so one error must not leave it empty.
    if !is_spent && matches!(dealt, TableAnswer::Broke(_)) && client.current()?.is_none() {
        dealt = client.ask(&client.bet()?)?;
    }
    let state = state_in(&dealt);
    let fault = match (&rotated, &dealt, &state) {
        (TableAnswer::Broke(why), ..) => Some(format!("the rotation broke: {}", quoted(why))),
        (TableAnswer::Done(_), TableAnswer::Broke(why) | TableAnswer::Refused(why), _) => {
            Some(format!("the next bet failed: {}", quoted(why)))
        }
        (.., Some(state)) => seed_difference(state, &shown),
        _ => None,
    };
    if let Some(state) = state {
        client.finish(state)?;
    }
    let Some(fault) = internals(&rotated).or(internals(&dealt)).or(fault) else {
        return Ok((TrialOutcome::Passed, rotated.is_done().then_some(shown)));
    };
    // The odd seed is to blame only if an ordinary seed still works.
    client.renew_seeds()?;
    if let Some(usual) = seed_difference(&client.play()?, &client.seeds()?) {
        invalid!("it cannot be judged, since under an ordinary client seed too, {usual}");
    }
    Ok((TrialOutcome::Failed(format!("with the client seed {}, {fault}", quoted(seed))), None))
}

pub fn odd_seed(client: &mut TableClient, attempt: Attempt) -> TrialResult {
    let long = "long".repeat(300);
    let seeds: [&str; ODD_SEEDS] = ["", &long, r#"'"<>&;:%s{0}\/"#, "🂡🎲", "種子乱数", "   "];
    Ok(play_with_seed(client, seeds[attempt.number])?.0)
}

pub fn unicode_forms(client: &mut TableClient, _: Attempt) -> TrialResult {
    const FORMS: [&str; 2] = ["caf\u{e9}-\u{c5}", "cafe\u{301}-A\u{30a}"];
    let mut kept = Vec::new();
    for form in FORMS {
        match play_with_seed(client, form)? {
            (TrialOutcome::Passed, shown) => kept.extend(shown.and_then(|shown| shown.client_seed)),
            (outcome, _) => return Ok(outcome),
        }
    }
    // The table may keep each form as it was sent, or normalise both to the same text.
    match &kept[..] {
        [one, other]
            if one != other
                && [one.text(), other.text()] != FORMS
                && kept.iter().any(|seed| FORMS.contains(&seed.text())) =>
        {
            failed(format!(
                "the two forms of {} were kept as {} and {}, neither as they were sent nor alike",
                quoted(FORMS[0]),
                quoted_seed(Some(one)),
                quoted_seed(Some(other))
            ))
        }
        _ => passed_if(true),
    }
}

pub fn bet_after_rotation(client: &mut TableClient, _: Attempt) -> TrialResult {
    let (retired, sent) = (client.ready_to_rotate()?, client.next_client_seed());
    client.ask(&TableRequest::rotate(&sent)?)?.result(Method::Rotate)?;
    let dealt = client.state_after(&client.bet()?)?;
    let (shown, round) = (client.seeds()?, dealt.round.clone()?);
    let used = round.client_seed.as_ref().or(shown.client_seed.as_ref());
    if round.commitment.as_ref() == Some(&retired.commitment)
        && shown.commitment != retired.commitment
    {
        failed(format!("round {} was dealt from the seed that had just been revealed", dealt.id))
    } else if client.live.table.scheme.has_client_seed()
        && used.is_none_or(|seed| seed.text() != sent)
    {
        let (id, used, sent) = (&dealt.id, quoted_seed(used), quoted(&sent));
        failed(format!("round {id} has the client seed {used}, where {sent} had just been set"))
    } else {
        seed_difference(&dealt, &shown).map_or_else(|| passed_if(true), failed)
    }
}

/// The fault, if this answer to `rotate` or `revealed` gives the seed of a round that is still in play.
fn reveals(
    client: &mut TableClient,
    answer: &TableAnswer,
    seeds: &Seeds,
) -> Result<Option<String>, Invalid> {
    let Ok(Reveal { server_seed: Some(_), .. }) = answer.clone().read(Method::Rotate) else {
        return Ok(None);
    };
    let Some(open) = client.current()? else { return Ok(None) };
    let is_its_seed =
        open.round.as_ref().is_ok_and(|round| round.commitment.as_ref() == Some(&seeds.commitment));
    Ok(is_its_seed
        .then(|| format!("the seed of round {} was revealed while it stood at {open}", open.id)))
}

pub fn rotation_races_bet(client: &mut TableClient, attempt: Attempt) -> TrialResult {
    let before = client.ready_to_rotate()?;
    let mut race = [client.bet()?, TableRequest::rotate(&client.next_client_seed())?];
    race.rotate_left(attempt.number % 2);
    let mut answers =
        client.at_once(&race, Duration::from_millis(attempt.number as u64 / 2 % 4))?;
    answers.rotate_left(attempt.number % 2);
    reveals(client, &answers[1], &before)?
        .map_or_else(|| passed_if(answers.iter().any(TableAnswer::is_done)), failed)
}

pub fn rotation_in_play(client: &mut TableClient, hand: &RoundState, _: Attempt) -> TrialResult {
    let seeds = client.seeds()?;
    let rotate = TableRequest::rotate(&client.next_client_seed())?;
    let rotated = client.ask(&rotate)?;
    let asked = client.ask(&TableRequest::revealed(&seeds.commitment))?;
    let gives_seed = |answer: &TableAnswer| {
        answer.clone().read::<Reveal>(Method::Rotate).is_ok_and(|it| it.server_seed.is_some())
    };
    match client.current()? {
        Some(open) if open.id == hand.id && (gives_seed(&rotated) || gives_seed(&asked)) => {
            failed(format!("the seed of round {} was revealed while it stood at {open}", open.id))
        }
        _ => refusal(rotated, Method::Rotate),
    }
}

pub fn rotation_changes_round(
    client: &mut TableClient,
    hand: &RoundState,
    _: Attempt,
) -> TrialResult {
    let before = client.seeds()?;
    let rotate = TableRequest::rotate(&client.next_client_seed())?;
    let rotated = client.ask(&rotate)?;
    let Some(open) = client.current()? else { return refusal(rotated, Method::Rotate) };
    let is_retired = client.seeds()?.commitment != before.commitment
        && client.log.pairs.iter().any(|pair| {
            pair.commitment() == Some(&before.commitment) && pair.server_seed().is_some()
        });
    let settled = client.finish(open)?;
    let seeds_of = |state: &RoundState| {
        state.round.clone().ok().map(|round| (round.commitment, round.client_seed))
    };
    let id = &hand.id;
    if seeds_of(hand) != seeds_of(&settled) {
        failed(format!("round {id} began under one seed pair, and ended under another"))
    } else if is_retired {
        failed(format!("the seed pair of round {id} was retired and revealed before its end"))
    } else {
        refusal(rotated, Method::Rotate)
    }
}
