//! A row's cards and totals, which may be spread over several columns for each hand.

use super::Entry;
use crate::core::RecordedCard;
use crate::game::Game;
use crate::record::grammar::cards::{TOTALS, ending_in, hands_in};
use crate::record::grammar::{is_among, runs_in, words_of};
use crate::record::import::sheet::cell::{Cell, Kind};
use crate::record::import::sheet::table::TableColumn;
use crate::record::schema::column::{Column, Owner, Part};
use crate::record::{Cards, DealerHand, HandRecord, Reported, limits};
use crate::text::{Invalid, joined, quoted};

/// Words that people write in the place of cards or of a total.
const NO_CARDS: &str =
    "bj blackjack natural bust busted soft hard s h none forgot missed unknown not noted seen";

type Hand = Vec<RecordedCard>;

pub fn may_be_cards(cell: &Cell) -> bool {
    let is_remark = |word: &str| {
        word.starts_with(char::is_alphabetic) && is_among(&word.to_lowercase(), NO_CARDS)
    };
    cell.kind == Kind::NotCalculated || !(cell.says_nothing() || runs_in(&cell.text).all(is_remark))
}

/// The cards of one side of the table, as its columns are read from left to right.
#[derive(Default)]
struct Holding {
    hands: Vec<Hand>,
    split_hands: Vec<Hand>,
    totals: Vec<Option<u64>>,
    /// "Bust" or "BJ", where that stands in the place of cards or of a total.
    ending: Option<Reported>,
}

impl Entry {
    pub(super) fn take_cards(&mut self, cells: &[(&TableColumn, &Cell)], game: Game) {
        let (mut player, mut house) = (Holding::default(), Holding::default());
        for &(column, cell) in cells.iter().filter(|(_, cell)| cell.kind != Kind::NotCalculated) {
            let taken = match column.column {
                Column::Cards(Owner::Player, part) => player.take(column, part, cell, game),
                Column::Cards(_, part) => house.take(column, part, cell, game),
                Column::Field("cards") => spelt_out(column, cell, game)
                    .and_then(|text| text.parse())
                    .map(|Cards(cards)| self.flat.round.cards = Some(cards)),
                _ => Ok(()),
            };
            self.check(column, taken);
        }
        let round = &mut self.flat.round;
        let (house_cards, house_total) =
            (house.hands.pop(), house.totals.into_iter().flatten().max());
        if game == Game::Baccarat {
            (round.player, round.banker) =
                (Some(player.hands.concat()).filter(|it| !it.is_empty()), house_cards);
            (round.player_total, round.banker_total) =
                (player.totals.into_iter().flatten().max(), house_total);
            return;
        }
        (round.dealer, round.dealer_total) = (house_cards, house_total);
        round.dealer_result = house.ending;
        round.hands = Some(player.into_hands()).filter(|hands| !hands.is_empty());
        if round.hands().len() > limits::HANDS {
            self.faults.push(Invalid::new(format!(
                "this round is over the limit of {} hands; separate hands only where you split",
                limits::HANDS
            )));
        }
    }
}

impl Holding {
    fn take(
        &mut self,
        column: &TableColumn,
        part: Part,
        cell: &Cell,
        game: Game,
    ) -> Result<(), Invalid> {
        if part == Part::Total || !may_be_cards(cell) {
            self.ending = self.ending.or(ending_in(&cell.text));
        }
        if part == Part::Total {
            self.totals.extend(
                cell.text.split(['/', '|', ',']).map(total_in).collect::<Result<Vec<_>, _>>()?,
            );
            return Ok(());
        } else if !may_be_cards(cell) {
            return Ok(());
        }
        let is_dealer =
            game == Game::Blackjack && !matches!(column.column, Column::Cards(Owner::Player, _));
        // A column such as "Final hand" gives again the cards of the one before it.
        let restates = part == Part::Whole && column.survey.is_mostly(column.survey.restating);
        let adds_to_pair = self.is_pair() && part != Part::SplitHand && !restates;
        let text = spelt_out(column, cell, game)?;
        let mut hands = match text.trim().parse::<u64>() {
            Ok(total) if is_dealer && TOTALS.contains(&total) => {
                self.totals.push(Some(total));
                return Ok(());
            }
            _ if is_dealer => vec![self.dealers_cards(&text)?],
            _ if game == Game::Baccarat || (part == Part::Piece && !adds_to_pair) => {
                vec![text.parse::<Cards>()?.0]
            }
            _ if adds_to_pair => {
                let pieces = text.split(['/', '|']).take(limits::HANDS + 1);
                pieces
                    .map(|piece| piece.parse().map(|Cards(cards)| cards))
                    .collect::<Result<_, _>>()?
            }
            _ => hands_in(&text)?,
        };
        hands.retain(|hand| !hand.is_empty());

        match (&mut self.hands[..], &mut hands[..]) {
            _ if part == Part::SplitHand => self.split_hands.append(&mut hands),
            ([earlier], [whole]) if restates => *earlier = restated(earlier, whole)?,
            ([earlier], [more]) => earlier.append(more),
            (_, []) => {}
            // A column of the cards that were drawn has them for each hand of a split.
            ([pair], [first, second]) if adds_to_pair => {
                self.hands = vec![[&pair[..1], first].concat(), [&pair[1..], second].concat()];
            }
            _ => self.hands = hands,
        }
        Ok(())
    }

