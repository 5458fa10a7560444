//! The solver under each house rule, against a plain recursion that shares no code with it or with
//! the engine. The deck is endless, the dealer peeks and stands on soft 17, and a pair splits once.

use crate::support::*;
use std::collections::HashMap;

#[derive(Default, Clone, Copy)]
struct House {
    early_surrender: bool,
    charlie: usize,
    ties_lose: bool,
    natural_always_wins: bool,
    split_21_is_natural: bool,
    /// The share of an ordinary win that the table keeps.
    rake: f64,
}

/// A total with aces as 1, whether there is an ace, and the number of cards.
type Held = (u32, bool, usize);

fn cards() -> impl Iterator<Item = (u32, f64)> {
    (1..=10).map(|value| (value, if value == 10 { 4.0 } else { 1.0 } / 13.0))
}

fn plus((hard, ace, size): Held, value: u32) -> Held {
    (hard + value, ace || value == 1, size + 1)
}

fn total((hard, ace, _): Held) -> u32 {
    if ace && hard <= 11 { hard + 10 } else { hard }
}

fn dealer_ends(held: Held, chance: f64, ends: &mut [f64; 27]) {
    if total(held) >= 17 {
        ends[total(held) as usize] += chance;
    } else {
        cards().for_each(|(value, share)| dealer_ends(plus(held, value), chance * share, ends));
    }
}

/// One up-card, once the dealer is known to have no natural.
struct Against {
    house: House,
    ends: [f64; 27],
    best: HashMap<Held, f64>,
}

impl Against {
    fn stand(&self, held: Held) -> f64 {
        let own = total(held) as usize;
        let against = |theirs: usize| match theirs {
            _ if own > 21 => -1.0,
            _ if held.2 == self.house.charlie || theirs > 21 || own > theirs => {
                1.0 - self.house.rake
            }
            _ if own == theirs && !self.house.ties_lose => 0.0,
            _ => -1.0,
        };
        (17..27).map(|theirs| self.ends[theirs] * against(theirs)).sum()
    }

    fn hit_or_stand(&mut self, held: Held) -> f64 {
        if total(held) >= 21 || held.2 == self.house.charlie {
            return self.stand(held);
        }
        if !self.best.contains_key(&held) {
            let hit: f64 =
                cards().map(|(value, share)| share * self.hit_or_stand(plus(held, value))).sum();
            self.best.insert(held, hit.max(self.stand(held)));
        }
        self.best[&held]
    }

    fn two_cards(&mut self, held: Held) -> f64 {
        let double: f64 =
            cards().map(|(value, share)| 2.0 * share * self.stand(plus(held, value))).sum();
        self.hit_or_stand(held).max(double)
    }

    fn split(&mut self, pair: u32) -> f64 {
        let hand = |(value, share): (u32, f64)| {
            let held = plus((pair, pair == 1, 1), value);
            share
                * match total(held) {
                    21 if self.house.split_21_is_natural => 1.5,
                    21 => self.stand(held),
                    _ if pair == 1 => self.stand(held),
                    _ => self.two_cards(held),
                }
        };
        2.0 * cards().map(hand).sum::<f64>()
    }
}

fn edge(house: House) -> f64 {
    let mut net = 0.0;
    for (up, of_up) in cards() {
        let makes_natural = |hole: u32| total(plus((up, up == 1, 1), hole)) == 21;
        let natural: f64 =
            cards().filter(|&(hole, _)| makes_natural(hole)).map(|(_, share)| share).sum();
        let mut ends = [0.0; 27];
        for (hole, share) in cards().filter(|&(hole, _)| !makes_natural(hole)) {
            dealer_ends(plus((up, up == 1, 1), hole), share / (1.0 - natural), &mut ends);
        }
        let mut against = Against { house, ends, best: HashMap::new() };
        for ((first, of_first), (second, of_second)) in
            cards().flat_map(|one| cards().map(move |other| (one, other)))
        {
            let held = plus((first, first == 1, 1), second);
            let value = if total(held) == 21 {
                1.5 * if house.natural_always_wins { 1.0 } else { 1.0 - natural }
            } else {
                let split = if first == second { against.split(first) } else { f64::MIN };
                let played = (1.0 - natural) * against.two_cards(held).max(split) - natural;
                if house.early_surrender { played.max(-0.5) } else { played }
            };
            net += of_up * of_first * of_second * value;
        }
    }
    -net
}

#[test]
fn the_best_play_under_each_house_rule_has_the_recursions_edge() {
    let none = House::default();
    let all = House {
        early_surrender: true,
        charlie: 5,
        ties_lose: true,
        natural_always_wins: true,
        split_21_is_natural: true,
        rake: 0.05,
    };
    let mut edges = Vec::new();
    for (rules, house) in [
        ("", none),
        ("surrender=early", House { early_surrender: true, ..none }),
        ("charlie=5", House { charlie: 5, ..none }),
        ("charlie=6", House { charlie: 6, ..none }),
        ("charlie=7", House { charlie: 7, ..none }),
        ("pays.win=1.95", House { rake: 0.05, ..none }),
        ("ties=lose", House { ties_lose: true, ..none }),
        ("natural_always_wins=true", House { natural_always_wins: true, ..none }),
        ("split_21_is_natural=true", House { split_21_is_natural: true, ..none }),
        (
            "surrender=early charlie=5 ties=lose natural_always_wins=true split_21_is_natural=true pays.win=1.95",
            all,
        ),
    ] {
        let flags: String =
            rules.split_whitespace().map(|rule| format!(" --rule {rule}")).collect();
        let solved = run(&format!(
            "rtp --decks infinite --strategy optimal --rule max_hands=2{flags} --json"
        ))
        .json();
        let (solved, due) = (solved["edge"].as_f64().unwrap(), edge(house));
        assert!((solved - due).abs() < 1e-12, "{rules}: {solved} against {due}");
        assert!(!edges.contains(&solved), "{rules} changes nothing");
        edges.push(solved);
    }
}
