//! Lists of cards: `7H 10C`, `AK`, `10-8`, `3h5d`, `King of hearts`, `♠J - ♥10`, `10 6 K (26)`.

use super::{is_among, look_up, words_of};
use crate::core::{Rank, RecordedCard, Suit, hard_total};
use crate::game::baccarat::total_of;
use crate::record::{Reported, Round, limits};
use crate::text::{Invalid, items_of, quoted};
use std::ops::RangeInclusive;
use std::str::FromStr;

const RANKS: [(u8, &str); 13] = [
    (1, "ace 1"),
    (2, "two deuce"),
    (3, "three"),
    (4, "four"),
    (5, "five"),
    (6, "six"),
    (7, "seven"),
    (8, "eight"),
    (9, "nine"),
    (10, "ten"),
    (11, "jack"),
    (12, "queen"),
    (13, "king"),
];
const SUITS: [(Suit, &str); 4] = [
    (Suit::Clubs, "club clubs"),
    (Suit::Diamonds, "diamond diamonds"),
    (Suit::Hearts, "heart hearts"),
    (Suit::Spades, "spade spades"),
];
/// Words that people write beside cards, and that add nothing to them.
const REMARKS: &str = "of and then bust busts busted bj blackjack natural soft hard total split";
const FACE_DOWN: &str = "? ?? x xx hidden hole";
const BETWEEN_CARDS: &str = ",、，+-–—/|;&>→()[]\"'";
/// Numbers that are more likely a hand's total than its cards.
pub const TOTALS: RangeInclusive<u64> = 11..=31;

/// Cards that were all seen.
pub struct Cards(pub Vec<RecordedCard>);

/// The dealer's cards, which may end in one that is face down, as in `9 ?`.
pub struct DealerCards(pub Vec<RecordedCard>);

/// The dealer's cards as a person gives them. `9 ? (19)` and `6 bust` also say how the hand ended.
#[derive(Debug, Clone)]
pub struct DealerHand {
    pub cards: Vec<RecordedCard>,
    pub total: Option<u64>,
    pub ending: Option<Reported>,
}

/// All that a text says of one hand.
#[derive(Default)]
pub struct Written {
    pub cards: Vec<RecordedCard>,
    /// A total that is written beside the cards, and that they do not add up to.
    other_total: Option<u64>,
    /// Likewise "bust" or "BJ", where the cards do not show it.
    other_ending: Option<Reported>,
    has_face_down: bool,
}

impl FromStr for Cards {
    type Err = Invalid;

    fn from_str(text: &str) -> Result<Self, Invalid> {
        let written: Written = text.parse()?;
        if written.has_face_down {
            invalid!(
                "{} has an unknown card; fill it in, since only the dealer's cards may be left out",
                quoted(text)
            );
        }
        written.only_cards(text).map(Self)
    }
}

impl FromStr for DealerCards {
    type Err = Invalid;

    fn from_str(text: &str) -> Result<Self, Invalid> {
        text.parse::<Written>()?.only_cards(text).map(Self)
    }
}

impl FromStr for DealerHand {
    type Err = Invalid;

    fn from_str(text: &str) -> Result<Self, Invalid> {
        let mut written: Written = text.parse()?;
        let is_short = written.cards.len() <= 2;
        let total = written.other_total.take_if(|total| is_short && *total >= 17);
        let ending = written.other_ending.take();
        Ok(Self { cards: written.only_cards(text)?, total, ending })
    }
}

impl DealerHand {
    /// A round with nothing but this hand.
    pub fn into_round(self) -> Round {
        Round {
            dealer: Some(self.cards),
            dealer_total: self.total,
            dealer_result: self.ending,
            ..Round::default()
        }
    }
}

impl FromStr for Written {
    type Err = Invalid;

    fn from_str(text: &str) -> Result<Self, Invalid> {
        let usual = items_of(text).take(limits::LIST_ITEMS + 1).map(str::parse).collect();
        let written = match usual {
            Ok(cards) => Self { cards, ..Self::default() },
            Err(_) => scan(text)?,
        };
        if written.cards.len() > limits::LIST_ITEMS {
            invalid!("this list is over the limit of {} items", limits::LIST_ITEMS);
        }
        Ok(written)
    }
}

impl Written {
    fn only_cards(self, text: &str) -> Result<Vec<RecordedCard>, Invalid> {
        let text = quoted(text);
        match (self.other_total, self.other_ending) {
            (Some(total), _) => invalid!(
                "the cards in {text} do not add up to {total}; correct them, or leave out the total"
            ),
            (_, Some(ending)) => {
                invalid!(
                    "the cards in {text} do not make a {ending}; correct them, or leave out the word"
                )
            }
            (None, None) => Ok(self.cards),
        }
    }