    fn is_pair(&self) -> bool {
        matches!(&self.hands[..], [hand] if hand.len() == 2 && hand[0].rank.value() == hand[1].rank.value())
    }

    fn dealers_cards(&mut self, text: &str) -> Result<Hand, Invalid> {
        let DealerHand { cards, total, ending } = text.parse()?;
        self.totals.extend(total.map(Some));
        self.ending = self.ending.or(ending);
        Ok(cards)
    }

    fn into_hands(mut self) -> Vec<HandRecord> {
        // Beside two split hands, the first column has the pair as it was dealt.
        if self.split_hands.len() > 1 && matches!(&self.hands[..], [pair] if pair.len() == 2) {
            self.hands.clear();
        }
        self.hands.append(&mut self.split_hands);
        let totals = match self.hands.len() {
            // A soft total may be written as 7/17.
            1 => vec![self.totals.into_iter().flatten().max()],
            count if count == self.totals.len() => self.totals,
            count => vec![None; count],
        };
        let result = self.ending.filter(|_| self.hands.len() == 1);
        let hand = |(cards, total)| HandRecord {
            cards: Some(cards),
            total,
            result,
            ..HandRecord::default()
        };
        self.hands.into_iter().zip(totals).map(hand).collect()
    }
}

/// The whole hand, with the cards that an earlier column gave in their places at its start.
fn restated(earlier: &[RecordedCard], whole: &mut [RecordedCard]) -> Result<Hand, Invalid> {
    let starts = |whole: &[RecordedCard]| {
        earlier.len() <= whole.len()
            && earlier.iter().zip(whole).all(|(one, other)| one.as_noted().fits(other.as_noted()))
    };
    if !starts(whole) && whole.len() > 1 {
        whole.swap(0, 1);
    }
    if !starts(whole) {
        invalid!(
            "the hand does not start with {}, which an earlier column gives; correct one of the two columns",
            joined(earlier, " ")
        );
    }
    Ok(whole.to_vec())
}

/// A cell's cards in the common grammar. What a bare number means depends on its column.
fn spelt_out(column: &TableColumn, cell: &Cell, game: Game) -> Result<String, Invalid> {
    let text = cell.trimmed();
    if cell.is_converted() {
        invalid!(
            "the spreadsheet has turned these cards into a date or a number; format the column as text, and type them again"
        );
    }
    Ok(match cell.whole_number() {
        Some(11)
            if column.survey.largest_whole == 11
                && column.survey.cards == 0
                && game == Game::Blackjack =>
        {
            "A".into()
        }
        Some(22..=29) if column.survey.run_together > 0 => format!("{} {}", &text[..1], &text[1..]),
        // At baccarat, a ten or a court card counts 0.
        _ if game == Game::Baccarat && text.contains('0') => {
            let ten_for_zero = |piece: &str| {
                if piece.trim_end_matches([' ', ',', '-', '+']) == "0" {
                    format!("1{piece}")
                } else {
                    piece.into()
                }
            };
            text.split_inclusive([' ', ',', '-', '+']).map(ten_for_zero).collect()
        }
        _ => text.into(),
    })
}

/// Such as `17`, `soft 17` or `22 bust`. A word alone, such as `BJ`, gives no total.
fn total_in(text: &str) -> Result<Option<u64>, Invalid> {
    let spaced = text.replace(|c: char| c.is_ascii_digit(), " ");
    let digits = text.trim_matches(|c: char| !c.is_ascii_digit());
    match digits.parse() {
        _ if !words_of(&spaced).iter().all(|word| is_among(word, NO_CARDS)) => {}
        Ok(total) => return Ok(Some(total)),
        Err(_) if digits.is_empty() => return Ok(None),
        Err(_) => {}
    }
    invalid!("{} is not a total; write a number, such as 17", quoted(text))
}
