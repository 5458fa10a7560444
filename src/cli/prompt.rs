//! Asks a player for a round's values one by one, and says where a casino shows each.

use super::commands::command_line;
use super::flags::{TableFlags, list, whole};
use super::output::to_stderr;
use super::{Cli, Context, dispatch};
use crate::core::{Commitment, Seen};
use crate::game::blackjack::Action;
use crate::game::{Amount, Bet, Game};
use crate::profile::{self, Profile};
use crate::record::Hands;
use crate::text::{joined, printable};
use crate::verdict::Verdict;
use anyhow::{Result, bail};
use clap::Parser;
use std::io::{self, Write};

struct Interview<'a> {
    context: &'a mut Context,
}

impl Interview<'_> {
    /// Asks until `check` accepts the answer, and adds it to the command. An empty answer is `None`.
    fn ask<T, E: Into<anyhow::Error>>(
        &mut self,
        flag: &str,
        name: &str,
        help: &str,
        mut check: impl FnMut(&str, &mut Context) -> Result<T, E>,
    ) -> Result<Option<T>> {
        to_stderr(&format!("\n{help}"));
        loop {
            write!(io::stderr(), "{name}: ")?;
            let mut line = String::new();
            if io::stdin().read_line(&mut line)? == 0 {
                bail!("no answer was given, so nothing was checked");
            }
            let answer = line.trim_end_matches(['\r', '\n']);
            if answer.trim().is_empty() {
                return Ok(None);
            }
            match check(answer, self.context) {
                Ok(value) => {
                    self.context.arguments.extend([format!("--{flag}"), answer.into()]);
                    return Ok(Some(value));
                }
                Err(error) => {
                    to_stderr(&format!("  {}", printable(&format!("{:#}", error.into()))))
                }
            }
        }
    }

    /// Asks for a value that the check cannot do without.
    fn insist<T, E: Into<anyhow::Error>>(
        &mut self,
        flag: &str,
        name: &str,
        mut help: &str,
        mut check: impl FnMut(&str, &mut Context) -> Result<T, E>,
    ) -> Result<()> {
        while self.ask(flag, name, help, &mut check)?.is_none() {
            help = "This one is needed. Ctrl-C stops.";
        }
        Ok(())
    }

    fn ask_for_cards(&mut self, game: Game) -> Result<()> {
        const SPELLING: &str = "Write cards as 7H 10C AS: C clubs, D diamonds, H hearts, S spades.";
        let cards = |text: &str, _: &mut Context| list::<Seen>(text);
        match game {
            Game::Baccarat => {
                let help = format!("The player's cards, in the order dealt. {SPELLING}");
                if self.ask("player", "Player", &help, cards)?.is_none() {
                    return Ok(());
                }
                self.insist("banker", "Banker", "The banker's cards.", cards)?;
                self.ask(
                    "bet",
                    "Bet",
                    "What you bet on: player, banker, tie, or a side bet. Enter skips the money.",
                    |text, _| text.parse::<Bet>(),
                )?;
            }
            Game::Blackjack => {
                let help = format!(
                    "Your cards, in the order dealt, with | between split hands. {SPELLING}"
                );
                if self.ask("hand", "Your hand", &help, |text, _| text.parse::<Hands>())?.is_none()
                {
                    return Ok(());
                }
                self.insist(
                "dealer",
                "Dealer",
                "The dealer's cards, up-card first. The up-card alone will do if you saw no more.",
                cards,
            )?;
                let help = "Only if you doubled, insured, surrendered or took even_money: all your decisions in order, such as insurance,double. Otherwise press Enter.";
                self.ask("actions", "Decisions", help, |text, _| list::<Action>(text))?;
            }
        }
        let amount = |text: &str, _: &mut Context| text.parse::<Amount>();
        if self
            .ask(
                "stake",
                "Stake",
                "Your initial bet, as the bet's details show it. Enter skips the money.",
                amount,
            )?
            .is_some()
        {
            let mut help =
                "Any side bet and its stake, such as perfect_pairs=0.10. Otherwise press Enter.";
            while self.ask("bet", "Side bet", help, |text, _| super::round::bet(text))?.is_some() {
                help = "Another, or press Enter.";
            }
            self.ask(
                "payout",
                "Payout",
                "All that came back, your stakes included; 0 if you lost.",
                amount,
            )?;
        }
        Ok(())
    }
}

pub(super) fn ask_and_run(flags: &TableFlags, context: &mut Context) -> Result<Verdict> {
    to_stderr(
        "Open the bet in the casino's history, and its \"Fairness\" or \"Provably fair\" panel. Enter skips a value.",
    );
    let (mut flags, mut interview) = (flags.clone(), Interview { context });
    if flags.profile.is_none() {
        let help = format!(
            "Which casino? One of {}, or a profile file. Enter is {}; for another, see `bjverify identify`.",
            joined(Profile::names(), ", "),
            profile::DEFAULT
        );
        let mut named = flags.clone();
        flags.profile = interview.ask("profile", "Profile", &help, |name, context| {
            named.profile = Some(name.into());
            named.given(&mut context.files).map(|_| name.to_string())
        })?;
    }
    let mut given = flags.given(&mut interview.context.files)?;
    if given.game.is_none() && given.table()?.profile.games.len() > 1 {
        given.game = interview.ask(
            "game",
            "Game",
            &format!("blackjack or baccarat? Enter is {}.", given.table()?.game),
            |text, _| text.parse(),
        )?;
    }
    let table = given.table()?;
    let help = "The server seed is revealed only after you rotate (change) your seed pair; the bet's details then show it.";
    interview.ask("server-seed", "Server seed", help, |text, _| table.key(&text.parse()?))?;
    let help = "The commitment is what the panel showed before you played, as \"hashed server seed\" or \"server seed (SHA-256)\".";
    interview.ask("commitment", "Commitment", help, |text, _| text.parse::<Commitment>())?;
    if table.scheme.has_client_seed() {
        let help = "The client seed is beside it. Copy it exactly.";
        interview.insist("client-seed", "Client seed", help, |text, _| {
            table.check_client_seed(&text.parse()?)
        })?;
    }
    for input in table.scheme.inputs.iter().filter(|input| input.preset.is_none()) {
        let help = format!("This casino also uses a value called {}. Copy it exactly.", input.name);
        interview.insist("input", input.name.word(), &help, |_, _| anyhow::Ok(()))?;
        if let Some(value) = interview.context.arguments.last_mut() {
            *value = format!("{}={value}", input.name);
        }
    }
    if table.scheme.has_nonce() {
        let help = "The nonce is the bet's number under these seeds, in the bet's details. Enter searches for it.";
        interview.ask("nonce", "Nonce", help, |text, _| whole(text))?;
    }
    interview.ask_for_cards(table.game)?;
    if !context
        .arguments
        .iter()
        .any(|word| ["--server-seed", "--hand", "--player"].contains(&word.as_str()))
    {
        bail!("neither a server seed nor cards were given, so there is nothing to check");
    }
    to_stderr(&format!(
        "\nNext time, this does the same:\n  {}\n",
        command_line(&context.arguments)
    ));
    dispatch(
        Cli::try_parse_from(
            std::iter::once("bjverify").chain(context.arguments.iter().map(String::as_str)),
        )?
        .command,
        context,
    )
}