    fn take(&mut self, word: &str, waiting_suit: &mut Option<Suit>) -> Result<(), Invalid> {
        if is_among(&word.to_lowercase(), FACE_DOWN) {
            self.has_face_down = true;
            return Ok(());
        }
        if let Some(suit) = suit_named(word) {
            // A suit on its own follows its rank, unless the text began with a suit.
            match self.cards.last_mut().filter(|card| card.suit.is_none()) {
                Some(card) => card.suit = Some(suit),
                None if waiting_suit.is_none() => *waiting_suit = Some(suit),
                None => return Err(unknown(word)),
            }
            return Ok(());
        }
        // A site may draw the hole card to the left of the up-card. Any other gap hides a card's place.
        if self.has_face_down && !self.cards.is_empty() {
            invalid!(
                "a card is listed after one that you did not see; list only the cards before the unknown one"
            );
        }
        for mut card in cards_in(word)? {
            card.suit = card.suit.or_else(|| waiting_suit.take());
            self.cards.push(card);
        }
        Ok(())
    }
}

fn scan(text: &str) -> Result<Written, Invalid> {
    // Phones put a variation selector after a suit symbol.
    let plain = text.replace(['\u{fe0e}', '\u{fe0f}'], "").replace('?', " ? ");
    let (cards, total) = split_off_total(&plain);
    let words = cards.split(|c: char| c.is_whitespace() || BETWEEN_CARDS.contains(c));
    let (mut written, mut waiting_suit) = (Written::default(), None);
    for word in words.filter(|word| !word.is_empty()).take(4 * limits::LIST_ITEMS) {
        let word = word.trim_end_matches(['.', '!', ':']);
        if !word.is_empty() && !is_among(&word.to_lowercase(), REMARKS) {
            written.take(word, &mut waiting_suit)?;
        }
    }
    if waiting_suit.is_some() || (written.cards.is_empty() && !written.has_face_down) {
        return Err(unknown(text));
    }
    written.other_total = total.filter(|&total| !adds_up_to(&written.cards, total));
    // Baccarat's naturals are 8 and 9.
    let is_natural = text.to_lowercase().contains("natural")
        && written.cards.len() == 2
        && total_of(&written.cards) >= 8;
    written.other_ending =
        ending_in(text).filter(|&ending| !is_natural && !shows(&written.cards, ending));
    Ok(written)
}

/// "Bust" or "blackjack", if the text says either.
pub fn ending_in(text: &str) -> Option<Reported> {
    let endings =
        [(Reported::Bust, "bust busts busted"), (Reported::Blackjack, "bj blackjack natural")];
    words_of(text).iter().find_map(|word| look_up(word, &endings))
}

/// People call any 21 a blackjack.
fn shows(cards: &[RecordedCard], ending: Reported) -> bool {
    match ending {
        Reported::Bust => hard_total(cards) > 21,
        _ => adds_up_to(cards, 21),
    }
}

/// Takes `(26)`, `= 26` or a plain `26` off the end of some cards.
fn split_off_total(text: &str) -> (&str, Option<u64>) {
    let numbers = |tail: &str| -> Option<u64> {
        let words = words_of(tail).into_iter().filter(|word| !is_among(word, REMARKS));
        // A soft total may be written as 7/17.
        words.map(|word| word.parse().ok()).collect::<Option<Vec<u64>>>()?.into_iter().max()
    };
    let has_cards = |head: &str| head.contains(char::is_alphanumeric);
    if let Some((head, tail)) = text.rsplit_once(['(', '=']).filter(|(head, _)| has_cards(head))
        && let Some(total) = numbers(tail)
    {
        return (head, Some(total));
    }
    let last = text.trim_end().rsplit_once(' ').filter(|(head, _)| has_cards(head));
    match last.and_then(|(head, tail)| Some((head, tail.parse().ok()?))) {
        Some((head, total)) if total > 11 && TOTALS.contains(&total) => (head, Some(total)),
        _ => (text, None),
    }
}

/// At blackjack with an ace as 1 or 11, or at baccarat.
pub fn adds_up_to(cards: &[RecordedCard], total: u64) -> bool {
    let hard = hard_total(cards);
    let has_ace = cards.iter().any(|card| card.rank == Rank::ACE);
    total == hard
        || (has_ace && total == hard + 10)
        || ((2..=3).contains(&cards.len()) && total == u64::from(total_of(cards)))
}

