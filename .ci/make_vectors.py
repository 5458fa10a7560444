"""Writes vectors/ from the independent model in the reference folder, openssl and the published known answers.

    python3 .ci/make_vectors.py SHARED OUT

Nothing here runs bjverify, so no expected value can come from it.
"""

import copy
import json
import random
import subprocess
import sys
from collections.abc import Callable, Iterator
from dataclasses import replace
from decimal import Decimal
from fractions import Fraction
from itertools import islice
from pathlib import Path
from typing import Any

from mixtures import dealt_mixtures, toml
from model import Json, load_model

model = load_model(Path(sys.argv[1]) / "operators" / "schemes.py")
field = load_model(Path(sys.argv[1]) / "field" / "model.py")

SEED = "15211160a75c81a5b6a2631ceb444337a3094ff4192f9729ee6a0a8d036ccbf3"
SEEDS = [SEED, "ab" * 32, "0c" * 32]
GAMES = {"housebets": "baccarat", "bcgame": "baccarat"}
PROFILES = ["v1", "liqd", "float", "float-literal", "stake", "duel", "housebets", "bcgame"]
REJECTING = [("v1", "lucky-8", 43), ("v1", "lucky-166", 705), ("v1", "lucky-415", 708),
             ("liqd", "lucky", 98159), ("liqd", "lucky", 142194)]
# The LIQD audit's worked rounds: seeds, nonce, actions, cards used and the return on stakes of 0.10.
WORKED = [
    ("6dca5e36b6b9dc56730e282ab3c2bae6", "audita6d2fe11bb1f", 0, "hit", "0.20", "a drawn 21 ends the hand with no stand"),
    ("7a18a3b3a6f54c0b3b981934ac31bdd9", "audit677f0cfcf94a", 23, "split stand stand", "12.90",
     "side bets are settled on the cards as dealt"),
    ("20c94c68c99bd6b63ebf71593745a8d5", "audit8cfd067445ca", 44, "split hit hit hit stand", "0.90", "the second split hand plays first"),
    ("462b3034c052f3b381faf7a9df8786c2", "audit9d3a9fbe9f01", 25, "split double double", "4.60", "both split hands double"),
]


def scheme(profile: str, decks: int = 8) -> Any:
    if profile in model.SHUFFLES:
        return replace(model.SHUFFLES[profile], decks=decks)
    return model.SCHEMES[profile, GAMES.get(profile, "blackjack")]


def head(profile: str, why: str, client: str = "demo", nonce: int = 0, decks: int = 8) -> Json:
    sized = {"decks": decks} if profile in model.SHUFFLES else {}
    seed = SEED[:32] if profile == "liqd" else SEED
    return {"why": why, "profile": profile, **sized, "server_seed": seed, "client_seed": client, "nonce": nonce}


def shoe(vector: Json) -> Iterator[str]:
    chosen = scheme(vector["profile"], vector.get("decks", 8))
    return iter(model.cards(chosen, vector["server_seed"], vector["client_seed"], vector["nonce"]))


def with_cards(vector: Json, count: int = 416) -> Json:
    return vector | {"cards": list(islice(shoe(vector), count))}


def openssl(data: bytes, *options: str) -> str:
    done = subprocess.run(["openssl", "dgst", "-sha256", *options], input=data, capture_output=True, check=True)
    return done.stdout.split()[-1].decode()


def amount(value: Fraction) -> str:
    return format((Decimal(value.numerator) / value.denominator).normalize(), "f")


def commitments() -> Iterator[Json]:
    for profile in PROFILES:
        seed, encoding = head(profile, "")["server_seed"], scheme(profile).committed
        why = f"the seed is hashed as {'decoded bytes, not as text' if encoding == 'hex' else 'text, with no newline'}"
        yield {"why": why, "profile": profile, "server_seed": seed, "commitment": openssl(model.encoded(seed, encoding))}
    yield {"why": "the published commitment of the audit's first seed", "profile": "liqd", "server_seed": WORKED[0][0],
           "commitment": "948eff896b5521c1064402dcd5557342210e03e0c4e864d0b83418bfb5e12f42"}


