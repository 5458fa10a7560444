//! Honest rounds never fail, with any mixture of the habits in which people write them down, and pass
//! once every question is answered truly. With one win unpaid they never pass.

use crate::support::*;
use crate::verify::partial_records::{Dice, chart_that_splits_every_pair};
use serde_json::Value;

/// Money is counted in these parts of 1, so that the expected amounts are exact.
const UNIT: i64 = 10_000_000;

/// One hand or bet of a round.
#[derive(Clone)]
struct Stake {
    /// A hand's cards, or a bet's name.
    cards: Vec<String>,
    name: String,
    bet: i64,
    paid: i64,
}

struct Played {
    nonce: u64,
    first_bet: i64,
    stakes: Vec<Stake>,
    /// What was staked on insurance, and what that paid.
    insurance: (i64, i64),
    actions: Vec<String>,
    /// At baccarat.
    player: Vec<String>,
    house: Vec<String>,
}

#[derive(Debug, Clone, Copy)]
struct Habits {
    cards: &'static str,
    between_cards: &'static str,
    dealers_cards: usize,
    actions: &'static str,
    bet: &'static str,
    money: &'static str,
    digits: &'static str,
    has_results: bool,
    has_row_each: bool,
    is_newest_first: bool,
    has_clutter: bool,
    delimiter: &'static str,
}

fn units(amount: &Value) -> i64 {
    let text = amount.as_str().unwrap();
    let (whole, part) = text.split_once('.').unwrap_or((text, ""));
    format!("{whole}{part:0<7}").parse().unwrap()
}

fn texts(list: &Value) -> Vec<String> {
    list.as_array().into_iter().flatten().map(|text| text.as_str().unwrap().into()).collect()
}

fn is_natural(cards: &[String]) -> bool {
    let has = |ranks: &str| cards.iter().any(|card| ranks.contains(&card[..1]));
    cards.len() == 2 && has("A") && has("1JQK")
}

fn played(round: &Value, dice: &mut Dice) -> Played {
    let house = texts(round.get("dealer").unwrap_or(&round["banker"]));
    let first_bet = round.get("stake").map_or(0, units);
    let hand = |hand: &Value| Stake {
        cards: texts(&hand["cards"]),
        name: String::new(),
        bet: first_bet * if hand["doubled"] == true { 2 } else { 1 },
        paid: units(&hand["payout"]),
    };
    let bet = |(name, bet): (&String, &Value)| Stake {
        cards: Vec::new(),
        name: name.clone(),
        bet: units(&bet["stake"]),
        paid: units(&bet["payout"]),
    };
    let hands = round["hands"].as_array().into_iter().flatten().map(hand);
    let stakes: Vec<Stake> =
        hands.chain(round["bets"].as_object().into_iter().flatten().map(bet)).collect();
    let (mut actions, mut insurance) = (texts(&round["actions"]), (0, 0));
    // Insurance moves no card, so it can be added to any round that offered it.
    if stakes.len() == 1
        && actions.first().is_some_and(|it| it == "no_insurance")
        && !is_natural(&stakes[0].cards)
        && dice.percent(50)
    {
        actions[0] = "insurance".into();
        insurance = (first_bet / 2, if is_natural(&house) { 3 * first_bet / 2 } else { 0 });
    }
    let (nonce, player) = (round["nonce"].as_u64().unwrap(), texts(&round["player"]));
    Played { nonce, first_bet, stakes, insurance, actions, player, house }
}

impl Habits {
    fn of(dice: &mut Dice, has_shoe: bool, is_baccarat: bool) -> Self {
        let mut habits = Self {
            cards: dice.pick(&["suits", "symbols", "ranks", "tens"]),
            between_cards: dice.pick(&[" ", ", ", "-", "+", ""]),
            dealers_cards: dice.pick(&[1, 2, 99, 99]),
            actions: dice.pick(&["none", "all", "initials", "some", "no stands"]),
            bet: dice.pick(&["first", "first", "total", "said total"]),
            money: dice.pick(&["profit", "profit", "payout", "return", "winnings", "unsigned"]),
            digits: dice.pick(&["all", "rounded", "cut", "noisy"]),
            has_results: dice.percent(50),
            has_row_each: dice.percent(30),
            is_newest_first: dice.percent(20),
            has_clutter: dice.percent(50),
            delimiter: dice.pick(&[",", ";", "\t"]),
        };
        // In a shoe of many rounds, only the word "split" or the dealer's cards tie two rows together.
        if has_shoe && habits.has_row_each && !is_baccarat {
            habits.actions = "all";
        }
        habits
    }

    fn cards(self, cards: &[String]) -> String {
        let card = |card: &String| {
            let (rank, suit) = card.split_at(card.len() - 1);
            match self.cards {
                "suits" => card.clone(),
                "symbols" => format!("{}{rank}", ["♣", "♦", "♥", "♠"]["CDHS".find(suit).unwrap()]),
                "tens" if "JQK".contains(rank) => "10".into(),
                _ => rank.into(),
            }
        };
        cards.iter().map(card).collect::<Vec<_>>().join(self.between_cards)
    }

