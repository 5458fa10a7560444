"""Confirm a complete bjverify/1 record of blackjack or baccarat, or say why not.

    python3 check.py FILE        exit 0: confirmed    1: not confirmed    2: wrong call, or FILE is not JSON

This file was written from the protocols and the rules, not from bjverify's code, and needs only Python 3.10.
It knows the profiles v1, liqd and stake. It shuffles each shoe from the seeds, replays each round with the player's
decisions and stakes, and requires the record to say exactly what the replay gives.

An epoch is everything dealt from one pair of seeds. FILE has one epoch, a list of them, or one to a line. A complete
record lists its epochs and rounds oldest first, from the profile's first nonce, with none left out. "Not confirmed" is
no accusation: a true record is refused too if it is partial, or has a field that this file does not know. `rules` and
`paytable` are such fields, because the commitment does not bind them: a casino could choose them after the bets.

No record can prove that the commitment was shown before the client seed was chosen, that the stakes and decisions
are the player's own, or that no round followed the last one.
"""

import hashlib
import hmac
import json
import re
import struct
import sys
from collections.abc import Iterator
from contextlib import contextmanager, nullcontext
from dataclasses import dataclass, field
from decimal import Context, Decimal
from fractions import Fraction
from itertools import count
from pathlib import Path
from typing import Any

Fields = dict[str, Any]  # A JSON object.
Card = str  # The rank, then the suit: "10C", "AS".
RANKS = ["A", "2", "3", "4", "5", "6", "7", "8", "9", "10", "J", "Q", "K"]


# ---- The three tables ----
@dataclass(frozen=True)
class Rules:
    """The blackjack rules that differ between the tables. The defaults are v1's."""

    insurance: str = "ace"  # When insurance is offered: always under an ace, or only if the player has no natural.
    max_hands: int = 4
    split_by: str = "value"
    split_deal: str = "in_turn"  # Or "together": both split hands get their second card before either plays.
    split_plays_first: str = "first"
    split_21_plays: bool = False  # Whether a two-card 21 after a split still waits for a decision.
    dealer_draws_when_all_bust: bool = False


RULES = {
    "v1": Rules(),
    "liqd": Rules(insurance="ace_unless_natural", max_hands=2, split_deal="together", split_plays_first="second",
                  split_21_plays=True, dealer_draws_when_all_bust=True),
    "stake": Rules(max_hands=2, split_by="rank", split_deal="together"),
}
# What a bet returns for each unit staked, the stake included: 2:1 is 3. A bet that loses returns nothing.
SIDE_BETS = {"perfect_pairs.perfect": "26", "perfect_pairs.colored": "14", "perfect_pairs.mixed": "7",
             "21+3.suited_trips": "101", "21+3.straight_flush": "41", "21+3.trips": "31", "21+3.straight": "11",
             "21+3.flush": "6"}
MAIN_BETS = {"player": "2", "player.push": "1", "banker": "1.95", "banker.push": "1", "tie": "9"}
PRICES = {
    ("v1", "blackjack"): {"insurance": "3"} | SIDE_BETS,
    ("v1", "baccarat"): MAIN_BETS | {"player_pair": "12", "banker_pair": "12"},
    ("liqd", "blackjack"): {"insurance": "3"} | SIDE_BETS,
    ("stake", "blackjack"): {"insurance": "3"},
    ("stake", "baccarat"): MAIN_BETS,
}

# ---- Reading a record strictly ----
LABELS = {"id", "note", "extra"}  # An epoch or a round may have these. They claim nothing, and nothing else is skipped.
EPOCH_FIELDS = {"format", "profile", "game", "decks", "server_seed", "client_seed", "commitment", "next_commitment",
                "first_nonce", "last_nonce", "rounds"}
OPTIONAL = {"position", "bets", "hands.doubled", "hands.payout"}  # The round's other fields settle these.


class Refusal(Exception):
    """The reason why a record is not confirmed."""


