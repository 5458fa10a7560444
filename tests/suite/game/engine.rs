//! The rules engine, on cards chosen by hand.

use bjverify::core::{Card, RecordedCard};
use bjverify::game::blackjack::{Action, Turn};
use bjverify::game::*;
use bjverify::profile::{Origin, Settings};
use bjverify::text::joined;

fn cards(text: &str) -> Vec<Card> {
    let suited = text.split(' ').map(|card| {
        if card.ends_with(['C', 'D', 'H', 'S']) { card.into() } else { format!("{card}C") }
    });
    suited.map(|card| card.parse::<RecordedCard>().unwrap().card().unwrap()).collect()
}

pub fn rules(changes: &str) -> Rules {
    let mut settings = Settings::standard(Game::Blackjack).clone();
    for (key, value) in changes.split_whitespace().filter_map(|rule| rule.split_once('=')) {
        settings.set(key.parse().unwrap(), value, Origin::Given).unwrap();
    }
    settings.rules
}

/// Plays the actions, and tells the table as it then stands: each hand with its outcome, or else
/// what may be done.
fn table(changes: &str, shoe: &str, actions: &str) -> String {
    let (rules, shoe, mut round) = (rules(changes), cards(shoe), BlackjackRound::EMPTY);
    let mut run = Run::of(&shoe);
    round.deal(&rules, &mut run).unwrap();
    for action in actions.split_whitespace().map(|action| action.parse::<Action>().unwrap()) {
        assert!(round.legal(&rules).contains(action), "{action} is not legal");
        round.apply(action, &rules, &mut run).unwrap();
    }
    let ranks = |hand: &Hand| joined(hand.cards().iter().map(|card| card.rank()), " ");
    let state = match round.turn {
        Turn::Over => joined(round.hands().iter().map(|hand| round.outcome(hand, &rules)), " "),
        _ => format!("{}: {}", round.active(), joined(round.legal(&rules).iter(), " ")),
    };
    format!("{} v {} = {state}", joined(round.hands().iter().map(ranks), "|"), ranks(&round.dealer))
}