    fn amount(self, exact: i64) -> String {
        let cent = UNIT / 100;
        let size = match self.digits {
            "rounded" => (exact.abs() + cent / 2) / cent * cent,
            "cut" => exact.abs() / cent * cent,
            _ => exact.abs(),
        };
        let noise = if self.digits == "noisy" && size > 0 { "0000001" } else { "" };
        let digits = format!("{}.{:07}{noise}", size / UNIT, size % UNIT);
        let digits = if matches!(self.digits, "rounded" | "cut") {
            &digits[..digits.len() - 5]
        } else {
            &digits
        };
        let sign = if exact < 0 { "-" } else { "" };
        format!(
            "{sign}{}",
            if self.delimiter == ";" { digits.replace('.', ",") } else { digits.into() }
        )
    }

    fn actions(self, all: &[String], dice: &mut Dice) -> String {
        let initial = |action: &str| match action {
            "split" => "P".into(),
            "hit" | "stand" | "double" => action[..1].to_uppercase(),
            other => other.to_string(),
        };
        let kept = all.iter().filter_map(|action| match self.actions {
            "none" => None,
            "initials" => Some(initial(action)),
            "some" => dice.percent(50).then(|| action.clone()),
            "no stands" => (action != "stand").then(|| action.clone()),
            _ => Some(action.clone()),
        });
        kept.collect::<Vec<_>>().join(" ")
    }

    fn rows(self, round: &Played, dice: &mut Dice) -> Vec<Vec<String>> {
        let is_baccarat = !round.player.is_empty();
        let size = if self.has_row_each || is_baccarat { 1 } else { round.stakes.len() };
        let mut rows = Vec::new();
        for stakes in round.stakes.chunks(size) {
            let total = stakes.iter().map(|it| it.bet).sum::<i64>() + round.insurance.0;
            let paid = stakes.iter().map(|it| it.paid).sum::<i64>() + round.insurance.1;
            let money = match self.money {
                "payout" | "return" => paid,
                "winnings" => (paid - total).max(0),
                "unsigned" => (paid - total).abs(),
                _ => paid - total,
            };
            let hands: Vec<String> = stakes.iter().map(|it| self.cards(&it.cards)).collect();
            let own_actions =
                || ["split", "double"][..(stakes[0].bet / round.first_bet) as usize].join(" ");
            let (cards, house, play) = match is_baccarat {
                true => {
                    (self.cards(&round.player), self.cards(&round.house), stakes[0].name.clone())
                }
                false => (
                    hands.join(" / "),
                    self.cards(&round.house[..round.house.len().min(self.dealers_cards)]),
                    if stakes.len() < round.stakes.len() && self.actions == "all" {
                        own_actions()
                    } else if stakes.len() < round.stakes.len() {
                        String::new()
                    } else {
                        self.actions(&round.actions, dice)
                    },
                ),
            };
            let bet = if self.bet == "first" && !is_baccarat { round.first_bet } else { total };
            let mut row = vec![
                round.nonce.to_string(),
                self.amount(bet),
                cards,
                house,
                play,
                self.amount(money),
            ];
            if self.has_results {
                let own = stakes.iter().map(|it| it.paid - it.bet).sum::<i64>();
                row.push(["L", "P", "W"][(own.signum() + 1) as usize].into());
            }
            rows.push(row);
        }
        rows
    }

    fn sheet(self, rounds: &[Played], dice: &mut Dice) -> String {
        let bet = if self.bet == "said total" { "Total bet" } else { "Bet" };
        let money = match self.money {
            "payout" => "Payout",
            "return" => "Return",
            "winnings" => "Win",
            _ => "Profit",
        };
        let seats = if rounds[0].player.is_empty() {
            ["My cards", "Dealer", "Action"]
        } else {
            ["Player", "Banker", "Bet on"]
        };
        let header =
            [&["Nonce", bet][..], &seats, &[money, "W/L"][..1 + usize::from(self.has_results)]]
                .concat();
        let mut rounds: Vec<Vec<Vec<String>>> =
            rounds.iter().map(|round| self.rows(round, dice)).collect();
        if self.is_newest_first {
            rounds.reverse();
        }
        let quoted = |row: &Vec<String>| {
            row.iter().map(|cell| format!("\"{cell}\"")).collect::<Vec<_>>().join(self.delimiter)
        };
        let mut lines = vec![header.join(self.delimiter)];
        lines.extend(rounds.iter().flatten().map(quoted));
        if self.has_clutter {
            lines.insert(0, "My December\n".into());
            lines.push(format!("\nTotal{}12", self.delimiter));
        }
        lines.join("\n")
    }
}