def require(condition: object, reason: str) -> None:
    if not condition:
        raise Refusal(reason)


@contextmanager
def within(place: str) -> Iterator[None]:
    """Name the place, such as "epoch 2", in any refusal."""
    try:
        yield
    except Refusal as refusal:
        raise Refusal(f"{place}: {refusal}") from None


def get(fields: object, name: str, *types: type) -> Any:
    """A field that must be there. Its type must match exactly, because Python would take true for the number 1."""
    if not isinstance(fields, dict) or name not in fields:
        raise Refusal(f"{name} is missing")
    require(type(fields[name]) in types, f"{name} has the wrong type")
    return fields[name]


def amount(value: object, name: str) -> Fraction:
    """A sum of money, exactly as written. JSON's numbers are read as Decimal, so no float ever rounds one."""
    is_decimal = re.fullmatch(r"[0-9]{1,64}(\.[0-9]{1,64})?([eE][-+]?[0-9]{1,2})?", str(value))
    require(is_decimal, f"{name} is {value!r}, which is not an amount")
    return Fraction(str(value))


def compare(recorded: object, expected: object, name: str = "") -> None:
    """Require the recorded value to be the expected one, at every depth and with no field left over."""
    if isinstance(expected, dict) and isinstance(recorded, dict):
        for key in expected | recorded:
            path = f"{name}.{key}" if name else key
            require(key in expected, f"the field {path!r} is unknown")
            if key in recorded:
                compare(recorded[key], expected[key], path)
            else:
                require(path in OPTIONAL, f"{path} is missing")
    elif name in ("hands", "boxes") and isinstance(expected, list) and isinstance(recorded, list):
        require(len(recorded) == len(expected), f"there are {len(recorded)} {name}, but should be {len(expected)}")
        for index, item in enumerate(recorded):
            with within(f"{'hand' if name == 'hands' else 'box'} {index + 1}"):
                compare(item, expected[index], name if name == "hands" else "")  # A box has a round's own fields.
    elif isinstance(expected, Fraction):
        in_decimal = Context(prec=200).divide(expected.numerator, expected.denominator)
        require(amount(recorded, name) == expected, f"{name} is {recorded}, but should be {in_decimal:f}")
    else:
        same = type(recorded) is type(expected) and recorded == expected
        require(same, f"{name} is {recorded!r}, but should be {expected!r}")


# ---- From the seeds to the cards ----
def key_and_commitment(profile: str, server_seed: str) -> tuple[bytes, str]:
    """The HMAC key that a server seed gives, and the hash that the casino must have shown for that seed."""
    key = text = server_seed.encode()
    if profile != "stake":
        digits = 64 if profile == "v1" else 32
        require(re.fullmatch("(0x)?" + "[0-9a-fA-F]" * digits, server_seed), f"server_seed is not {digits} hex digits")
        key = bytes.fromhex(server_seed[-digits:])
    require(key, "server_seed is empty")
    return key, hashlib.sha256(key if profile == "v1" else text).hexdigest()


def words(key: bytes, client_seed: str, nonce: int, counters: Iterator[int]) -> Iterator[int]:
    """The random numbers: each counter gives one HMAC-SHA256 digest, read as eight big-endian 32-bit words."""
    for counter in counters:
        digest = hmac.digest(key, f"{client_seed}:{nonce}:{counter}".encode(), "sha256")
        yield from struct.unpack(">8I", digest)


