//! Writes the scheme that was found as a profile file. Untested settings are marked as assumed.

use super::observation::Score;
use super::{Candidate, ObservedRound, ObservedRounds};
use crate::core::{Encoding, HashStep, Scheme};
use crate::profile::{Cut, Key, Origin, Scope, Setting, Settings};
use crate::record::typed;
use crate::text::{counted, joined};
use serde_json::Value;

/// The start of the line that marks a profile as one that `identify` wrote.
pub const FOUND_BY_IDENTIFY: &str = "evidence = \"Found by bjverify identify";

/// Commitments that are more than the hash of the seed alone.
const COMMITTED_TEXTS: [&str; 4] =
    ["{server}{client}", "{server}:{client}", "{client}{server}", "{client}:{server}"];

/// Cards say nothing about these.
const UNTESTED: [Key; 5] =
    [Key::FirstNonce, Key::SharedNonces, Key::ShoeLimit, Key::Cut, Key::CutBoundary];
/// Another value of these may well give the same cards.
const MAY_BE_OPEN: [Key; 3] = [Key::Reduce, Key::WordBits, Key::Deal];

pub fn name(fit: &Candidate) -> &str {
    if fit.is_built_in { &fit.table.profile.name } else { "custom" }
}

impl ObservedRound {
    /// The scheme with the form of commitment that this seed has, if one is found.
    pub fn committed_under(&self, scheme: &Scheme) -> Option<Scheme> {
        let commitment = self.commitment.as_ref()?;
        let hash = commitment.hash();
        let own_form = |text: &str| {
            let step = HashStep { hash, key: None, text: text.parse().ok()? };
            Some(Scheme { commitment: Some(step), ..scheme.clone() })
        };
        let usual = Encoding::ALL.iter().map(|&committed| Scheme { committed, ..scheme.clone() });
        let others = ["{server}", "{server:hex}"].into_iter().chain(COMMITTED_TEXTS);
        let opens =
            |form: &Scheme| form.commit(&self.server, &self.public).as_ref() == Ok(commitment);
        usual.chain(others.filter_map(own_form)).find(opens)
    }
}

pub fn write(observed: &ObservedRounds, fit: &Candidate, score: &Score) -> String {
    let (mut settings, mut assumed) = (fit.table.settings.clone(), open_keys(observed, fit, score));
    match observed.rounds().iter().find_map(|round| round.committed_under(&settings.scheme)) {
        Some(scheme) => settings.scheme = scheme,
        None if fit.is_built_in => assumed.extend([Key::Committed, Key::Commitment]),
        None => {
            settings.scheme.committed = settings.scheme.key;
            assumed.extend([Key::Committed, Key::Commitment]);
        }
    }
    if !fit.is_built_in {
        guess_placement(observed, &mut settings);
    }
    let (name, game) = (name(fit), settings.game);
    let base = fit.table.profile.settings(Some(game)).ok().filter(|_| fit.is_built_in);

    // A casino that deals as a built-in one does is still another casino, so it does not get that name.
    let mut lines = vec!["name = \"custom\"".to_string()];
    lines.extend(
        observed.given.casino.as_deref().map(|casino| format!("casino = {}", Value::from(casino))),
    );
    if base.is_some() {
        lines.push(format!("extends = \"{name}\""));
    }
    let first_game = fit.table.profile.games[0].game;
    if base.is_some() && (game != first_game || fit.table.profile.games.len() > 1) {
        lines.push(format!("game = \"{game}\""));
    }
    let of = match score.rounds {
        1 if settings.scheme.has_nonce() => format!("nonce {}", fit.nonce),
        rounds => counted(rounds, "round"),
    };
    lines.push(format!("{FOUND_BY_IDENTIFY} from {} cards of {of}\"", score.cards));

    // The base may have another game, with a scheme of its own.
    lines.push(format!("\n[{}]", if base.is_some() { game.word() } else { "scheme" }));
    let is_found = |setting: &Setting| match (setting.key, base) {
        (Key::Decks, Some(_)) if setting.origin == Origin::Assumed => true,
        (key, Some(base)) => base.get(key).as_ref() != Some(&setting.value),
        (Key::SeedBytes | Key::ClientSeeds | Key::ShoeLimit | Key::CutBoundary, None) => false,
        (Key::Cut, None) => settings.cut != Cut::None,
        (key, None) => matches!(key.scope(), Scope::Protocol | Scope::Cards),
    };
    lines.extend(settings.all().filter(is_found).map(|setting| spell(&setting)));

    let mut assumed: Vec<String> = assumed.iter().map(Key::to_string).collect();
    if base.is_some() {
        let rules = Key::FIXED.iter().filter(|it| matches!(it.scope(), Scope::Play | Scope::Money));
        let usual_rules = rules.filter(|&&key| settings.applies(key) && !key.is_rare());
        assumed.extend(usual_rules.map(Key::to_string));
        assumed.push("pays".into());
    }
    lines.push("# These cards cannot settle these:".into());
    let quoted = assumed.iter().map(|key| format!("\"{key}\""));
    lines.push(format!("assumed = [{}]", joined(quoted, ", ")));
    if let (Some(game), None) = (observed.game(), base) {
        lines.push(format!("\n[{game}]"));
    }
    lines.join("\n") + "\n"
}

fn spell(Setting { key, value, .. }: &Setting) -> String {
    if key.has_parts() { format!("{key} = {value}") } else { format!("{key} = {}", typed(value)) }
}

/// The settings of the shoe that the rounds do not test, or that fit with another value too.
fn open_keys(observed: &ObservedRounds, fit: &Candidate, score: &Score) -> Vec<Key> {
    let fits_too = |key: Key, value: &str| {
        let mut table = fit.table.clone();
        let is_changed = table.get(key).as_deref() != Some(value)
            && table.settings.set(key, value, Origin::Assumed).is_ok()
            && table.check().is_ok();
        let other = Candidate { table, ..*fit };
        is_changed && observed.score(&other).is_some_and(|other| other.rounds >= score.rounds)
    };
    let is_open = |key: &Key| key.real_values(&fit.table).iter().any(|value| fits_too(*key, value));
    let is_untested = |key: &Key| match key {
        Key::FirstNonce | Key::SharedNonces => true,
        Key::ShoeLimit => fit.table.shoe_limit > 0,
        _ => fit.table.cut != Cut::None || observed.lead().last_start > 0,
    };
    let open = MAY_BE_OPEN.into_iter().filter(is_open);
    open.chain(UNTESTED.into_iter().filter(is_untested)).collect()
}

/// The first nonce and the cut card, as far as a history hints at them.
fn guess_placement(observed: &ObservedRounds, settings: &mut Settings) {
    let lowest = observed.rounds().iter().filter_map(|observed| observed.round.nonce).min();
    if lowest == Some(1) && observed.rounds().len() > 1 {
        settings.first_nonce = 1;
    }
    let last_start =
        observed.rounds().iter().map(|observed| observed.last_start).max().unwrap_or_default();
    if last_start > 0 && settings.scheme.decks.count().is_some() {
        let before_cut = settings.burn.longest() + last_start;
        let share = (100 * before_cut).div_ceil(settings.scheme.size());
        settings.cut = Cut::Percent(share.clamp(10, 99) as u8);
    }
}
