//! Writes the scheme and the rules that were found as a profile file, each marked as seen or assumed.

use super::observation::Score;
use super::{Candidate, FoundRule, ObservedRound, ObservedRounds};
use crate::core::{Encoding, HashStep, Scheme};
use crate::game::Bet;
use crate::profile::{Cut, Key, Origin, Scope, Setting, Settings};
use crate::record::typed;
use crate::text::{counted, joined};
use serde_json::Value;
use std::collections::BTreeSet;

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

/// The settings that deal the cards, with the commitment and the placement that the rounds show.
pub fn scheme_of(observed: &ObservedRounds, fit: &Candidate) -> Settings {
    let mut settings = fit.table.settings.clone();
    match committed_scheme(observed, &settings.scheme) {
        Some(scheme) => settings.scheme = scheme,
        None if fit.is_built_in => {}
        None => settings.scheme.committed = settings.scheme.key,
    }
    match observed.lowest_nonce {
        Some(0) => settings.first_nonce = 0,
        Some(1) if observed.rounds().len() > 1 => settings.first_nonce = 1,
        _ => {}
    }
    if !fit.is_built_in {
        guess_cut_card(observed, &mut settings);
    }
    settings
}

fn committed_scheme(observed: &ObservedRounds, scheme: &Scheme) -> Option<Scheme> {
    observed.rounds().iter().find_map(|round| round.committed_under(scheme))
}

/// The built-in profile to extend. A file inherits all of its bets, so it is extended only if the
/// table has them too, or if the scheme is too intricate to spell out.
fn base_of<'a>(fit: &'a Candidate, rules: &[FoundRule]) -> Option<&'a Settings> {
    let base = fit.table.profile.settings(Some(fit.table.game)).ok().filter(|_| fit.is_built_in)?;
    let is_at_table =
        |bet| rules.is_empty() || rules.iter().any(|rule| rule.key.bet() == Some(bet));
    let is_intricate = base.all().any(|it| it.key.is_rare() && it.key.scope() == Scope::Protocol);
    (is_intricate || base.pays.bets().all(is_at_table)).then_some(base)
}

/// `rules` is empty if no history showed them.
pub fn write(
    observed: &ObservedRounds,
    fit: &Candidate,
    score: &Score,
    settings: &Settings,
    rules: &[FoundRule],
) -> String {
    let (game, base) = (settings.game, base_of(fit, rules));
    let mut assumed = open_keys(observed, fit, score);
    if committed_scheme(observed, &settings.scheme).is_none() {
        assumed.extend([Key::Committed, Key::Commitment]);
    }
    // A casino that deals as a built-in one does is still another casino, so it does not get that name.
    let mut lines = vec!["name = \"custom\"".to_string()];
    lines.extend(
        observed.given.casino.as_deref().map(|casino| format!("casino = {}", Value::from(casino))),
    );
    if base.is_some() {
        lines.push(format!("extends = \"{}\"", name(fit)));
    }
    if base.is_some() && fit.table.profile.games.len() > 1 {
        lines.push(format!("game = \"{game}\""));
    }
    let of = match score.rounds {
        1 if settings.scheme.has_nonce() => format!("nonce {}", fit.nonce),
        rounds => counted(rounds, "round"),
    };
    lines.push(format!(
        "evidence = \"Found by bjverify identify from {} cards of {of}\"",
        score.cards
    ));

    // The base may have another game, with a scheme of its own.
    lines.push(format!("\n[{}]", if base.is_some() { game.word() } else { "scheme" }));
    let is_of_scheme = |setting: &Setting| match (setting.key, base) {
        (key, _) if rules.iter().any(|rule| rule.key == key) => false,
        (Key::Decks, Some(_)) if setting.origin == Origin::Assumed => true,
        (key, Some(base)) => base.get(key).as_ref() != Some(&setting.value),
        (Key::SeedBytes | Key::ClientSeeds | Key::ShoeLimit | Key::CutBoundary, None) => false,
        (Key::Cut, None) => settings.cut != Cut::None,
        (key, None) => matches!(key.scope(), Scope::Protocol | Scope::Cards),
    };
    for Setting { key, value, .. } in settings.all().filter(is_of_scheme) {
        let mark = if assumed.contains(&key) { "assumed" } else { "seen" };
        lines.push(format!("{}  # {mark}", spell(key, &value)));
    }
    if base.is_none() && observed.game().is_some() {
        lines.push(format!("\n[{game}]"));
    }
    lines.extend(rules.iter().map(spell_rule));

    // What the base states is true of another casino, so it is assumed unless it was seen here.
    let inherited = base.into_iter().flat_map(Settings::all).map(|setting| setting.key);
    let inherited = inherited.filter(|key| matches!(key.scope(), Scope::Play | Scope::Money));
    let mut unseen: BTreeSet<Key> = inherited.chain(rules.iter().map(|rule| rule.key)).collect();
    unseen.retain(|key| rules.iter().all(|rule| rule.key != *key || rule.seen_in == 0));
    let quoted = assumed.iter().chain(&unseen).map(|key| format!("\"{key}\""));
    lines.push(
        "# The rounds do not show these settings. Remove each one that the casino confirms:".into(),
    );
    lines.push(format!("assumed = [{}]", joined(quoted, ", ")));
    lines.join("\n") + "\n"
}

fn spell(key: Key, value: &str) -> String {
    match key {
        _ if key.has_parts() => format!("{key} = {value}"),
        // In TOML, a bet of several prices is a table, and `21+3` needs quotes.
        Key::Price(Bet::TwentyOnePlusThree, won) => {
            format!("pays.\"21+3\".{won} = {}", typed(value))
        }
        Key::Price(bet, won) if bet.categories().len() > 1 => {
            format!("pays.{bet}.{won} = {}", typed(value))
        }
        _ => format!("{key} = {}", typed(value)),
    }
}

fn spell_rule(rule: &FoundRule) -> String {
    let mark = match rule.seen_in {
        0 => "assumed".into(),
        rounds => format!("seen in {}", counted(rounds, "round")),
    };
    let warning = if rule.unusual { "; no real table is known to use this" } else { "" };
    format!("{}  # {mark}{warning}", spell(rule.key, &rule.value))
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
        _ => fit.table.cut != Cut::None || observed.last_start > 0,
    };
    let open = MAY_BE_OPEN.into_iter().filter(is_open);
    open.chain(UNTESTED.into_iter().filter(is_untested)).collect()
}

/// The earliest cut card that lets every recorded round start.
fn guess_cut_card(observed: &ObservedRounds, settings: &mut Settings) {
    if observed.last_start > 0 && settings.scheme.decks.count().is_some() {
        let before_cut = settings.burn.longest() + observed.last_start;
        let share = (100 * before_cut).div_ceil(settings.scheme.size());
        settings.cut = Cut::Percent(share.clamp(10, 99) as u8);
    }
}