def lemire(stream: Iterator[int], n: int) -> int:
    """v1's number below n. A few words are rejected, so that every number is equally likely."""
    return next(word * n // 2**32 for word in stream if word * n % 2**32 >= 2**32 % n)


def modulo(stream: Iterator[int], n: int) -> int:
    """liqd's number below n. Words above the last whole multiple of n are rejected, for the same reason."""
    return next(word % n for word in stream if word < 2**32 // n * n)


def shuffle(profile: str, key: bytes, client_seed: str, nonce: int, decks: int) -> list[Card]:
    """The cards of one nonce, in the order in which they are dealt."""
    stream = words(key, client_seed, nonce, count())
    if profile == "stake":
        # Stake has unlimited decks: each word picks one of 52 cards, 2D 2H 2S 2C 3D ... AC. 320 cover seven boxes.
        deck = [rank + suit for rank in [*RANKS[1:], "A"] for suit in "DHSC"]
        return [deck[next(stream) * 52 // 2**32] for _ in range(320)]
    cards = [rank + suit for suit in ("CDHS" if profile == "v1" else "CHSD") for rank in RANKS] * decks
    for i in range(len(cards) - 1, 0, -1):  # Fisher-Yates, from the last place down.
        if profile == "v1":
            j = lemire(stream, i + 1)
        else:  # liqd's counter is the place i, and a million more each time that all eight words are rejected.
            j = modulo(words(key, client_seed, nonce, count(i, 1_000_000)), i + 1)
        cards[i], cards[j] = cards[j], cards[i]
    return cards


@dataclass
class Shoe:
    cards: list[Card]
    position: int = 0  # How many cards are out, which is also the place of the next card.

    def draw(self) -> Card:
        require(self.position < len(self.cards), "the round runs past the last card, and no rule covers that")
        self.position += 1
        return self.cards[self.position - 1]

    def opening(self, profile: str, boxes: int = 1) -> list[list[Card]]:
        """Two cards for each box, and last the house's two. Stake deals them in pairs, and the others in turn."""
        seats = boxes + 1
        cards = [self.draw() for _ in range(2 * seats)]
        return [cards[2 * seat : 2 * seat + 2] if profile == "stake" else cards[seat::seats] for seat in range(seats)]


def rank_of(card: Card) -> int:
    """1 for an ace, up to 13 for a king."""
    return RANKS.index(card[:-1]) + 1


def value_of(card: Card) -> int:
    return min(rank_of(card), 10)


def settle_bets(record: Fields, prices: dict[str, str], outcomes: dict[str, str | None]) -> dict[str, Fields]:
    """The stake and payout of each bet in a round. `outcomes` names the price that each bet won, or None if it lost."""
    settled = {}
    for name, bet in (get(record, "bets", dict) if "bets" in record else {}).items():
        with within(f"bet {name!r}"):
            has_price = any(price.split(".")[0] == name for price in prices)
            require(has_price and name in outcomes, "the table has no such bet in this round")
            stake, won = amount(get(bet, "stake", str, int, Decimal), "stake"), outcomes[name]
            settled[name] = {"stake": stake, "payout": stake * Fraction(prices[won] if won else 0)}
    return settled


# ---- Blackjack ----
@dataclass
class Hand:
    cards: list[Card]
    doubled: bool = False


@dataclass
class Box:
    """One place at the table, once its hands are played."""

    actions: list[Any]
    stake: Fraction
    bets: dict[str, Fields]
    hands: list[Hand]
    natural: bool
    needs_dealer: bool  # Whether the dealer would draw if this box were alone at the table.


def total(cards: list[Card]) -> int:
    """A blackjack total. One ace counts as 11 unless that would bust the hand."""
    hard = sum(value_of(card) for card in cards)
    return hard + 10 if hard <= 11 and any(rank_of(card) == 1 for card in cards) else hard


def allowed_actions(rules: Rules, cards: list[Card], hand_count: int) -> list[str]:
    """What the player may do with a hand. An empty list means that the hand is over. No table offers surrender."""
    just_split = hand_count > 1 and len(cards) == 2
    if just_split and rank_of(cards[0]) == 1:  # Split aces get one card each.
        return []
    if total(cards) >= 21 and not (just_split and rules.split_21_plays):
        return []
    if len(cards) > 2:
        return ["hit", "stand"]
    measure = value_of if rules.split_by == "value" else rank_of
    may_split = measure(cards[0]) == measure(cards[1]) and hand_count < rules.max_hands
    return ["hit", "stand", "double", "split"] if may_split else ["hit", "stand", "double"]


def play_hands(rules: Rules, shoe: Shoe, opening: list[Card], actions: list[Any]) -> list[Hand]:
    """Play the player's cards, taking each decision off the front of `actions`. The hands return in table order."""
    hands = [Hand(list(opening))]
    waiting = [hands[0]]  # The unfinished hands, in the order in which they play.
    while waiting:
        hand = waiting.pop(0)
        if len(hand.cards) == 1:  # At v1, a split hand gets its second card only when its turn comes.
            hand.cards.append(shoe.draw())
        allowed = allowed_actions(rules, hand.cards, len(hands))
        if not allowed:
            continue
        require(actions, f"the seeds give the hand {hand.cards}, which needs a decision, but the actions have ended")
        action = actions.pop(0)
        require(action in allowed, f"the seeds give the hand {hand.cards}, which may {allowed}, but not {action!r}")
        if action == "hit":
            hand.cards.append(shoe.draw())
            waiting.insert(0, hand)
        elif action == "double":
            hand.cards.append(shoe.draw())
            hand.doubled = True
        elif action == "split":
            new_hand = Hand([hand.cards.pop()])
            hands.insert(len(hands) - len(waiting), new_hand)  # Directly after its parent, before the waiting hands.
            if rules.split_deal == "together":
                hand.cards.append(shoe.draw())
                new_hand.cards.append(shoe.draw())
            waiting = ([hand, new_hand] if rules.split_plays_first == "first" else [new_hand, hand]) + waiting
    return hands


def hand_return(cards: list[Card], natural: bool, dealer: list[Card]) -> Fraction:
    """What a hand returns for each unit staked. A natural is 21 in the opening two cards, and pays 3:2."""
    if len(dealer) == 2 and total(dealer) == 21:
        return Fraction(1 if natural else 0)
    if natural:
        return Fraction(5, 2)
    if total(cards) > 21:
        return Fraction(0)
    if total(dealer) > 21 or total(cards) > total(dealer):
        return Fraction(2)
    return Fraction(1 if total(cards) == total(dealer) else 0)


def perfect_pairs(first: Card, second: Card) -> str | None:
    if rank_of(first) != rank_of(second):
        return None
    if first == second:
        return "perfect_pairs.perfect"
    return "perfect_pairs.colored" if (first[-1] in "DH") == (second[-1] in "DH") else "perfect_pairs.mixed"


def twenty_one_plus_three(cards: list[Card]) -> str | None:
    low, middle, high = sorted(rank_of(card) for card in cards)
    flush = len({card[-1] for card in cards}) == 1
    if low == high:
        return "21+3.suited_trips" if flush else "21+3.trips"
    if (middle, high) == (low + 1, low + 2) or (low, middle, high) == (1, 12, 13):  # An ace is low, or high in Q K A.
        return "21+3.straight_flush" if flush else "21+3.straight"
    return "21+3.flush" if flush else None


def play_box(profile: str, shoe: Shoe, record: Fields, player: list[Card], dealer: list[Card]) -> Box:
    """Settle one box's side bets and play its hands, given its opening cards and the dealer's."""
    rules = RULES[profile]
    stake = amount(get(record, "stake", str, int, Decimal), "stake")
    actions = list(get(record, "actions", list))
    natural, dealer_natural = total(player) == 21, total(dealer) == 21
    outcomes = {"perfect_pairs": perfect_pairs(*player), "21+3": twenty_one_plus_three([*player, dealer[0]])}

    # Insurance is the first decision under an ace. A record need not mention an offer that the player declined.
    offered = rank_of(dealer[0]) == 1 and not (natural and rules.insurance == "ace_unless_natural")
    answer = actions.pop(0) if offered and actions[:1] in (["insurance"], ["no_insurance"]) else None
    if answer == "insurance":
        outcomes["insurance"] = "insurance" if dealer_natural else None
    bets = settle_bets(record, PRICES[profile, "blackjack"], outcomes)
    if answer == "insurance":
        require(bets.get("insurance", {}).get("stake") == stake / 2, "insurance needs a bet of half the stake")

    hands, needs_dealer = [Hand(player)], False
    if not natural and not dealer_natural:  # The dealer peeks, so a natural on either side ends the box's play at once.
        hands = play_hands(rules, shoe, player, actions)
        needs_dealer = rules.dealer_draws_when_all_bust or any(total(hand.cards) <= 21 for hand in hands)
    require(not actions, f"the seeds give a round that is over before the actions {actions}")
    return Box(record["actions"], stake, bets, hands, natural, needs_dealer)


def settle_box(box: Box, dealer: list[Card]) -> Fields:
    hands: list[Fields] = []
    for hand in box.hands:
        payout = box.stake * (2 if hand.doubled else 1) * hand_return(hand.cards, box.natural, dealer)
        hands.append({"cards": hand.cards, "doubled": hand.doubled, "payout": payout})
    return {"actions": box.actions, "stake": box.stake, "hands": hands, "bets": box.bets,
            "payout": sum(part["payout"] for part in [*hands, *box.bets.values()])}


def replay_blackjack(profile: str, shoe: Shoe, record: Fields) -> Fields:
    """The round as it should be recorded, given the shoe and the player's stakes and decisions."""
    has_boxes = "boxes" in record
    records = get(record, "boxes", list) if has_boxes else [record]  # A round without `boxes` is its own only box.
    require(records, "there are no boxes")
    *openings, dealer = shoe.opening(profile, len(records))
    boxes: list[Box] = []
    for index, player in enumerate(openings):
        with within(f"box {index + 1}") if has_boxes else nullcontext():
            boxes.append(play_box(profile, shoe, records[index], player, dealer))
            # A box with no stake is another player's, and a casino could add one afterwards to use up cards.
            require(boxes[-1].stake or not has_boxes, "stake is 0, so the box may be another player's")
    while any(box.needs_dealer for box in boxes) and total(dealer) < 17:  # The dealer stands on soft 17.
        dealer.append(shoe.draw())
    settled = [settle_box(box, dealer) for box in boxes]
    if not has_boxes:
        return {"dealer": dealer} | settled[0]
    payout = {"payout": sum(box["payout"] for box in settled)} if "payout" in record else {}
    return {"dealer": dealer, "boxes": settled} | payout


# ---- Baccarat ----
# For each total of the banker's, the points of the player's third card against which the banker draws.
BANKER_DRAWS = {0: range(10), 1: range(10), 2: range(10), 3: [0, 1, 2, 3, 4, 5, 6, 7, 9],
                4: [2, 3, 4, 5, 6, 7], 5: [4, 5, 6, 7], 6: [6, 7], 7: []}


def points(cards: list[Card]) -> int:
    return sum(value_of(card) for card in cards) % 10


def replay_baccarat(profile: str, shoe: Shoe, record: Fields) -> Fields:
    """The round as it should be recorded, given the shoe and the player's stakes."""
    player, banker = shoe.opening(profile)
    if points(player) < 8 and points(banker) < 8:  # An 8 or a 9 on either side ends the round.
        if points(player) <= 5:
            player.append(shoe.draw())
            if points(player[2:]) in BANKER_DRAWS[points(banker)]:
                banker.append(shoe.draw())
        elif points(banker) <= 5:
            banker.append(shoe.draw())
    lead = points(player) - points(banker)
    outcomes = {"player": "player" if lead > 0 else None, "banker": "banker" if lead < 0 else None, "tie": None}
    if lead == 0:
        outcomes = {"player": "player.push", "banker": "banker.push", "tie": "tie"}
    outcomes["player_pair"] = "player_pair" if rank_of(player[0]) == rank_of(player[1]) else None
    outcomes["banker_pair"] = "banker_pair" if rank_of(banker[0]) == rank_of(banker[1]) else None
    bets = settle_bets(record, PRICES[profile, "baccarat"], outcomes)
    require(bets, "the round has no bet")
    return {"player": player, "banker": banker, "bets": bets, "payout": sum(bet["payout"] for bet in bets.values())}


# ---- Shoes, nonces and the chain of seeds ----
@dataclass
class Table:
    """What all epochs of a record share."""

    profile: str
    game: str
    decks: int  # 0 for unlimited decks.
    # v1 leaves open whether a shoe is over once the cut card is next (0) or one card later (1). A table must keep to
    # one reading, so each shoe strikes out any reading that it contradicts.
    cut_readings: set[int] = field(default_factory=lambda: {0, 1}, compare=False, repr=False)


def read_table(epoch: Fields) -> Table:
    compare(get(epoch, "format", str), "bjverify/1", "format")
    profile = get(epoch, "profile", str)
    game = get(epoch, "game", str) if "game" in epoch else "blackjack"
    require((profile, game) in PRICES, f"{game!r} under the profile {profile!r} is not one of {list(PRICES)}")
    decks = {"v1": 6 if game == "blackjack" else 8, "liqd": 8, "stake": 0}[profile]
    if profile == "v1" and "decks" in epoch:  # Only v1 leaves the number of decks to the table.
        decks = get(epoch, "decks", int)
        require((1 if game == "blackjack" else 2) <= decks <= 8, f"{game} is not dealt from {decks} decks")
    elif "decks" in epoch:
        compare(epoch["decks"], decks or "infinite", "decks")
    return Table(profile, game, decks)


def check_rounds(table: Table, key: bytes, client_seed: str, first_nonce: int, rounds: list[Any]) -> int:
    """Replay an epoch's rounds, and return the last nonce. A nonce is a whole shoe at v1, and one round elsewhere."""
    replay = replay_blackjack if table.game == "blackjack" else replay_baccarat
    cut = table.decks * 52 * (75 if table.game == "blackjack" else 95) // 100
    nonce, shoe = first_nonce - 1, Shoe([])
    for number, record in enumerate(rounds, 1):
        with within(f"round {number}"):
            if table.profile == "v1" and number > 1 and get(record, "nonce", int) == nonce:
                table.cut_readings = {late for late in table.cut_readings if shoe.position < cut + late}
                require(table.cut_readings, f"the shoe of nonce {nonce} is dealt past its cut card")
            else:
                compare(get(record, "nonce", int), nonce + 1, "nonce")
                # Only a shoe that another follows must reach its cut card: revealing the seed retires the last one.
                if table.profile == "v1" and number > 1:
                    table.cut_readings = {late for late in table.cut_readings if shoe.position >= cut + late}
                    require(table.cut_readings, f"the shoe of nonce {nonce} was abandoned before its cut card")
                nonce += 1
                shoe = Shoe(shuffle(table.profile, key, client_seed, nonce, table.decks))
                if table.profile == "v1":  # One card is burned, and at baccarat as many more as that card's value.
                    require(nonce < 1000, "a pair of seeds may deal only 1,000 shoes")
                    shoe.position = 1 if table.game == "blackjack" else 1 + value_of(shoe.cards[0])
        with within(f"round {number} (nonce {nonce})"):
            expected = {"nonce": nonce, "position": shoe.position} | replay(table.profile, shoe, record)
            compare({name: value for name, value in record.items() if name not in LABELS}, expected)
    return nonce


def check_epoch(table: Table, epoch: Fields, key: bytes) -> int:
    """Check what was dealt from one pair of seeds, and return the number of rounds."""
    other_fields = {name: value for name, value in epoch.items() if name not in EPOCH_FIELDS | LABELS}
    rounds = [other_fields]  # A flat record has the fields of its only round beside those of the epoch.
    if "rounds" in epoch or not other_fields:
        require(not other_fields, f"the fields {list(other_fields)} are unknown")
        rounds = get(epoch, "rounds", list)
        require(rounds, "there are no rounds")
    client_seed = get(epoch, "client_seed", str)
    if table.profile == "v1":
        is_valid = 1 <= len(client_seed) <= 64 and client_seed.isprintable() and " " not in client_seed
        require(is_valid, "client_seed is not 1 to 64 printable characters without spaces")
    # A later start is refused even if the record states it, since the casino may have skipped shoes that it disliked.
    first_nonce = 1 if table.profile == "stake" else 0
    compare(epoch.get("first_nonce", first_nonce), first_nonce, "first_nonce")
    last_nonce = check_rounds(table, key, client_seed, first_nonce, rounds)
    compare(epoch.get("last_nonce", last_nonce), last_nonce, "last_nonce")
    return len(rounds)


def check_record(record: object) -> str:
    """Check the chain of seeds and every epoch in it. Return what was confirmed, or raise a Refusal."""
    epochs: list[Any] = record if isinstance(record, list) else [record]
    require(epochs, "the record is empty")
    with within("epoch 1"):
        table = read_table(epochs[0])
    rounds, promised = 0, ""
    used: set[bytes | str] = set()  # The keys and the commitments so far.
    for number, epoch in enumerate(epochs, 1):
        with within(f"epoch {number}"):
            compare(read_table(epoch), table, "the table")
            key, commitment = key_and_commitment(table.profile, get(epoch, "server_seed", str))
            compare(get(epoch, "commitment", str).lower(), commitment, "commitment")
            require(number == 1 or commitment == promised, "commitment is not the previous next_commitment")
            require(key not in used, "server_seed was already used, so its cards were known")
            used |= {key, commitment}
            if number < len(epochs) or "next_commitment" in epoch:
                promised = get(epoch, "next_commitment", str).lower()
                require(re.fullmatch("[0-9a-f]{64}", promised), "next_commitment is not 64 hex digits")
                require(promised not in used, "next_commitment is that of a seed which was already used")
            rounds += check_epoch(table, epoch, key)
    unchecked = " The last next_commitment is not checked: its seed is not here." if "next_commitment" in epoch else ""
    return f"{table.profile} {table.game}, {rounds} round(s) in {len(epochs)} epoch(s).{unchecked}"


# ---- The command ----
def unique_keys(pairs: list[tuple[str, Any]]) -> Fields:
    """Refuse a repeated key, since two readers of the file could each believe a different value."""
    if len(dict(pairs)) < len(pairs):
        raise ValueError("an object repeats a key")
    return dict(pairs)


def parse(text: str) -> object:
    """One JSON value, or a list of them if there is one to a line. int() refuses NaN and Infinity."""
    decoder = json.JSONDecoder(object_pairs_hook=unique_keys, parse_float=Decimal, parse_constant=int)
    value, end = decoder.raw_decode(text)
    return value if end == len(text) else [decoder.decode(line) for line in text.split("\n") if line.strip()]


def main(arguments: list[str]) -> int:
    if len(arguments) != 1 or arguments[0] in ("-h", "--help"):
        print(__doc__, file=sys.stderr)
        return 2
    try:
        print("CONFIRMED:", check_record(parse(Path(arguments[0]).read_text(encoding="utf-8-sig").strip())))
    except Refusal as refusal:
        print("NOT CONFIRMED:", str(refusal).encode("ascii", "backslashreplace").decode())
        return 1
    except (OSError, ValueError, ArithmeticError, RecursionError, MemoryError) as error:
        print(f"Cannot read {arguments[0]} as UTF-8 JSON: {error}", file=sys.stderr)
        return 2
    return 0


if __name__ == "__main__":
    sys.exit(main(sys.argv[1:]))