def streams() -> Iterator[Json]:
    vectors = [head("v1", "the key is the decoded seed, and counters are decimal from 0"),
               head("stake", "the key is the seed's text", nonce=1),
               head("v1", "the message crosses from one hash block into two", "x" * 51),
               head("v1", "the client seed is hashed as UTF-8", "café"),
               head("float", "a key longer than a block is hashed first") | {"server_seed": "long key " * 9},
               head("duel", "the largest nonce", nonce=2**64 - 1)]
    for vector in vectors:
        key = model.encoded(vector["server_seed"], scheme(vector["profile"]).key).hex()
        messages = (f"{vector['client_seed']}:{vector['nonce']}:{counter}".encode() for counter in range(11))
        yield vector | {"digests": [openssl(message, "-mac", "HMAC", "-macopt", f"hexkey:{key}") for message in messages]}


def draws() -> Iterator[Json]:
    whys = {"v1": "Lemire's method, from the last place down", "liqd": "the remainder, one digest a place",
            "float": "scaling, from place 0 up", "stake": "scaling, eight cards a digest", "duel": "the remainder below 52"}
    vectors = [(head(profile, why), 10) for profile, why in whys.items()]
    vectors += [(head("v1", "the word for 324 is rejected, and the stream moves on", "lucky-8", 43), 95),
                (head("liqd", "the word for 397 is rejected, and the digest's second is used", "lucky", 142194), 22)]
    for vector, count in vectors:
        chosen = scheme(vector["profile"])
        source, twin = (model.Source(chosen, vector["server_seed"], vector["client_seed"], vector["nonce"]) for _ in "12")
        tried: list[Json] = []
        for step in range(count):
            place = 415 - step if chosen.arrange == "backward" else step
            bound = 52 if chosen.arrange == "independent" else 416 - step
            for word in twin.stream if chosen.counter == "stream" else twin.words(place):
                uneven = 2**32 % bound
                rejected = {"scale": False, "lemire": word * bound % 2**32 < uneven, "modulo": word >= 2**32 - uneven}[chosen.reduce]
                tried.append({"word": word, "below": bound, "number": None if rejected else source.below(bound, place)})
                if not rejected:
                    break
        yield vector | {"draws": tried}


def shoes() -> Iterator[Json]:
    for profile in PROFILES:
        yield with_cards(head(profile, "the deck's order and the shuffle", nonce=1), 52 if profile in ("stake", "duel") else 416)
    for profile, decks in [("v1", 1), ("v1", 2), ("v1", 6), ("float", 1), ("float", 5), ("float-literal", 1)]:
        yield with_cards(head(profile, "another count of decks", decks=decks))
    for profile, client, nonce in REJECTING:
        yield with_cards(head(profile, "a word is rejected, which random tests almost never reach", client, nonce))
    yield with_cards(head("v1", "an accent as one character", "caf\u00e9"), 13)
    yield with_cards(head("v1", "the same accent as two: seeds are never normalised", "cafe\u0301"), 13)
    yield with_cards(head("stake", "a space at the end: seeds are never trimmed", "demo ", 1), 13)
    others: list[tuple[str, dict[str, Any]]] = [
              ("words are little-endian, and the hash is SHA-512", {"hash": "sha512", "byte_order": "little"}),
              ("the first word is skipped", {"skip": 1}), ("another form of message", {"message": "{nonce}-{counter}-{client}"})]
    for why, rules in others:
        cards = model.cards(replace(scheme("stake"), **rules), SEED, "demo", 1)
        yield {"why": why, "profile": "stake", "server_seed": SEED, "client_seed": "demo", "nonce": 1,
               "given": rules, "cards": list(islice(cards, 40))}


def blackjack_round(cards: Iterator[str], split: bool) -> Json:
    """Splits pairs if it may, doubles on 11, and hits below 17."""
    dealt, actions = list(islice(cards, 40)), list[str]()
    mine = dealt[0:4:2]
    if model.total(mine) != 21 and model.total(dealt[1:4:2]) != 21:
        held, used = [mine], 4
        if split and model.paired(mine):
            actions, held, used = ["split"], [[mine[0], dealt[4]], [mine[1], dealt[5]]], 6
        for hand in [] if len(held) == 2 and mine[0][0] == "A" else held:
            while model.total(hand) < 21:
                action = "double" if len(hand) == 2 and model.total(hand) == 11 else "hit" if model.total(hand) < 17 else "stand"
                actions.append(action)
                if action != "stand":
                    hand, used = [*hand, dealt[used]], used + 1
                if action != "hit":
                    break
    hands, dealer = model.blackjack("duel", iter(dealt), actions)
    returns = [Fraction(1, 10) * model.hand_return(hand, len(hands) > 1, dealer) for hand in hands]
    return {"actions": actions, "stake": "0.1",
            "hands": [{"cards": hand.cards, "doubled": hand.doubled, "payout": amount(paid)}
                      for hand, paid in zip(hands, returns, strict=True)],
            "dealer": dealer, "payout": amount(sum(returns, Fraction()))}


