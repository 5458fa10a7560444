//! Flags that several commands share.

use super::{Context, Files};
use crate::analysis::{Strategy, stock_seeds};
use crate::core::{
    ClientSeed, Commitment, Decks, Inputs, Name, Nonce, PublicInputs, RecordedCard, SeedPair,
    ServerSeed,
};
use crate::form::{label, named_value, rule, server_seeds, whole};
use crate::game::Game;
use crate::game::blackjack::Action;
use crate::profile::{Key, Profile};
use crate::record::{
    Answers, Cards, DealerHand, Decisions, HandRecord, Hands, Renaming, Round, Subject, UserSeeds,
    one_card,
};
use crate::report::figures::describe_strategy;
use crate::settings::{Declared, SettingOverrides, Table};
use crate::text::{Invalid, quoted};
use anyhow::{Context as _, Result, bail};
use std::path::{Path, PathBuf};
use std::sync::Arc;

pub fn actions(text: &str) -> Result<Box<[Action]>, Invalid> {
    text.parse().map(|Decisions(actions)| actions.into())
}

fn cards(text: &str) -> Result<Box<[RecordedCard]>, Invalid> {
    text.parse().map(|Cards(cards)| cards.into())
}

#[derive(Debug, Clone, clap::Args)]
pub struct InputFlag {
    /// Another value that this casino deals from, such as a block hash; repeat it for more
    #[arg(long, value_name = "NAME=VALUE", value_parser = named_value, help_heading = "Seeds")]
    pub input: Vec<(String, String)>,
}

impl InputFlag {
    pub fn inputs(&self) -> Result<Inputs> {
        let mut inputs = Inputs::default();
        for (name, value) in &self.input {
            inputs.insert(name, value).context("--input")?;
        }
        Ok(inputs)
    }
}

#[derive(Debug, Clone, clap::Args)]
pub struct HtmlFlag {
    /// Also save the result as a web page that you can send to others
    #[arg(long, value_name = "FILE", help_heading = "Output")]
    pub html: Option<PathBuf>,
}

#[derive(Debug, Clone, clap::Args)]
pub struct JunitFlag {
    /// Also write the result as JUnit XML, for a CI server
    #[arg(long, value_name = "FILE", help_heading = "Output")]
    pub junit: Option<PathBuf>,
}

#[derive(Debug, Clone, clap::Args)]
pub struct NotesFlags {
    /// What a column of your spreadsheet is, such as Bet=wagered or Drinks=ignore; repeat it for more
    #[arg(long, value_name = "HEADER=FIELD", help_heading = "Your notes")]
    column: Vec<Renaming>,
    /// Treat your spreadsheet or typed hand as exact, with nothing rounded or left out
    #[arg(long, help_heading = "Your notes")]
    exact: bool,
}

impl NotesFlags {
    pub fn supply(&self, supplied: &mut UserSeeds) {
        supplied.columns.clone_from(&self.column);
        supplied.answers.is_exact = self.exact;
    }
}

#[derive(Debug, Clone, clap::Args)]
pub struct AnswerFlag {
    /// Your answer to a question in the result, such as rounded=yes or doubled=no; repeat it for more
    #[arg(long, value_name = "QUESTION=yes|no", value_parser = Answers::parse_one, help_heading = "Your notes")]
    answer: Vec<(Subject, bool)>,
}

impl AnswerFlag {
    pub fn supply(&self, supplied: &mut UserSeeds) {
        supplied.answers.given.extend(self.answer.iter().copied());
    }
}

#[derive(Debug, Clone, clap::Args)]
#[command(next_help_heading = "Table")]
pub struct TableFlags {
    /// How the casino deals: a name that `bjverify profiles` lists, or a profile file [default: the one that the file names, else v1]
    #[arg(long, value_name = "NAME|FILE")]
    pub profile: Option<String>,
    /// The casino's name, for a proof. A built-in casino's name also chooses its profile
    #[arg(long, value_name = "NAME", value_parser = label)]
    casino: Option<String>,
    /// blackjack or baccarat [default: the file's game, else the casino's first]
    #[arg(long)]
    pub game: Option<Game>,
    /// The number of decks, 1 to 8. rtp also takes infinite
    #[arg(long, value_name = "N")]
    decks: Option<Decks>,
    /// A table rule, such as dealer_hits_soft_17=true; repeat it for more. `bjverify profiles NAME` lists them
    #[arg(long, value_name = "KEY=VALUE", value_parser = rule)]
    rule: Vec<(Key, String)>,
}

impl TableFlags {
    pub fn given(&self, files: &mut Files) -> Result<SettingOverrides> {
        let profile = self
            .profile
            .as_deref()
            .map(|name| load_profile(name, files))
            .transpose()
            .context("--profile")?;
        let decks = self.decks.map(|decks| (Key::Decks, decks.to_string()));
        let given = SettingOverrides {
            profile,
            game: self.game,
            settings: self.rule.iter().cloned().chain(decks).collect(),
            ..SettingOverrides::default()
        };
        Ok(given.at_casino(self.casino.clone()))
    }