#[test]
fn each_rule_key_changes_the_round_as_it_should() {
    for (rules, shoe, actions, expected) in [
        ("", "10 9 8 9", "stand", "10 8 v 9 9 = push"),
        ("", "10 9 9 9", "stand", "10 9 v 9 9 = win"),
        ("", "10 9 7 9", "stand", "10 7 v 9 9 = lose"),
        ("", "2 10 3 6 K", "stand", "2 3 v 10 6 K = win"),
        ("", "7 10 9 J 5", "hit", "7 9 5 v 10 J = win"),
        ("", "A 10 5 7 9", "hit", "A 5 9 v 10 7 = 0: hit stand"),
        ("", "A 10 5 7 5", "hit", "A 5 5 v 10 7 = win"),
        ("", "10 5 6 6 6", "hit", "10 6 6 v 5 6 = bust"),
        ("dealer_draws_when_all_bust=true", "10 5 6 6 6 2 K", "hit", "10 6 6 v 5 6 2 K = bust"),
        ("", "10 6 7 A", "stand", "10 7 v 6 A = push"),
        ("dealer_hits_soft_17=true", "10 6 7 A 4", "stand", "10 7 v 6 A 4 = lose"),
        ("dealer_hits_soft_17=true", "10 10 7 7", "stand", "10 7 v 10 7 = push"),
        ("dealer_hits_soft_17=true", "10 7 7 A", "stand", "10 7 v 7 A = lose"),
        ("", "A 5 K 5", "", "A K v 5 5 = blackjack"),
        ("", "A K K A", "", "A K v K A = push"),
        ("", "9 K 2 A", "", "9 2 v K A = lose"),
        ("peek=false", "9 K 2 A K", "double", "9 2 K v K A = lose"),
        ("", "A A K 10", "even_money", "A K v A 10 = even money"),
        ("natural_always_wins=true", "A K K A", "", "A K v K A = blackjack"),
        ("ties=lose", "10 9 8 9", "stand", "10 8 v 9 9 = lose"),
        ("ties=lose", "A K K A", "", "A K v K A = push"),
        ("surrender=early", "10 K 6 A", "surrender", "10 6 v K A = surrender"),
        // The peek ends the round before the hit is dealt.
        ("surrender=early", "10 K 6 A 5", "hit", "10 6 v K A = lose"),
        ("charlie=5", "2 10 2 6 2 2 3 5", "hit hit hit", "2 2 2 2 3 v 10 6 = win"),
        (
            "charlie=5 dealer_draws_when_all_bust=true",
            "2 10 2 6 2 2 3 5",
            "hit hit hit",
            "2 2 2 2 3 v 10 6 5 = win",
        ),
        ("charlie=5 deal=no_hole", "2 10 2 2 2 3 A", "hit hit hit", "2 2 2 2 3 v 10 A = lose"),
        ("charlie=5", "2 10 2 6 2 6 K", "hit hit hit", "2 2 2 6 K v 10 6 = bust"),
        (
            "split_21_is_natural=true",
            "A 10 A 6 K 9 5",
            "split",
            "A K|A 9 v 10 6 5 = blackjack lose",
        ),
        ("", "A 10 A 6 K 9 5", "split", "A K|A 9 v 10 6 5 = push lose"),
        ("", "A A K 5", "", "A K v A 5 = 0: insurance no_insurance even_money"),
        ("", "9 A 9 K", "insurance", "9 9 v A K = lose"),
        ("insurance=ace_unless_natural", "A A K 5", "", "A K v A 5 = blackjack"),
        ("insurance=ace_unless_natural", "9 A K 5", "", "9 K v A 5 = 0: insurance no_insurance"),
        ("insurance=none", "9 A K 5", "", "9 K v A 5 = 0: hit stand double"),
        ("deal=pairs", "10 8 9 9", "stand", "10 8 v 9 9 = push"),
        ("deal=no_hole", "5 K 6 9 A", "double", "5 6 9 v K A = lose"),
        ("deal=no_hole", "10 K 6 9", "hit", "10 6 9 v K = bust"),
        ("deal=no_hole", "10 A 6 9 2", "insurance hit", "10 6 9 v A 2 = bust"),
        ("deal=no_hole", "A 5 K 2", "", "A K v 5 2 = blackjack"),
        ("surrender=late", "10 9 6 2", "surrender", "10 6 v 9 2 = surrender"),
        ("surrender=late peek=false", "10 K 6 A", "surrender", "10 6 v K A = lose"),
        ("surrender=late", "2 9 3 2 4", "hit", "2 3 4 v 9 2 = 0: hit stand"),
        ("surrender=late", "8 9 8 2 7", "split", "8 7|8 v 9 2 = 0: hit stand double"),
        ("double=9-11", "4 9 5 2", "", "4 5 v 9 2 = 0: hit stand double"),
        ("double=9-11", "3 9 5 2", "", "3 5 v 9 2 = 0: hit stand"),
        ("double=10-11", "4 9 5 2", "", "4 5 v 9 2 = 0: hit stand"),
        ("double=10-11", "6 9 5 2", "", "6 5 v 9 2 = 0: hit stand double"),
        ("double=10-11", "7 9 5 2", "", "7 5 v 9 2 = 0: hit stand"),
        ("double_after_split=false", "8 9 8 2 3", "split", "8 3|8 v 9 2 = 0: hit stand"),
        ("double_after_split=false", "8 9 3 2", "", "8 3 v 9 2 = 0: hit stand double"),
        ("", "K 9 10 2", "", "K 10 v 9 2 = 0: hit stand double split"),
        ("split_by=rank", "K 9 10 2", "", "K 10 v 9 2 = 0: hit stand double"),
        ("split_by=rank", "K 9 K 2", "", "K K v 9 2 = 0: hit stand double split"),
        ("max_hands=1", "8 9 8 2", "", "8 8 v 9 2 = 0: hit stand double"),
        ("", "2 9 2 2 3", "hit", "2 2 3 v 9 2 = 0: hit stand"),
        // The same split of fours, with 7, 6 and 5 to come, at four kinds of table.
        ("", "4 10 4 7 7 6 5", "split hit stand stand", "4 7 6|4 5 v 10 7 = push lose"),
        (
            "split_deal=together",
            "4 10 4 7 7 6 5",
            "split hit stand stand",
            "4 7 5|4 6 v 10 7 = lose lose",
        ),
        (
            "split_deal=together split_plays_first=second",
            "4 10 4 7 7 6 5",
            "split hit stand stand",
            "4 7|4 6 5 v 10 7 = lose lose",
        ),
        (
            "split_deal=together_reversed",
            "4 10 4 7 7 6 5",
            "split hit stand stand",
            "4 6 5|4 7 v 10 7 = lose lose",
        ),
        ("", "K 9 Q 9 J 10 2", "split split split", "K 2|10|J|Q v 9 9 = 0: hit stand double"),
        ("", "K 9 Q 9 2 J 3", "split stand split", "K 2|Q 3|J v 9 9 = 1: hit stand double"),
        (
            "split_deal=together",
            "K 9 Q 9 2 J 3 4",
            "split stand split",
            "K 2|Q 3|J 4 v 9 9 = 1: hit stand double",
        ),
        (
            "split_deal=together_reversed",
            "K 9 Q 9 J 2 3 4",
            "split stand split",
            "K 2|Q 4|J 3 v 9 9 = 1: hit stand double",
        ),
        (
            "split_plays_first=second",
            "K 9 Q 9 J 2 3",
            "split split stand",
            "K|Q 3|J 2 v 9 9 = 1: hit stand double",
        ),
        ("max_hands=3", "K 9 Q 9 J 10", "split split", "K 10|J|Q v 9 9 = 0: hit stand double"),
        ("", "K 5 Q 5 5 K 9 9", "split hit stand", "K 5 K|Q 9 v 5 5 9 = bust push"),
        ("", "K 5 Q 5 5 K 5 K", "split hit hit", "K 5 K|Q 5 K v 5 5 = bust bust"),
        ("", "K 9 Q 9 A 9", "split stand", "K A|Q 9 v 9 9 = win win"),
        ("split_21_plays=true", "K 9 Q 9 A", "split", "K A|Q v 9 9 = 0: hit stand double"),
        ("", "A 9 A 9 K A", "split", "A K|A A v 9 9 = win lose"),
        ("resplit_aces=true", "A 9 A 9 K A", "split", "A K|A A v 9 9 = 1: stand split"),
        ("hit_split_aces=true", "A 9 A 9 A", "split", "A A|A v 9 9 = 0: hit stand"),
    ] {
        assert_eq!(table(rules, shoe, actions), expected, "{rules}");
    }
}

