//! Honest rounds never fail, however little of them is kept and however they are filed.
//! Forged ones never pass.

use crate::support::*;
use rand_xoshiro::Xoshiro256PlusPlus;
use rand_xoshiro::rand_core::{Rng, SeedableRng};
use serde_json::{Value, json};

pub struct Dice(Xoshiro256PlusPlus);

impl Dice {
    pub fn seeded(case: u64) -> Self {
        Self(Xoshiro256PlusPlus::seed_from_u64(case))
    }

    pub fn below(&mut self, bound: usize) -> usize {
        self.0.next_u32() as usize % bound
    }

    pub fn percent(&mut self, chance: usize) -> bool {
        self.below(100) < chance
    }

    pub fn pick<T: Copy>(&mut self, items: &[T]) -> T {
        items[self.below(items.len())]
    }
}

/// One recorder's version of an honest epoch.
struct Recording {
    dice: Dice,
    /// The epoch, without its rounds.
    header: Value,
    rounds: Vec<Value>,
    is_excerpt: bool,
}

/// Splitting every pair reaches the resplits that basic strategy seldom does.
pub fn chart_that_splits_every_pair() -> String {
    let chart = run("rtp --show-strategy").out;
    let row = |row: &str| if row.starts_with("pair") { row.replace('-', "P") } else { row.into() };
    chart.lines().map(|line| row(line) + "\n").collect()
}

fn dealt(dice: &mut Dice, case: u64, chart: &str) -> Value {
    let decks = dice.pick(&[2, 2, 4, 8]);
    let rules = format!(
        "--rule surrender={} --rule deal={} --rule split_deal={} --rule peek={}",
        dice.pick(&["none", "late"]),
        dice.pick(&["alternate", "pairs", "no_hole"]),
        dice.pick(&["in_turn", "together", "together_reversed"]),
        dice.pick(&["true", "false"]),
    );
    let (profile, flags) = match dice.below(8) {
        0 => ("liqd", "--shoes 20 --bet 21+3 --bet perfect_pairs".to_string()),
        1 => ("housebets", "--shoes 20 --bet banker --bet perfect_pair".to_string()),
        2 => ("v1", format!("--shoes 2 --decks {decks} --game baccarat --bet player --bet tie")),
        3 => ("v1", format!("--shoes 2 --decks {decks} {rules} --bet perfect_pairs")),
        _ => ("v1", format!("--shoes 2 --decks {decks} {rules}")),
    };
    let seeds = format!("--server-seed {} --client-seed me", seed_for(profile, case));
    feed(&format!("deal --profile {profile} {seeds} --strategy - --stake 2 {flags}"), chart).json()
}

/// Calls `change` on the round's hands and bets.
pub fn each_part(round: &mut Value, change: impl FnMut(&mut Value)) {
    let parts = round.as_object_mut().unwrap().iter_mut().flat_map(|(key, value)| match value {
        Value::Array(hands) if key == "hands" => hands.iter_mut().collect(),
        Value::Object(bets) if key == "bets" => bets.values_mut().collect(),
        _ => Vec::new(),
    });
    parts.for_each(change);
}

/// The JSON pointer of each card that the round shows.
fn cards_of(round: &Value) -> Vec<String> {
    let hands = (0..4).map(|hand| format!("/hands/{hand}/cards"));
    let lists = hands.chain(["/dealer", "/player", "/banker"].map(String::from));
    let places = lists.flat_map(|list| (0..12).map(move |at| format!("{list}/{at}")));
    places.filter(|place| round.pointer(place).is_some()).collect()
}

fn hide_suits(round: &mut Value) {
    for place in cards_of(round) {
        let card = round.pointer_mut(&place).unwrap();
        *card = json!(rank(card));
    }
}

fn hide_dealer(round: &mut Value) {
    if let Some(Value::Array(dealer)) = round.get_mut("dealer") {
        dealer.truncate(1);
    }
}

fn hide_payouts(round: &mut Value) {
    round["payout"] = Value::Null;
    each_part(round, |part| part["payout"] = Value::Null);
}