def baccarat_round(cards: Iterator[str], table: Any) -> Json:
    player, banker = model.baccarat("housebets", cards)
    names = [*table.wins, *(f"{side}_bonus" for side in table.bonus_scale or ())]
    paid = {name: model.baccarat_payout(table, name, Fraction(1, 10), player, banker) for name in names}
    return {"player": player, "banker": banker, "bets": {name: {"stake": "0.1", "payout": amount(back)} for name, back in paid.items()},
            "payout": amount(sum(paid.values(), Fraction()))}


def first_round(profile: str, why: str, wanted: Callable[[Json], object]) -> Json:
    for nonce in range(1, 5000):
        vector = head(profile, why, nonce=nonce)
        played = baccarat_round(shoe(vector), model.PAYTABLES[profile]) if profile in GAMES else blackjack_round(shoe(vector), True)
        if wanted(played):
            return with_cards(vector, 6) | played
    raise LookupError(why)


def rounds() -> Iterator[Json]:
    for seed, client, nonce, actions, payout, why in WORKED:
        bets = {"bets": {"perfect_pairs": {"stake": "0.10"}, "21+3": {"stake": "0.10"}}} if nonce else {}
        vector = head("liqd", why, client, nonce) | {"server_seed": seed}
        yield with_cards(vector, 16) | {"actions": actions.split(), "stake": "0.10", **bets, "payout": payout}
    yield first_round("duel", "a natural pays 3:2", lambda played: played["payout"] == "0.25")
    yield first_round("duel", "a double takes one card", lambda played: played["actions"] == ["double"])
    yield first_round("duel", "both split hands get a card before the first plays",
                      lambda played: played["actions"][:2] == ["split", "hit"])
    yield first_round("duel", "split aces take one card each", lambda played: played["actions"] == ["split"])
    yield first_round("duel", "the dealer draws nothing against a bust", lambda played: model.total(played["hands"][0]["cards"]) > 21)
    for profile in GAMES:
        for bet in [*model.PAYTABLES[profile].wins, *(["player_bonus", "banker_bonus"] if profile == "housebets" else [])]:
            yield first_round(profile, f"what {bet} pays",
                              lambda played, bet=bet: Fraction(played["bets"][bet]["payout"]) > Fraction(1, 10))  # type: ignore[misc]


def v1_epoch(game: str, at: int, client: str = "demo") -> Json:
    """Two shoes of two decks, of which the reveal retires the second after two rounds."""
    chosen, played = scheme("v1", 2), list[Json]()
    table = model.Paytable({"player": Fraction(2), "banker": Fraction(39, 20), "tie": Fraction(9),
                            "player_pair": Fraction(12), "banker_pair": Fraction(12)})
    for nonce in range(2):
        cards = list(model.cards(chosen, SEEDS[at], client, nonce))
        place, cut = (1, 78) if game == "blackjack" else (1 + model.points(cards[0]), 98)
        while place <= cut and sum(round["nonce"] == 1 for round in played) < 2:
            rest = iter(cards[place:])
            round = blackjack_round(rest, False) if game == "blackjack" else baccarat_round(rest, table)
            played.append({"nonce": nonce, "position": place} | round)
            place += len(round["hands"][0]["cards"] + round["dealer"] if game == "blackjack" else round["player"] + round["banker"])
    return {"format": "bjverify/1", "profile": "v1", "game": game, "decks": 2, "server_seed": SEEDS[at],
            "commitment": model.commitment(chosen, SEEDS[at]),
            "next_commitment": model.commitment(chosen, SEEDS[(at + 1) % 3]), "client_seed": client, "rounds": played}