    pub fn table(&self, seeds: &SeedFlags, context: &mut Context) -> Result<Table> {
        let given = self.given(&mut context.files)?;
        let table = given.table_with(Declared::default(), &seeds.public()?)?;
        context.out.warn_if_unfair(&table);
        Ok(table)
    }
}

pub fn load_profile(name: &str, files: &mut Files) -> Result<Arc<Profile>> {
    let path = Path::new(name);
    match Profile::built_in(name) {
        Err(_)
            if !path.exists()
                && let Some(profile) = Profile::of_casino(name) =>
        {
            Ok(profile)
        }
        Err(_) if path.exists() || name.contains(['/', '\\', '.']) || name == "-" => {
            let stem = path.file_stem().unwrap_or_default().to_string_lossy();
            Ok(Arc::new(Profile {
                path: Some(name.into()),
                ..files.parse(path, |text| Profile::parse(&stem, text))?
            }))
        }
        built_in => Ok(built_in?),
    }
}

#[derive(Debug, Clone, clap::Args)]
#[command(next_help_heading = "Seeds")]
pub struct SeedFlags {
    /// The casino's secret seed, which it reveals when you change (rotate) your seed
    #[arg(long, value_name = "SEED", allow_hyphen_values = true)]
    pub server_seed: Option<ServerSeed>,
    /// The hashed server seed that the casino showed before you played
    #[arg(long, value_name = "HASH")]
    pub commitment: Option<Commitment>,
    /// Your own seed, exactly as the casino shows it
    #[arg(long, value_name = "SEED", allow_hyphen_values = true)]
    pub client_seed: Option<ClientSeed>,
    /// The nonce in the bet's details, which counts your bets or shoes on these seeds
    #[arg(long, value_name = "N", value_parser = whole)]
    pub nonce: Option<Nonce>,
    #[command(flatten)]
    pub inputs: InputFlag,
}

impl SeedFlags {
    /// Fills in the seeds that were not given with fixed ones, made from `label`.
    pub fn fill_with_stock(&mut self, table: &Table, label: &str) -> Result<()> {
        let (server, PublicInputs { client, mut inputs }) = stock_seeds(table, label)?;
        self.server_seed.get_or_insert(server);
        self.client_seed = self.client_seed.take().or(client);
        inputs.0.extend(self.inputs.inputs()?.0);
        self.inputs.input = inputs.0.into_iter().collect();
        Ok(())
    }

    pub fn server(&self) -> Result<&ServerSeed> {
        self.server_seed.as_ref().context(
            "--server-seed is missing; give the revealed seed, or make one with `bjverify commit --new`",
        )
    }

    pub fn client(&self) -> Result<&ClientSeed> {
        self.client_seed
            .as_ref()
            .context("--client-seed is missing; give it exactly as the casino shows it")
    }

    pub fn public(&self) -> Result<PublicInputs> {
        Ok(PublicInputs { client: self.client_seed.clone(), inputs: self.inputs.inputs()? })
    }

    /// Passes these seeds to the reader, for the records that lack them.
    pub fn supply(&self, supplied: &mut UserSeeds) -> Result<()> {
        supplied.commitment.clone_from(&self.commitment);
        supplied.client_seed.clone_from(&self.client_seed);
        supplied.inputs = self.inputs.inputs()?;
        if let Some(seed) = &self.server_seed {
            supplied.add_server_seed(seed.clone());
        }
        Ok(())
    }

    /// `None`, with the reason on standard error, if the seed contradicts `--commitment`.
    pub fn pair(&self, table: &Table) -> Result<Option<SeedPair>> {
        let (server, public) = (self.server()?, self.public()?);
        if table.scheme.deals_from(&Name::Client) {
            self.client()?;
        }
        let pair = table.seed_pair(server, &public)?;
        if let Some(given) = &self.commitment
            && table.commitment(server, &public)? != *given
        {
            super::output::to_stderr(
                "FAIL: the server seed does not match the hashed server seed; `bjverify commit` looks for the reason",
            );
            return Ok(None);
        }
        Ok(Some(pair))
    }
}

#[derive(Debug, Clone, clap::Args)]
#[command(next_help_heading = "Cards")]
pub struct CardFlags {
    /// Your blackjack hand, such as "7H 9H 5H"; repeat it for each split hand, in table order
    #[arg(long, value_name = "CARDS", value_parser = |text: &str| text.parse().map(|Hands(hands)| Box::<[HandRecord]>::from(hands)))]
    hand: Vec<Box<[HandRecord]>>,
    /// The dealer's cards, up-card first; the first one or two if you saw no more
    #[arg(long, value_name = "CARDS")]
    dealer: Option<DealerHand>,
    /// The player's cards at baccarat
    #[arg(long, value_name = "CARDS", value_parser = cards)]
    player: Option<Box<[RecordedCard]>>,
    /// The banker's cards at baccarat
    #[arg(long, value_name = "CARDS", value_parser = cards)]
    banker: Option<Box<[RecordedCard]>>,
    /// All cards in the order drawn, such as "7H 10C 9H JH"
    #[arg(long, value_name = "CARDS", value_parser = cards)]
    cards: Option<Box<[RecordedCard]>>,
    /// How many cards had left the shoe before this hand, burnt cards included
    #[arg(long, value_name = "N", value_parser = whole)]
    position: Option<u64>,
    /// The shoe's first card, if the table showed it as it burnt it
    #[arg(long, value_name = "CARD", value_parser = one_card)]
    burn_card: Option<RecordedCard>,
    /// Any of your decisions: hit, stand, double, split, surrender, insurance, no_insurance, even_money
    #[arg(long, value_name = "A,B,…", value_parser = actions)]
    actions: Option<Box<[Action]>>,
}