pub fn suit_named(word: &str) -> Option<Suit> {
    let word = word.to_lowercase();
    word.parse().ok().and_then(Suit::from_char).or_else(|| look_up(&word, &SUITS))
}

fn rank_named(word: &str) -> Option<Rank> {
    Rank::from_name(word).or_else(|| Rank::new(look_up(&word.to_lowercase(), &RANKS)?))
}

/// Beside a named suit, casinos also number the ranks from 1 to 13.
pub fn card_of(rank: &str, suit: &str) -> Result<RecordedCard, Invalid> {
    let number = || Rank::new(rank.parse().ok()?);
    match rank_named(rank).or_else(number).zip(suit_named(suit)) {
        Some((rank, suit)) => Ok(RecordedCard::new(rank, Some(suit))),
        None => Err(unknown(&format!("{rank} of {suit}"))),
    }
}

/// The cards of one word, such as `king`, `heart:1`, `ak` or `3h5d`.
fn cards_in(word: &str) -> Result<Vec<RecordedCard>, Invalid> {
    if let Some(rank) = rank_named(word) {
        return Ok(vec![RecordedCard::new(rank, None)]);
    }
    if let Some((one, other)) = word.split_once([':', '_']) {
        return Ok(vec![card_of(other, one).or_else(|_| card_of(one, other))?]);
    }
    if word.parse::<u64>().is_ok_and(|number| TOTALS.contains(&number)) {
        invalid!(
            "{word} looks like a total; write the cards, with A for an ace and a space between them, such as A 7"
        );
    }
    run_together(word).ok_or_else(|| unknown(word))
}

/// Either every card has its suit or none has, since `AKs` is how poker players write two suited cards.
pub fn run_together(word: &str) -> Option<Vec<RecordedCard>> {
    let take_suit = |rest: &mut &str| {
        let first = rest.chars().next()?;
        Suit::from_char(first).inspect(|_| *rest = &rest[first.len_utf8()..])
    };
    let is_suit_first = word.starts_with(|c| Suit::from_char(c).is_some());
    let (mut rest, mut cards) = (word, Vec::new());
    while !rest.is_empty() {
        let before = if is_suit_first { take_suit(&mut rest) } else { None };
        let (name, after) = rest.split_at_checked(if rest.starts_with("10") { 2 } else { 1 })?;
        rest = after;
        let suit = if is_suit_first { before } else { take_suit(&mut rest) };
        cards.push(RecordedCard::new(Rank::from_name(name)?, suit));
    }
    let is_even = cards.windows(2).all(|pair| pair[0].suit.is_some() == pair[1].suit.is_some());
    is_even.then_some(cards)
}

fn unknown(text: &str) -> Invalid {
    Invalid::new(format!(
        "unknown card {}; write a rank (A, 2 to 10, J, Q, K) and, if you know it, a suit (C, D, H, S), such as 10C",
        quoted(text)
    ))
}

/// The player's hands, with `/` or `|` between those of a split.
pub fn hands_in(text: &str) -> Result<Vec<Vec<RecordedCard>>, Invalid> {
    let cards_of = |piece: &str| piece.parse().map(|Cards(cards)| cards);
    let split_at = |marks: &[char]| -> Result<Vec<_>, Invalid> {
        let pieces = text.split(marks).filter(|piece| !piece.trim().is_empty());
        pieces.take(limits::HANDS + 1).map(cards_of).collect()
    };
    // Other marks separate hands only where each piece could be a hand of one split: `8-3-K, 8-10`.
    let is_split = |hands: &Vec<Vec<RecordedCard>>| {
        let value = |hand: &Vec<RecordedCard>| hand.get(1).map(|_| hand[0].rank.value());
        hands.len() > 1
            && hands.iter().all(|it| value(it).is_some() && value(it) == value(&hands[0]))
    };
    let marks =
        ['|', '\n', ';', '&', '+', ',', ' '].into_iter().filter(|&mark| text.contains(mark));
    if !text.contains('/')
        && let Some(hands) = marks.filter_map(|mark| split_at(&[mark]).ok()).find(is_split)
    {
        return Ok(hands);
    }
    match split_at(&['|', '/']) {
        Ok(hands) if hands.iter().any(|hand| hand.len() > 1) => Ok(hands),
        Err(_) if text.contains('|') => split_at(&['|']),
        // The slash may separate single cards, as in `K/7`, or be in a soft total.
        _ => Ok(vec![cards_of(text)?]),
    }
}