impl Recording {
    fn new(case: u64, chart: &str) -> Self {
        let mut dice = Dice::seeded(case);
        let mut header = dealt(&mut dice, case, chart);
        let mut all = std::mem::take(rounds(&mut header));
        header = with(&header, json!({"rounds": null}));

        // Each detail, with the shares of rounds that may lack it.
        type Hide = fn(&mut Value);
        let details: [(Hide, &[usize]); 7] = [
            (|round| round["position"] = Value::Null, &[0, 50, 100, 100]),
            (|round| round["actions"] = Value::Null, &[0, 50, 100]),
            (hide_suits, &[0, 50, 100]),
            (hide_dealer, &[0, 50, 100]),
            (|round| each_part(round, |part| part["payout"] = Value::Null), &[0, 50, 100]),
            (hide_payouts, &[0, 0, 0, 0, 10, 100]),
            (|round| round["stake"] = Value::Null, &[0, 0, 0, 0, 0, 0, 0, 10]),
        ];
        for (hide, shares) in details {
            let share = dice.pick(shares);
            for round in &mut all {
                if dice.percent(share) {
                    hide(round);
                }
            }
        }
        if dice.percent(10) {
            header["server_seed"] = Value::Null;
        }
        let is_excerpt = dice.percent(30);
        if is_excerpt {
            all.retain(|_| dice.percent(70));
        }
        Self { dice, header, rounds: all, is_excerpt }
    }

    /// Spreads the rounds over files, each oldest or newest first, as one record or as flat ones.
    fn file(&mut self, rounds: &[Value]) -> Folder {
        let count = self.dice.pick(&[1, 2, 3, 10, 200]);
        let mut files = vec![Vec::new(); count];
        for round in rounds {
            files[self.dice.below(count)].push(round.clone());
        }
        let folder = Folder::new();
        for (name, mut rounds) in files.into_iter().enumerate().filter(|(_, file)| !file.is_empty())
        {
            if self.dice.percent(30) {
                rounds.reverse();
            }
            let records = if self.dice.percent(30) {
                rounds.into_iter().map(|round| with(&self.header, round)).collect()
            } else {
                with(&self.header, json!({"rounds": rounds}))
            };
            folder.put(&format!("day{name}.json"), records);
        }
        folder
    }

    /// The verdict on these rounds in new files, which `convert` must keep.
    #[track_caller]
    fn verdict(&mut self, rounds: &[Value], case: u64) -> Value {
        let folder = self.file(rounds);
        let flags = if self.is_excerpt { "--allow-gaps" } else { "" };
        let result = folder.check(&format!("epoch . {flags}")).0;
        let converted = check(&format!("epoch {flags}"), &folder.run("convert .").json()).0;
        assert_eq!(result["verdict"], converted["verdict"], "case {case} changes on conversion");
        result
    }
}

/// `BJVERIFY_CASES` asks for a longer run.
pub fn cases() -> u64 {
    std::env::var("BJVERIFY_CASES").map_or(60, |count| count.parse().unwrap())
}

#[test]
fn honest_rounds_never_fail_and_conversion_keeps_their_verdict() {
    let chart = chart_that_splits_every_pair();
    let mut passes = 0;
    for case in 0..cases() {
        let mut recording = Recording::new(case, &chart);
        let result = recording.verdict(&recording.rounds.clone(), case);
        assert_ne!(result["verdict"], "fail", "case {case}: {:#}", result["findings"][0]);
        passes += u64::from(result["verdict"] == "pass");
    }
    // Calling everything incomplete would be no better.
    assert!(passes > cases() / 3, "only {passes} pass");
}

#[test]
fn a_forged_card_fails_and_a_forged_or_withheld_payout_never_passes() {
    let chart = chart_that_splits_every_pair();
    for case in 1000..1000 + cases() / 2 {
        let mut recording = Recording::new(case, &chart);
        let honest = recording.rounds.clone();

        // An excerpt may have any cards that lie somewhere, and with no seed any at all.
        if !recording.is_excerpt && recording.header["server_seed"].is_string() {
            let mut forged = honest.clone();
            let round = &mut forged[recording.dice.below(honest.len())];
            let places = cards_of(round);
            let card = round.pointer_mut(&places[recording.dice.below(places.len())]).unwrap();
            *card = json!(if rank(card) == "2" { "9" } else { "2" });
            assert_eq!(recording.verdict(&forged, case)["verdict"], "fail", "case {case}");
        }

        let is_paid = |at: &usize| honest[*at]["payout"].as_str().is_some_and(|paid| paid != "0");
        let paid: Vec<usize> = (0..honest.len()).filter(is_paid).collect();
        if paid.len() < 2 {
            continue;
        }
        let at = recording.dice.pick(&paid);
        let (mut forged, mut withheld) = (honest.clone(), honest.clone());
        forged[at]["payout"] = json!("0.25");
        hide_payouts(&mut withheld[at]);
        for (what, rounds) in [("forged", forged), ("withheld", withheld)] {
            assert_ne!(recording.verdict(&rounds, case)["verdict"], "pass", "case {case}, {what}");
        }
    }
}