def forgeries() -> Iterator[Json]:
    honest = v1_epoch("blackjack", 0)
    short = honest | {"rounds": honest["rounds"][:3]}
    last = max(at for at, round in enumerate(honest["rounds"]) if round["nonce"] == 0)

    def case(why: str, expect: str, check: str, record: object) -> Json:
        return {"why": why, "expect": expect, "check": check, "record": record}

    def altered(path: list[str | int], value: object) -> Json:
        forged: Any = copy.deepcopy(short)
        place = forged
        for key in path[:-1]:
            place = place[key]
        place[path[-1]] = value
        return dict(forged)

    card, second = short["rounds"][1]["dealer"][0], v1_epoch("blackjack", 1)
    second["rounds"] = second["rounds"][:1]
    yield case("an honest epoch, whose last shoe is retired early", "pass", "cut-card", honest)
    yield case("an honest baccarat epoch, with its burn", "pass", "payout", v1_epoch("baccarat", 0))
    yield case("an honest chain of two epochs", "pass", "chain", [short, second])
    yield case("one card has another suit", "fail", "cards",
               altered(["rounds", 1, "dealer", 0], card[:-1] + ("S" if card[-1] != "S" else "H")))
    yield case("a hand is paid too much", "fail", "payout", altered(["rounds", 0, "hands", 0, "payout"], "0.7"))
    yield case("a round's payout is not the sum of its parts", "fail", "payout", altered(["rounds", 2, "payout"], "0.7"))
    yield case("a decision follows the end of a round", "fail", "play",
               altered(["rounds", 0, "actions"], [*short["rounds"][0]["actions"], "hit"]))
    yield case("the commitment is the hash of the seed's text", "fail", "commitment", altered(["commitment"], openssl(SEED.encode())))
    yield case("the client seed has a look-alike character", "fail", "cards", altered(["client_seed"], "dem0"))
    yield case("a round's own client seed is not its epoch's", "fail", "seed-pair", altered(["rounds", 1, "client_seed"], "other"))
    yield case("the record declares a burn that the protocol does not have", "fail", "settings", altered(["rules"], {"burn": 3}))
    yield case("a round is dropped", "fail", "position", altered(["rounds"], short["rounds"][::2]))
    yield case("a round is repeated", "fail", "position", altered(["rounds"], short["rounds"] + short["rounds"][-1:]))
    yield case("a shoe is given up before its cut card", "fail", "cut-card",
               altered(["rounds"], honest["rounds"][:last - 1] + honest["rounds"][last + 1:]))
    yield case("the first shoe is missing", "fail", "nonces", altered(["rounds"], honest["rounds"][last + 1:]))
    beyond = with_cards(head("v1", "", nonce=1000, decks=2), 5)["cards"][1:]
    yield case("a seed pair deals more than 1,000 shoes", "fail", "shoe-limit",
               short | {"first_nonce": 1000, "rounds": [{"nonce": 1000, "cards": beyond}]})
    yield case("the next seed is not the one committed to", "fail", "chain", [altered(["next_commitment"], "00" * 32), second])
    yield case("no commitment proves no promise", "incomplete", "commitment", altered(["commitment"], None))
    yield case("a payout without its stake is not checked", "incomplete", "payout", altered(["rounds", 0, "stake"], None))
    yield case("two decks where six were assumed is no accusation", "incomplete", "cards", altered(["decks"], None))
    again = v1_epoch("blackjack", 0, "other")
    yield case("one server seed serves two client seeds", "flag", "seed-pair", [short, again | {"rounds": again["rounds"][:1]}])


def blocks() -> Iterator[Json]:
    for profile, seeds, cards in islice(dealt_mixtures(random.Random(2), field, 12), 60):
        given = {"counter": "stream"} | profile
        given |= {"inputs": " ".join(profile["inputs"]), "decks": str(seeds["decks"]).replace("endless", "infinite")}
        yield {
            "why": "a random mixture of blocks", "profile": "float",
            "given": {key: toml(value) if isinstance(value, (dict, list)) else value for key, value in given.items()},
            "server_seed": seeds["server_seed"], "commitment": field.commitment(profile, seeds), "client_seed": seeds["client_seed"],
            "inputs": {name: seeds[name] for name in profile["inputs"]}, "nonce": seeds["nonce"], "cards": cards[:12],
        }


def write(path: Path, vectors: list[Json]) -> None:
    path.write_text("[\n" + ",\n".join(json.dumps(vector) for vector in vectors) + "\n]\n", encoding="utf-8")


def main() -> None:
    out = Path(sys.argv[2])
    (out / "examples").mkdir(parents=True, exist_ok=True)
    for make in (commitments, streams, draws, shoes, rounds, forgeries, blocks):
        write(out / f"{make.__name__}.json", list(make()))
    epoch = v1_epoch("blackjack", 0)
    listed = ",\n".join(json.dumps(round) for round in epoch.pop("rounds"))
    (out / "examples/epoch.json").write_text(f'{json.dumps(epoch)[:-1]}, "rounds": [\n{listed}\n]}}\n', encoding="utf-8")


main()