/// The first result, and the last once every question has had the answer that clears the casino.
fn check_and_answer(sheet: &str, flags: &str) -> [Value; 2] {
    let run = |answers: &str| {
        let ran = feed(&format!("epoch - --json {flags} {answers}"), sheet);
        assert_ne!(ran.code, 2, "{}\n{sheet}", ran.err);
        Result::of(ran).0
    };
    let first = run("");
    let questions = first["questions"].as_array().into_iter().flatten();
    let flag = |question: &Value| {
        let [option, key, value] = ["option", "key", "value"]
            .map(|it| question["answers"][0]["fix"][it].as_str().unwrap());
        format!("--{option} {key}={value} ")
    };
    let answers: String = questions.map(flag).collect();
    let last = if answers.is_empty() { first.clone() } else { run(&answers) };
    [first, last]
}

fn try_case(case: u64, folder: &Folder) {
    let dice = &mut Dice::seeded(case);
    let (profile, game, deal) = dice.pick(&[
        ("stake", "blackjack", "--shoes 30"),
        ("stake", "blackjack", "--shoes 30 --strategy splits.txt"),
        ("liqd", "blackjack", "--shoes 30 --strategy splits.txt"),
        ("v1", "blackjack", "--shoes 1 --decks 4"),
        ("stake", "baccarat", "--shoes 15 --bet banker"),
        ("v1", "baccarat", "--shoes 1 --decks 2 --bet banker --bet player"),
    ]);
    let stake = dice.pick(&["10", "0.25", "20.6777", "3.3333", "0.35"]);
    let seeds =
        format!("--profile {profile} --server-seed {} --client-seed me", seed_for(profile, case));
    let epoch = folder.run(&format!("deal {seeds} --game {game} --stake {stake} {deal}")).json();
    let decks = epoch["decks"].as_u64().map_or(String::new(), |decks| format!("--decks {decks}"));
    // If surrender were only assumed away, it could excuse a win that is written as 0.
    let rules = if game == "blackjack" { "--rule surrender=none" } else { "" };
    let flags =
        format!("{seeds} {decks} {rules} --commitment {}", epoch["commitment"].as_str().unwrap());
    let mut rounds: Vec<Played> =
        epoch["rounds"].as_array().unwrap().iter().map(|it| played(it, dice)).collect();
    let habits = Habits::of(dice, profile == "v1", game == "baccarat");

    let sheet = habits.sheet(&rounds, dice);
    let [first, answered] = check_and_answer(&sheet, &flags);
    let about = |result: &Value, sheet: &str| {
        format!("case {case}: {habits:?}\n{flags}\n{sheet}\n{:#}", result["findings"])
    };
    assert_ne!(first["verdict"], "fail", "{}", about(&first, &sheet));
    assert_eq!(answered["verdict"], "pass", "{}", about(&answered, &sheet));
    assert_eq!(answered["counts"]["rounds"], rounds.len(), "{}", about(&answered, &sheet));

    let is_win = |it: &Stake| it.paid > it.bet;
    let mut wins: Vec<&mut Played> = rounds
        .iter_mut()
        .filter(|it| {
            it.stakes.iter().filter(|it| is_win(it)).count() == 1
                && it.insurance.0 == 0
                && (it.stakes.len() == 1 || game == "baccarat")
        })
        .collect();
    let count = wins.len();
    let win = wins[dice.below(count)].stakes.iter_mut().find(|it| is_win(it)).unwrap();
    // With no minus signs, a win that was taken as a loss is written just as the win would be.
    win.paid = if habits.money == "unsigned" || dice.percent(50) { win.bet } else { 0 };
    let was_doubled = win.cards.len() == 3 && win.paid > 0;
    // The player's own label would give the theft away, whatever the money.
    let habits = Habits { has_results: false, ..habits };
    let sheet = habits.sheet(&rounds, dice);
    let [first, answered] = check_and_answer(&sheet, &flags);
    // A double that got only its stakes back is paid just as a hit that won, unless the notes tell them apart.
    let is_told = habits.bet != "first"
        || !matches!(habits.money, "payout" | "return")
        || !matches!(habits.actions, "none" | "some");
    if !was_doubled || is_told {
        assert_ne!(first["verdict"], "pass", "{}", about(&first, &sheet));
        let is_settled = habits.dealers_cards > 2 || game == "baccarat" || profile != "v1";
        assert!(!is_settled || answered["verdict"] == "fail", "{}", about(&answered, &sheet));
    }
}

/// `BJVERIFY_CASES` asks for more cases.
#[test]
fn honest_notes_never_fail_and_an_unpaid_win_never_passes() {
    let folder = Folder::new();
    folder.put("splits.txt", chart_that_splits_every_pair());
    let cases = std::env::var("BJVERIFY_CASES").map_or(50, |cases| cases.parse().unwrap());
    (0..cases).for_each(|case| try_case(case, &folder));
}