#[test]
fn the_banker_follows_the_whole_tableau() {
    // A row for each banker total; a column for each third card of the player's, 0 to 9, and last
    // for none.
    let tableau = [
        "DDDDDDDDDDD",
        "DDDDDDDDDDD",
        "DDDDDDDDDDD",
        "DDDDDDDD-DD",
        "--DDDDDD--D",
        "----DDDD--D",
        "------DD---",
        "-----------",
    ];
    let card = |points: usize| Card::of_value(if points == 0 { 10 } else { points as u8 });
    for (player, banker, third) in (0..1000).map(|n| (n / 100, n / 10 % 10, n % 10)) {
        let shoe = [card(player), card(banker), card(0), card(0), card(third), card(third)];
        let round = BaccaratRound::play(&Rules::STANDARD, &mut Run::of(&shoe)).unwrap();
        let goes_on = player < 8 && banker < 8;
        let banker_draws =
            goes_on && tableau[banker].as_bytes()[if player <= 5 { third } else { 10 }] == b'D';
        assert_eq!(
            [round.player.cards().len(), round.banker.cards().len()],
            [2 + usize::from(goes_on && player <= 5), 2 + usize::from(banker_draws)]
        );
    }
}

#[test]
fn side_bets_have_their_categories() {
    for (three, pairs, poker) in [
        ("7H 7H 7H", "perfect", "suited_trips"),
        ("7H 7D 7H", "colored", "trips"),
        ("7S 7C 8S", "colored", "lose"),
        ("7H 7S 8H", "mixed", "lose"),
        ("7H 7H 8H", "perfect", "flush"),
        ("KH QH AH", "lose", "straight_flush"),
        ("3H AS 2H", "lose", "straight"),
        ("9H JS 10H", "lose", "straight"),
        ("KH AS 2H", "lose", "lose"),
    ] {
        let three = cards(three);
        assert_eq!(
            [Bet::PerfectPairs, Bet::TwentyOnePlusThree]
                .map(|bet| bet.at_the_deal([three[0], three[1]], three[2]).word()),
            [pairs, poker]
        );
    }
}

#[test]
fn baccarat_bets_have_their_categories() {
    for (shoe, expected) in [
        (
            "4H 3 4H 3D",
            "player=win player_pair=win banker_pair=win either_pair=win perfect_pair=win player_bonus=natural",
        ),
        (
            "K 4H 8 4H",
            "player=push banker=push tie=win banker_pair=win either_pair=win perfect_pair=win player_bonus=push banker_bonus=push",
        ),
        ("3 K 3D 6", "player=push banker=push tie=win player_pair=win either_pair=win"),
        ("K K Q Q 9 K", "player=win player_bonus=by_9"),
        ("K K Q Q K 4", "banker=win banker_bonus=by_4"),
        ("K K Q Q A 7", "banker=win banker_bonus=by_6"),
        ("K K Q Q K 3", "banker=win"),
        ("K K 8 9", "banker=win banker_bonus=natural"),
    ] {
        let round = BaccaratRound::play(&Rules::STANDARD, &mut Run::of(&cards(shoe))).unwrap();
        let ends = Bet::ALL
            .iter()
            .map(|&bet| (bet, bet.at_baccarat(&round)))
            .filter(|&(_, category)| category != Category::Lose);
        assert_eq!(joined(ends.map(|(bet, category)| format!("{bet}={category}")), " "), expected);
    }
}
