//! From what a player types to the value of a flag. `None` skips the question.

use crate::cli::Files;
use crate::cli::flags::load_profile;
use crate::form;
use crate::game::{Bet, Game};
use crate::profile::Profile;
use crate::record::{DecimalMark, bet_named};
use crate::text::{joined, quoted, spaced};
use anyhow::{Context, Result, bail};

pub type PromptAnswer = Result<Option<String>>;

const NEEDED: &str =
    "This answer is needed. Type back for the previous question, or press Ctrl-C to stop.";

fn is_no(typed: &str) -> bool {
    ["", "no", "n", "none", "skip", "-"].contains(&typed.trim().to_lowercase().as_str())
}

/// Takes the answer as it is typed, if `check` accepts it.
pub fn optional<T, E: Into<anyhow::Error>>(
    check: impl Fn(&str) -> Result<T, E>,
) -> impl Fn(&str) -> PromptAnswer {
    move |typed| if is_no(typed) { Ok(None) } else { needed(&check)(typed) }
}

pub fn needed<T, E: Into<anyhow::Error>>(
    check: impl Fn(&str) -> Result<T, E>,
) -> impl Fn(&str) -> PromptAnswer {
    move |typed| {
        anyhow::ensure!(!typed.trim().is_empty(), NEEDED);
        check(typed).map(|_| Some(typed.into())).map_err(Into::into)
    }
}

pub fn casino(typed: &str, files: &mut Files) -> PromptAnswer {
    let typed = typed.trim();
    anyhow::ensure!(!typed.is_empty(), NEEDED);
    if Profile::of_casino(typed).is_none()
        && Profile::built_in(typed).is_err()
        && !std::path::Path::new(typed).is_file()
    {
        bail!(
            "{} is not one of these casinos, or a profile file. Type a name from the list. For another casino, `bjverify identify` finds how it deals.",
            quoted(typed)
        );
    }
    Ok(Some(load_profile(typed, files)?.argument().into()))
}

pub fn nonce(typed: &str, next: Option<u64>) -> PromptAnswer {
    if is_no(typed) {
        return Ok(next.filter(|_| typed.trim().is_empty()).map(|next| next.to_string()));
    }
    Ok(Some(form::nonce(typed)?.to_string()))
}

pub fn amount(typed: &str, mark: &mut DecimalMark) -> PromptAnswer {
    Ok(if is_no(typed) { None } else { Some(form::amount(typed, mark)?.to_string()) })
}

/// Takes `Banker 10`, `perfect pairs $0.10`, `10 on tie` and `21+3=1`.
pub fn bet(typed: &str, game: Game, mark: &mut DecimalMark) -> PromptAnswer {
    if is_no(typed) {
        return Ok(None);
    }
    let offered = || Bet::ALL.iter().copied().filter(|bet| bet.game() == game);
    let text = typed.trim().to_lowercase().replace(['_', '='], " ");
    if let Some((name, stake)) = text.split_once(' ')
        && let Some(bet) = bet_named(name).filter(|bet| bet.game() == game)
        && let Ok(stake) = form::amount(stake, mark)
    {
        return Ok(Some(format!("{bet}={stake}")));
    }
    let split = |bet: Bet| {
        let name = spaced(bet);
        let on_it = text.strip_suffix(&name).map(|rest| rest.trim_end().trim_end_matches(" on"));
        Some((bet, text.strip_prefix(&name).or(on_it)?.trim()))
    };
    let names = joined(offered().map(spaced), ", ");
    // "player pair 5" starts with "player" too.
    let (bet, stake) =
        offered().filter_map(split).min_by_key(|(_, rest)| rest.len()).with_context(|| {
            format!(
                "{} is not a bet in this game. Type one of these, and the amount: {names}.",
                quoted(typed)
            )
        })?;
    anyhow::ensure!(!stake.is_empty(), "Add how much you bet, as in {} 10.", typed.trim());
    Ok(Some(format!("{bet}={}", form::amount(stake, mark)?)))
}