impl CardFlags {
    pub fn round(&self, nonce: Option<Nonce>) -> Result<Round> {
        let [cards, player, banker] = [&self.cards, &self.player, &self.banker]
            .map(|cards| cards.as_deref().map(<[RecordedCard]>::to_vec));
        let hands = Some(self.hand.concat()).filter(|hands| !hands.is_empty());
        if hands.as_ref().is_some_and(|hands| hands.len() > crate::record::limits::HANDS) {
            bail!("--hand: one bet can have at most {} split hands", crate::record::limits::HANDS);
        }
        let actions = self.actions.as_deref().map(<[_]>::to_vec);
        Ok(Round {
            nonce,
            position: self.position,
            burn_card: self.burn_card,
            cards,
            hands,
            player,
            banker,
            actions,
            ..self.dealer.clone().map(DealerHand::into_round).unwrap_or_default()
        })
    }
}

/// Records, and the seeds that were revealed after they were saved.
#[derive(Debug, Clone, clap::Args)]
pub struct RecordFlags {
    /// Files or folders: a download from Stake, LIQD, Housebets or BC.Game, your own spreadsheet (CSV, xlsx, ods), or bjverify's JSON. - is standard input
    #[arg(value_name = "FILE", required = true)]
    pub files: Vec<PathBuf>,
    /// In a log of many players, take only the bets of this account
    #[arg(long, value_name = "NAME", allow_hyphen_values = true)]
    account: Option<String>,
    /// A revealed server seed, which is matched to your bets by its hash; repeat it for more
    #[arg(long, value_name = "SEED", allow_hyphen_values = true, help_heading = "Seeds")]
    server_seed: Vec<ServerSeed>,
    /// A file of revealed server seeds, one on each line
    #[arg(long, value_name = "FILE", help_heading = "Seeds")]
    pub seeds: Option<PathBuf>,
    /// The hashed server seed that you were shown. Some bet in the files must have it
    #[arg(long, value_name = "HASH", help_heading = "Seeds")]
    commitment: Option<Commitment>,
    /// The client seed, if the files do not give it
    #[arg(long, value_name = "SEED", allow_hyphen_values = true, help_heading = "Seeds")]
    client_seed: Option<ClientSeed>,
    #[command(flatten)]
    inputs: InputFlag,
    #[command(flatten)]
    notes: NotesFlags,
}

impl RecordFlags {
    pub fn supplied(&self, files: &mut Files) -> Result<UserSeeds> {
        let mut supplied = UserSeeds::default();
        (supplied.commitment, supplied.client_seed) =
            (self.commitment.clone(), self.client_seed.clone());
        supplied.inputs = self.inputs.inputs()?;
        supplied.account.clone_from(&self.account);
        self.notes.supply(&mut supplied);
        let listed = self
            .seeds
            .as_ref()
            .map(|path| files.parse(path, server_seeds))
            .transpose()?
            .unwrap_or_default();
        for seed in self.server_seed.iter().cloned().chain(listed) {
            supplied.add_server_seed(seed);
        }
        Ok(supplied)
    }
}

#[derive(Debug, Clone, clap::Args)]
pub struct StrategyFlag {
    /// How blackjack is played: basic, optimal, or a chart file as `rtp --show-strategy` prints one
    #[arg(long, value_name = "basic|optimal|FILE", default_value = "basic")]
    pub strategy: String,
}

impl StrategyFlag {
    pub fn strategy(&self, table: &Table, files: &mut Files) -> Result<Strategy> {
        Ok(self.unless_basic(files)?.unwrap_or_else(|| Strategy::basic(&table.rules)))
    }

    /// `None` for basic strategy, which cannot be worked out until the table's rules are known.
    pub fn unless_basic(&self, files: &mut Files) -> Result<Option<Strategy>> {
        Ok(Some(match self.strategy.as_str() {
            "basic" => return Ok(None),
            "optimal" => Strategy::Optimal,
            path if path == "-" || Path::new(path).exists() => {
                Strategy::Chart(Box::new(files.parse(Path::new(path), str::parse)?))
            }
            other => bail!("--strategy: {} is neither basic, optimal nor a file", quoted(other)),
        }))
    }

    pub fn describe(&self) -> String {
        describe_strategy(&self.strategy)
    }
}

pub fn check_boxes(boxes: u8, game: Game) -> Result<()> {
    if boxes > 1 && !game.has_decisions() {
        bail!("--boxes: {game} has no boxes; leave this option out");
    }
    Ok(())
}
