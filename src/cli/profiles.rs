use super::Context;
use super::flags::TableFlags;
use crate::game::to_f64;
use crate::profile::{Origin, Profile};
use crate::record::settings_in_json;
use crate::report::{Page, Tone, settings_text, words};
use crate::settings::{DrawBias, SettingOverrides, Table, Unfairness};
use crate::text::joined;
use crate::verdict::Verdict;
use anyhow::Result;
use serde_json::{Map, Value, json};

const EXAMPLE: &str = "\
Example:
  bjverify profiles stake";

/// List the built-in casinos, or show one casino's rules and how fair its shuffle is
#[derive(Debug, clap::Args)]
#[command(after_help = EXAMPLE)]
pub struct ProfilesArgs {
    /// A built-in casino, or a profile file that describes another
    #[arg(value_name = "NAME|FILE", conflicts_with = "profile")]
    name: Option<String>,
    /// Print the profile's file, to start your own from
    #[arg(long, requires = "name")]
    toml: bool,
    #[command(flatten)]
    table: TableFlags,
}

fn about(profile: &Profile) -> Value {
    let games: Vec<_> = profile.games.iter().map(|settings| settings.game).collect();
    json!({ "name": profile.name, "title": profile.title, "games": games, "source": profile.source, "evidence": profile.evidence })
}

fn introduce(profile: &Profile, page: &mut Page) {
    page.put(Tone::Strong, format!("{:<14} ", profile.name)).line(&profile.title);
    let games = joined(profile.games.iter().map(|settings| settings.game), ", ");
    for (label, text) in
        [("games", &games), ("source", &profile.source), ("evidence", &profile.evidence)]
    {
        page.line(format!("  {label:<12} {}", if text.is_empty() { "none given" } else { text }));
    }
}

fn settings(table: &Table, origin: Origin) -> Map<String, Value> {
    settings_in_json(table.all().filter(|setting| setting.origin == origin))
}

impl ProfilesArgs {
    pub(super) fn run(mut self, context: &mut Context) -> Result<Verdict> {
        self.table.profile = self.table.profile.or(self.name);
        let given = self.table.given(&mut context.files)?;
        let mut page = Page::default();
        let Some(profile) = given.profile.clone() else {
            for profile in Profile::all() {
                introduce(&profile, &mut page);
            }
            page.line("").line("`bjverify profiles NAME` shows one in full. `bjverify identify` works out how a casino that is not listed deals.");
            let all: Vec<Value> = Profile::all().map(|profile| about(&profile)).collect();
            context.out.show(|| json!({ "profiles": all }), || page)?;
            return Ok(Verdict::Pass);
        };
        if self.toml {
            page.lines(&profile.text.replace('\t', "    "));
            context.out.show(|| json!({ "definition": profile.text }), || page)?;
            return Ok(Verdict::Pass);
        }
        let games = given.game.map_or_else(
            || profile.games.iter().map(|settings| settings.game).collect(),
            |game| vec![game],
        );
        let mut fields = about(&profile);
        introduce(&profile, &mut page);
        for game in games {
            let table = SettingOverrides { game: Some(game), ..given.clone() }.table()?;
            let bias = DrawBias::of(&table.scheme);
            let fault = Unfairness::of(&table).as_ref().map(words::unfairness);
            let shuffle = fault.as_deref().unwrap_or(
                "Every order of the cards is equally likely, if the random numbers are unbiased",
            );
            let draws = bias
                .as_ref()
                .map_or("This shuffle draws no random numbers".into(), words::draw_bias);
            page.heading(game);
            page.line(format!("  shuffle   {shuffle}."));
            page.line(format!("  bias      {draws}."));
            let reach = words::reach(&table.scheme);
            if let Some(reach) = reach {
                page.line(format!("  reach     {reach}."));
            }
            let bias = bias.map(|bias| json!({ "relative": to_f64(&bias.relative), "exact": bias.relative.to_string(), "bound": bias.bound }));
            let mut of_game = json!({ "uniform": fault.is_none(), "effect": fault, "draw_bias": bias, "reach": reach });
            for &origin in Origin::ALL.iter().filter(|&&origin| origin != Origin::Declared) {
                settings_text(origin.word(), &settings(&table, origin), &mut page);
                of_game[origin.word()] = settings(&table, origin).into();
            }
            fields[game.word()] = of_game;
        }
        context.out.show(|| fields, || page).map(|()| Verdict::Pass)
    }
}
