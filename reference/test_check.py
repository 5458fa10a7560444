"""Hold bjverify and check.py to each other, on records that the program deals and on forgeries of them.

    BJVERIFY_PROGRAM=target/release/bjverify python3 -m unittest discover -s reference

The default program is target/debug/bjverify. Every seed is fixed, so a failure repeats.

The program looks for an innocent explanation of each false record, which takes a debug build up to two seconds. So the
reference sees every forgery, but the program only a sample. With a release build, set BJVERIFY_FORGERIES=1 to give the
program one forgery of every kind at every table, or a higher number for more.
"""

import ast
import copy
import functools
import hashlib
import json
import os
import random
import re
import subprocess
import sys
import tempfile
import unittest
from collections import defaultdict
from collections.abc import Iterator
from decimal import Decimal
from itertools import count, islice, pairwise
from pathlib import Path
from typing import Any
from unittest import mock

import check

REPOSITORY = Path(__file__).resolve().parent.parent
CHECK = REPOSITORY / "reference" / "check.py"
PROGRAM = Path(os.environ.get("BJVERIFY_PROGRAM", REPOSITORY / "target" / "debug" / "bjverify"))
FORGERIES_OF_A_KIND = int(os.environ.get("BJVERIFY_FORGERIES", "0"))
PASS, FAIL = 0, 1  # The program's exit codes.

Fields = dict[str, Any]
Record = list[Fields]  # A chain of epochs.
Place = tuple[str | int, ...]  # The keys and indexes that lead to a value in a record.

BETS = {
    ("v1", "blackjack"): ["perfect_pairs", "21+3"],
    ("v1", "baccarat"): ["player", "banker", "tie", "player_pair", "banker_pair"],
    ("liqd", "blackjack"): ["perfect_pairs", "21+3"],
    ("stake", "blackjack"): [],
    ("stake", "baccarat"): ["player", "banker", "tie"],
}
BLACKJACK_PROFILES = ["v1", "liqd", "stake"]


def setUpModule() -> None:
    if not PROGRAM.is_file():
        raise FileNotFoundError(f"{PROGRAM} is missing: run `cargo build`, or set BJVERIFY_PROGRAM")
    # A forgery has the same shoes as its original, so each shoe is shuffled once.
    patch = mock.patch.object(check, "shuffle", functools.cache(check.shuffle))
    patch.start()
    unittest.addModuleCleanup(patch.stop)


# ---- The two checkers ----
def run_program(*arguments: str, text: str = "") -> subprocess.CompletedProcess[str]:
    return subprocess.run([str(PROGRAM), *arguments], input=text, capture_output=True, encoding="utf-8", check=False)


def refusal(record: object) -> str | None:
    """The reference's reason for refusing a record, or None if it confirms the record."""
    try:
        check.check_record(check.parse(json.dumps(record)))
    except check.Refusal as reason:
        return str(reason)
    return None


class Comparison(unittest.TestCase):
    def assert_verdicts(self, record: object, *, confirmed: bool, passed: bool) -> None:
        reason, result = refusal(record), run_program("epoch", "-", text=json.dumps(record))
        self.assertIn(result.returncode, range(6), result.stderr)
        if (reason is None, result.returncode == PASS) != (confirmed, passed):
            with tempfile.NamedTemporaryFile("w", prefix="disputed-", suffix=".json", delete=False) as file:
                json.dump(record, file)
            opening = (result.stdout + result.stderr).split("\n")[0]
            self.fail(f"{file.name}\nreference: {reason or 'confirmed'}\nprogram: {opening}")

    def assert_both_accept(self, record: object) -> None:
        self.assert_verdicts(record, confirmed=True, passed=True)

    def assert_neither_accepts(self, record: object) -> None:
        self.assert_verdicts(record, confirmed=False, passed=False)

    def assert_only_program_accepts(self, record: object) -> None:
        self.assert_verdicts(record, confirmed=False, passed=True)


# ---- Records that the program deals ----
def server_seed(profile: str, name: str) -> str:
    return hashlib.sha256(name.encode()).hexdigest()[: 32 if profile == "liqd" else 64]


def deal(profile: str, game: str, *options: str, seed: str = "seed", client_seed: str = "sceptic") -> Fields:
    """One epoch, with every bet that the table has."""
    bets = [f"--bet={name}" for name in BETS[profile, game]]
    seeds = ["--server-seed", server_seed(profile, seed), "--client-seed", client_seed]
    result = run_program("deal", "--profile", profile, "--game", game, "--stake", "0.37", *seeds, *bets, *options)
    if result.returncode != 0:
        raise AssertionError(result.stderr)
    epoch: Fields = json.loads(result.stdout)
    return epoch


def without(fields: Fields, *names: str) -> Fields:
    return {name: value for name, value in fields.items() if name not in names}


def chain(*epochs: Fields) -> Record:
    linked = copy.deepcopy(list(epochs))
    for epoch, following in pairwise(linked):
        epoch["next_commitment"] = following["commitment"]
    return linked


def insure(profile: str, epoch: Fields) -> Fields:
    """Put the program's own insured rounds in an epoch. No strategy insures, so `--actions` deals them one by one."""
    insured = copy.deepcopy(epoch)
    wanted = {False, True}  # One insurance that loses, and one that wins.
    for index, played in enumerate(insured["rounds"]):
        wins = check.total(played["dealer"][:2]) == 21
        starts_shoe = index == 0 or played["nonce"] != insured["rounds"][index - 1]["nonce"]
        if starts_shoe and played["actions"][:1] == ["no_insurance"] and wins in wanted:
            wanted.remove(wins)
            actions = ",".join(["insurance", *played["actions"][1:]])
            again = deal(profile, "blackjack", "--nonce", str(played["nonce"]), "--actions", actions)
            insured["rounds"][index] = again["rounds"][0]
    return insured


def reckless_chart(first_choice: str) -> str:
    """A strategy that splits every pair and plays on to 18, to reach what basic strategy rarely or never does."""
    rows = {f"hard {total}": first_choice if total < 18 else "S" for total in range(4, 21)}
    rows |= {f"soft {total}": first_choice for total in range(12, 21)}
    rows |= {f"pair {rank}": "P" for rank in [*range(2, 11), "A"]}
    return "dealer 2 3 4 5 6 7 8 9 10 A\n" + "".join(f"{row}{f' {play}' * 10}\n" for row, play in rows.items())


@functools.cache
def long_record(profile: str, game: str) -> Record:
    """Three epochs. At blackjack, each has its own strategy."""
    if game == "baccarat":
        shoes = "--shoes=10" if profile == "v1" else "--shoes=200"
        return chain(*(deal(profile, game, shoes, seed=seed) for seed in ("seed", "second", "third")))
    shoes = {"v1": "--shoes=40", "liqd": "--shoes=140", "stake": "--shoes=400"}[profile]
    epochs = [insure(profile, deal(profile, game, shoes))]
    with tempfile.TemporaryDirectory() as folder:
        for play in ("H", "Dh"):
            chart = Path(folder, "chart.txt")
            chart.write_text(reckless_chart(play), encoding="utf-8")
            epochs.append(deal(profile, game, shoes, "--strategy", str(chart), seed=play))
    return chain(*epochs)


@functools.cache
def short_record(profile: str, game: str) -> Record:
    """Three epochs that state their range of nonces, short enough to be forged in every place."""
    options = ["--decks=2", "--shoes=2"] if profile == "v1" else ["--shoes=8"]
    epochs = [deal(profile, game, *options, seed=seed) for seed in ("seed", "second", "third")]
    # At v1, the first epoch passes its cut card and stops a few rounds into the second shoe.
    for epoch, length in zip(epochs, [16 if game == "blackjack" else 21, 3, 3], strict=True):
        del epoch["rounds"][length:]
    return chain(*(epoch | {"last_nonce": epoch["rounds"][-1]["nonce"]} for epoch in epochs))


def rounds_of(record: Record) -> list[Fields]:
    return [played for epoch in record for played in epoch["rounds"]]


def prices_paid(record: Record) -> set[tuple[str, Decimal]]:
    bets = [bet for played in rounds_of(record) for bet in played.get("bets", {}).items()]
    return {(name, Decimal(bet["payout"]) / Decimal(bet["stake"])) for name, bet in bets}


@functools.cache
def deal_hand(profile: str, wanted: str, actions: str, *options: str) -> Fields:
    """One round, under the first client seed for which the player's two cards and the dealer's two match a pattern."""
    key, _ = check.key_and_commitment(profile, server_seed(profile, "seed"))
    nonce, decks, burn = {"v1": (0, 6, 1), "liqd": (0, 8, 0), "stake": (1, 0, 0)}[profile]
    for client_seed in map(str, count()):
        player, dealer = check.Shoe(check.shuffle(profile, key, client_seed, nonce, decks), burn).opening(profile)
        if re.fullmatch(wanted, " ".join(player + dealer)):
            break
    return deal(profile, "blackjack", "--actions", actions, *options, client_seed=client_seed)


class DealtRecords(Comparison):
    def test_both_accept_long_chains(self) -> None:
        for table in BETS:
            with self.subTest(table):
                self.assert_both_accept(long_record(*table))

    def test_the_chains_reach_every_rule_of_blackjack(self) -> None:
        for profile in BLACKJACK_PROFILES:
            with self.subTest(profile):
                rounds = rounds_of(long_record(profile, "blackjack"))
                actions = {action for played in rounds for action in played["actions"]}
                self.assertEqual(actions, {"hit", "stand", "double", "split", "insurance", "no_insurance"})
                self.assertEqual(max(len(played["hands"]) for played in rounds), 4 if profile == "v1" else 2)
                split_hands = [hand for played in rounds if len(played["hands"]) > 1 for hand in played["hands"]]
                self.assertTrue(any(hand["doubled"] for hand in split_hands))
                self.assertTrue(any(hand["cards"][0].startswith("A") for hand in split_hands))
                self.assertTrue(any(check.total(hand["cards"][:2]) == 21 for hand in split_hands))
                hands = [hand for played in rounds for hand in played["hands"]]
                self.assertEqual({Decimal(hand["payout"]) / Decimal("0.37") for hand in hands}, {0, 1, 2, 2.5, 4})

    def test_the_chains_reach_every_price(self) -> None:
        for table, prices in check.PRICES.items():
            with self.subTest(table):
                expected = {(name.split(".")[0], Decimal(price)) for name, price in prices.items()}
                if table == ("liqd", "blackjack"):  # Too rare for liqd's few rounds; v1's reach the same code.
                    expected -= {("21+3", Decimal(101)), ("21+3", Decimal(41))}
                self.assertEqual(expected - prices_paid(long_record(*table)), set())

    def test_the_chains_pass_many_cut_cards(self) -> None:
        for game in ("blackjack", "baccarat"):
            cut_cards = [epoch["rounds"][-1]["nonce"] for epoch in long_record("v1", game)]
            self.assertEqual(cut_cards, [39, 39, 39] if game == "blackjack" else [9, 9, 9])

    def test_both_accept_every_number_of_decks(self) -> None:
        for game, fewest in [("blackjack", 1), ("baccarat", 2)]:
            for decks in range(fewest, 9):
                with self.subTest(game=game, decks=decks):
                    self.assert_both_accept(deal("v1", game, f"--decks={decks}", "--shoes=3"))

    def test_both_accept_insurance_won_and_lost(self) -> None:
        for profile in BLACKJACK_PROFILES:
            for hole, actions, payout in [("K", "insurance", "0.555"), ("[2-9]", "insurance,stand", "0")]:
                with self.subTest(profile=profile, hole=hole):
                    epoch = deal_hand(profile, rf"[2-9]. \w+ A. {hole}.", actions)
                    self.assertEqual(epoch["rounds"][0]["bets"]["insurance"], {"stake": "0.185", "payout": payout})
                    self.assert_both_accept(epoch)

    def test_both_accept_labels_and_awkward_values(self) -> None:
        for profile, game in BETS:
            with self.subTest(profile=profile, game=game):
                epoch = deal(profile, game, client_seed="café:0:")
                epoch["rounds"][0] |= {"id": 7, "note": "a note"}
                self.assert_both_accept(epoch | {"extra": {"verified": False}})


# ---- Forgeries ----
def places(value: object, place: Place = ()) -> Iterator[tuple[Place, Any]]:
    """Every value inside a record, with its place."""
    if isinstance(value, dict | list):
        for key, inner in value.items() if isinstance(value, dict) else enumerate(value):
            yield (*place, key), inner
            yield from places(inner, (*place, key))


def replaced(value: Any, place: Place, replacement: object) -> Any:
    """A copy of a record with another value at one place."""
    if not place:
        return replacement
    changed = copy.copy(value)
    changed[place[0]] = replaced(value[place[0]], place[1:], replacement)
    return changed


def false_values(name: str, value: object, rng: random.Random) -> Iterator[tuple[str, object]]:
    """Each way to falsify one value. `name` is its field, or that of the list which it is in."""
    if isinstance(value, bool):
        yield "flipped", not value
    elif isinstance(value, int):
        yield "one more", value + 1
        yield "one less", value - 1
    elif isinstance(value, dict):
        yield "unknown field", value | {"bonus": "1"}
    elif isinstance(value, list):
        for index, item in enumerate(value):
            yield "item deleted", value[:index] + value[index + 1 :]
            yield "item repeated", value[: index + 1] + value[index:]
            if index > 0 and item != value[index - 1]:
                yield "items swapped", [*value[: index - 1], item, value[index - 1], *value[index + 1 :]]
        if name == "actions":
            for action in ("hit", "stand", "double", "split", "surrender", "insurance"):
                yield f"{action} added", [*value, action]
    elif isinstance(value, str):
        if name in ("cards", "dealer", "player", "banker"):
            yield "other suit", value[:-1] + rng.choice([suit for suit in "CDHS" if suit != value[-1]])
            yield "other rank", rng.choice([rank for rank in check.RANKS if rank != value[:-1]]) + value[-1]
        elif name == "actions":
            for action in sorted({"hit", "stand", "double", "split", "surrender", "insurance"} - {value}):
                yield f"became {action}", action
        elif name in ("stake", "payout"):
            yield "a little more", f"{Decimal(value) + Decimal('1e-20'):f}"
            if Decimal(value):
                yield "halved", f"{Decimal(value) / 2:f}"
        elif name == "profile":
            yield "other profile", rng.choice([profile for profile in BLACKJACK_PROFILES if profile != value])
        else:
            yield "last character", value[:-1] + ("1" if value.endswith("0") else "0")


def is_as_honest(parent: Any, place: Place, changed: Any) -> bool:
    """Whether a change gives another complete and honest record, which no checker could tell from the one dealt."""
    if place[-1] == "stake":  # Any stake may have lost, except that insurance is tied to the stake on the hand.
        insured = "insurance" in place or "insurance" in parent.get("bets", {})
        return not insured and all(part["payout"] == "0" for part in parent.get("hands", [parent]))
    if place[-1] == "actions":  # A record need not mention declined insurance.
        return bool(parent["actions"] == ["no_insurance", *changed])
    if place[-1] == "rounds":  # A reveal may retire v1's last shoe after any round.
        return bool(parent["profile"] == "v1" and changed == parent["rounds"][:-1])
    return False


def is_true_but_partial(parent: Any, place: Place, changed: Any) -> bool:
    """Whether a change only leaves something out or reorders it. PartialRecords shows that the program allows each."""
    if place[-1] == "dealer":  # The hole card was not seen.
        return bool(changed == parent["dealer"][:1])
    if place[-1] == "actions":  # Insurance is among the bets, but not among the actions.
        return bool(parent["actions"] == ["insurance", *changed])
    if place[-2:] == ("actions", 0):  # Insurance is among the actions, but not among the bets.
        return (parent[0], changed) == ("no_insurance", "insurance")
    if place[-1] == "rounds":  # Only rounds of the same shoe have an order.
        return bool(sorted(changed, key=lambda played: played["nonce"]) == parent["rounds"])
    return False


def forgeries(record: Record, rng: random.Random, *, partial_too: bool = False) -> Iterator[tuple[str, Record]]:
    """Every change of a single value that makes a record false, each with the name of its kind."""
    values = dict(places(record))
    for place, value in values.items():
        names = [key for key in place if isinstance(key, str)] or ["epoch"]
        parent = values.get(place[:-1])
        for how, changed in false_values(names[-1], value, rng):
            wanted = partial_too or not is_true_but_partial(parent, place, changed)
            if wanted and not is_as_honest(parent, place, changed):
                yield f"{'.'.join(names)}: {how}", replaced(record, place, changed)


class ForgedRecords(Comparison):
    def setUp(self) -> None:
        self.rng = random.Random(2)

    def assert_caught(self, profile: str, forged: object) -> None:
        """The reference must refuse a forgery. The program sees a sample, with more of Stake's, which are quickest."""
        if FORGERIES_OF_A_KIND or self.rng.random() < {"stake": 0.5, "v1": 0.05, "liqd": 0.02}[profile]:
            self.assert_neither_accepts(forged)
        else:
            self.assertIsNotNone(refusal(forged))

    def test_the_originals_are_accepted(self) -> None:
        for table in BETS:
            with self.subTest(table):
                self.assert_both_accept(short_record(*table))
                self.assertGreater(short_record(*table)[0]["last_nonce"], 0)

    def test_the_reference_refuses_every_forgery_of_an_epoch(self) -> None:
        for table in BETS:
            epoch = without(short_record(*table)[0], "next_commitment")
            for kind, forged in forgeries([epoch], random.Random(1), partial_too=True):
                with self.assertRaises(check.Refusal, msg=f"{table} {kind}"):
                    check.check_record(forged)

    def test_neither_accepts_any_kind_of_forgery(self) -> None:
        for table in BETS:
            by_kind = defaultdict(list)
            for kind, forged in forgeries(short_record(*table), self.rng):
                by_kind[re.sub(r"bets\.[^.:]+", "bet", kind)].append(forged)  # All bets count as one kind.
            self.assertGreater(len(by_kind), 30)
            for kind, records in by_kind.items():
                for forged in self.rng.sample(records, min(len(records), FORGERIES_OF_A_KIND or 1)):
                    with self.subTest(table=table, kind=kind):
                        self.assert_caught(table[0], forged)

    def test_neither_accepts_forged_insurance_or_splits(self) -> None:
        """The short records have few such rounds, so these are dealt on purpose."""
        openings = [(r"[2-9]. \w+ A. K.", "insurance"), (r"[2-9]. \w+ A. [2-9].", "insurance,stand"),
                    (r"([2-9]). \1. [2-9]. \w+", "split,double,stand")]
        for profile in BLACKJACK_PROFILES:
            for pattern, actions in openings:
                record = [deal_hand(profile, pattern, actions)]
                self.assert_both_accept(record)
                for kind, forged in forgeries(record, self.rng):
                    with self.subTest(profile=profile, actions=actions, kind=kind):
                        if re.match(r"rounds.(bets.insurance|stake|actions: item|hands: item)", kind):
                            self.assert_caught(profile, forged)
                        else:
                            self.assertIsNotNone(refusal(forged))

    def test_neither_accepts_a_short_payout_that_adds_up(self) -> None:
        for table in BETS:
            with self.subTest(table):
                record = copy.deepcopy(short_record(*table))
                won = max(rounds_of(record), key=lambda played: Decimal(played["payout"]))
                parts = [*won.get("hands", []), *won.get("bets", {}).values()]
                for paid in (won, max(parts, key=lambda part: Decimal(part["payout"]))):
                    paid["payout"] = str(Decimal(paid["payout"]) - Decimal("0.01"))
                self.assert_neither_accepts(record)

    def test_neither_accepts_a_broken_chain(self) -> None:
        for table in BETS:
            first, second, third = short_record(*table)
            other_client = deal(*table, *(["--decks=2"] if table[0] == "v1" else []), client_seed="other")
            broken = {
                "an epoch is deleted": [first, third],
                "an epoch is repeated": chain(first, second, first),
                "epochs are swapped": [first, third, second],
                "a link is missing": [first, without(second, "next_commitment"), third],
                "a server seed has two client seeds": chain(first, other_client),
                "a used seed comes next": [first, second | {"next_commitment": first["commitment"]}],
            }
            for how, record in broken.items():
                with self.subTest(table=table, how=how):
                    self.assert_neither_accepts(record)

    def test_neither_accepts_a_moved_cut_card(self) -> None:
        for game, cuts in [("blackjack", ["65%", "85%"]), ("baccarat", ["90%", "97%"])]:
            for cut in cuts:
                with self.subTest(game=game, cut=cut):
                    epoch = deal("v1", game, "--shoes=5", f"--rule=cut={cut}")
                    self.assert_neither_accepts(epoch)
                    self.assert_neither_accepts(without(epoch, "rules"))

    def test_one_side_of_the_cut_card_must_fit_every_shoe(self) -> None:
        for game in ("blackjack", "baccarat"):
            with self.subTest(game):
                at = without(deal("v1", game, "--decks=2", "--shoes=30", "--rule=cut_boundary=at"), "rules")
                past = deal("v1", game, "--decks=2", "--shoes=30", seed="second")
                self.assert_both_accept(at)
                self.assert_both_accept(past)
                self.assert_neither_accepts(chain(at, past))

    def test_neither_accepts_a_skipped_card(self) -> None:
        for game in ("blackjack", "baccarat"):
            with self.subTest(game):
                epoch = without(deal("v1", game, "--shoes=1", "--rule=burn=12"), "rules")
                self.assert_neither_accepts(epoch)
                self.assert_neither_accepts(epoch | {"rounds": [without(one, "position") for one in epoch["rounds"]]})

    def test_neither_accepts_play_by_other_rules(self) -> None:
        other_rules = ["dealer_hits_soft_17=true", "blackjack_pays=6:5", "surrender=late", "peek=false", "ties=lose",
                       "rounding=down:0.01"]
        for profile, shoes in [("v1", "5"), ("stake", "200"), *([("liqd", "200")] if FORGERIES_OF_A_KIND else [])]:
            for rule in other_rules:
                with self.subTest(profile=profile, rule=rule):
                    epoch = deal(profile, "blackjack", "--shoes", shoes, "--rule", rule)
                    self.assert_caught(profile, without(epoch, "rules"))

    def test_neither_accepts_an_action_that_the_table_forbids(self) -> None:
        forbidden = [("stake", r"K. Q. [2-9]. \w+", "split_by=value", "split,stand,stand"),
                     ("stake", r"A. A. 9. \w+", "hit_split_aces=true", "split,stand,stand"),
                     ("v1", r"A. A. [2-9]. \w+", "hit_split_aces=true", "split,stand,stand"),
                     ("liqd", r"A. A. [2-9]. \w+", "hit_split_aces=true", "split,stand,stand"),
                     ("liqd", r"(10|J|Q|K). A. A. \w+", "insurance=ace", "insurance"),
                     ("liqd", r"[2-9]. \w+ [2-9]. \w+", "surrender=late", "surrender")]
        for profile, pattern, rule, actions in forbidden:
            with self.subTest(profile=profile, rule=rule):
                self.assert_neither_accepts(without(deal_hand(profile, pattern, actions, f"--rule={rule}"), "rules"))

    def test_neither_accepts_a_double_after_a_hit(self) -> None:
        epoch = copy.deepcopy(long_record("stake", "blackjack")[0])
        bust = next(one for one in epoch["rounds"] if one["actions"] == ["hit", "hit"] and one["payout"] == "0")
        bust["actions"], bust["hands"][0]["doubled"] = ["hit", "double"], True
        self.assert_neither_accepts(epoch)

    def test_the_reference_refuses_one_split_too_many(self) -> None:
        for profile, most_hands in [("v1", 4), ("liqd", 2), ("stake", 2)]:
            record = {"stake": "1", "actions": ["split"] * most_hands + ["stand"] * (most_hands + 1)}
            with self.assertRaisesRegex(check.Refusal, "but not 'split'"):
                check.replay_blackjack(profile, check.Shoe(["8S"] * 20), record)

    def test_neither_accepts_a_used_seed_in_capitals(self) -> None:
        """liqd hashes the seed's text, so capitals give a new commitment to the same cards."""
        epoch = deal("liqd", "blackjack")
        capitals = epoch["server_seed"].upper()
        again = epoch | {"server_seed": capitals, "commitment": hashlib.sha256(capitals.encode()).hexdigest()}
        self.assert_both_accept(again)
        self.assert_neither_accepts(chain(epoch, again))

    def test_a_pair_of_seeds_deals_at_most_1000_shoes(self) -> None:
        epoch = without(deal("v1", "blackjack", "--decks=1", "--shoes=1001", "--rule=shoe_limit=0"), "rules")
        self.assertRegex(refusal(epoch) or "", "only 1,000 shoes")
        self.assertEqual(run_program("epoch", "-", text=json.dumps(epoch)).returncode, FAIL)


class PartialRecords(Comparison):
    """The program can pass a true record that leaves something out, and says what. The reference never does."""

    def test_only_fields_that_others_settle_may_be_missing(self) -> None:
        for table in BETS:
            record = [deal(*table)]
            for place, fields in places(record):
                for name in fields if isinstance(fields, dict) else []:
                    with self.subTest(table=table, place=place, name=name):
                        partial = replaced(record, place, without(fields, name))
                        if refusal(partial) is None:
                            is_bet = name == "bets" or place[-1] == "bets"  # A lost bet leaves no other trace.
                            settled = name in ("game", "decks", "position", "doubled") or "hands" in place
                            self.assertTrue(is_bet or settled)
                            self.assert_both_accept(partial)

    def test_only_the_program_accepts_these_true_records(self) -> None:
        first, second, _ = short_record("stake", "blackjack")
        rounds = first["rounds"]
        insured = deal_hand("stake", r"[2-9]. \w+ A. [6-9].", "insurance,stand")
        played = insured["rounds"][0]
        true_records = {
            "a later first nonce": deal("v1", "blackjack", "--nonce=5", "--shoes=1"),
            "nonces of other games": first | {"rounds": [rounds[0], *rounds[2:]], "other_nonces": [2]},
            "no actions": first | {"rounds": [without(one, "actions") for one in rounds]},
            "newest first": first | {"rounds": rounds[::-1]},
            "no links": [without(first, "next_commitment"), without(second, "next_commitment")],
            "a declared rule": deal("v1", "blackjack", "--shoes=2", "--rule=blackjack_pays=6:5"),
            "a field that the reference does not check": first | {"currency": "USD"},
            "rounds of two nonces are swapped": first | {"rounds": [rounds[1], rounds[0], *rounds[2:]]},
            "no hole card": insured | {"rounds": [played | {"dealer": played["dealer"][:1]}]},
            "insurance is only a bet": insured | {"rounds": [played | {"actions": ["stand"]}]},
            "lost insurance is only an action": insured | {"rounds": [without(played, "bets")]},
        }
        for how, record in true_records.items():
            with self.subTest(how):
                self.assert_only_program_accepts(record)

    def test_neither_accepts_an_empty_record(self) -> None:
        epoch = deal("v1", "blackjack")
        empty: list[object] = [[], {}, None, [[]], without(epoch, "rounds"), epoch | {"rounds": []},
                               epoch | {"rounds": [{}]}]
        for record in empty:
            with self.subTest(record):
                self.assert_neither_accepts(record)

    def test_the_reference_refuses_a_value_of_another_type(self) -> None:
        others: list[object] = [None, True, False, -1, Decimal("1e999999999"), "", "NaN", "1/1", [], [[]], {}]
        for table in BETS:
            record = [deal(*table)]
            for place, value in places(record):
                for other in others:
                    same = type(other) is type(value) and other == value
                    may_be_empty = (place[-1], other) in [("bets", {}), ("actions", [])]
                    if not same and not may_be_empty:
                        with self.assertRaises(check.Refusal, msg=f"{table} {place} {other!r}"):
                            check.check_record(replaced(record, place, other))


# ---- Several boxes ----
def add_to_payouts(change: Decimal, *parts: Fields) -> None:
    for part in parts:
        part["payout"] = str(Decimal(part["payout"]) + change)


def is_natural(box: Fields) -> bool:
    return len(box["hands"]) == 1 and check.total(box["hands"][0]["cards"][:2]) == 21


def is_bust(box: Fields) -> bool:
    return all(check.total(hand["cards"]) > 21 for hand in box["hands"])


def is_live(box: Fields) -> bool:
    return not is_natural(box) and not is_bust(box)


def insure_boxes(epoch: Fields) -> Fields:
    """Insure every second box under an ace. No strategy insures, but insurance moves no card, so it can be added."""
    insured = copy.deepcopy(epoch)
    for played in insured["rounds"]:
        for box in played["boxes"][1::2]:
            if box["actions"][:1] == ["no_insurance"]:
                payout = "0.555" if check.total(played["dealer"][:2]) == 21 else "0"
                box["actions"][0] = "insurance"
                box.setdefault("bets", {})["insurance"] = {"stake": "0.185", "payout": payout}
                add_to_payouts(Decimal(payout), box, played)
    return insured


@functools.cache
def boxes_record(profile: str, boxes: int) -> Record:
    """Two epochs: one of basic strategy, and one that splits and busts often."""
    options = [f"--boxes={boxes}", {"v1": "--shoes=6", "liqd": "--shoes=60", "stake": "--shoes=150"}[profile]]
    with tempfile.TemporaryDirectory() as folder:
        chart = Path(folder, "chart.txt")
        chart.write_text(reckless_chart("H"), encoding="utf-8")
        reckless = deal(profile, "blackjack", *options, "--strategy", str(chart), seed=f"reckless {boxes}")
    return chain(insure_boxes(deal(profile, "blackjack", *options, seed=f"basic {boxes}")), insure_boxes(reckless))


def forged_boxes(played: Fields) -> Iterator[tuple[str, Fields]]:
    """Forgeries of a round in which the dealer drew and the last box won. Only the wrong total fails to add up."""
    first, *middle, last = played["boxes"]
    card = last["hands"][0]["cards"][1]
    other_suit = card[:-1] + ("S" if card[-1] == "C" else "C")
    yield "a card in a later box", replaced(played, ("boxes", -1, "hands", 0, "cards", 1), other_suit)
    yield "two boxes swapped", played | {"boxes": [last, *middle, first]}
    short = copy.deepcopy(played)
    add_to_payouts(Decimal("-0.5"), short, short["boxes"][-1], short["boxes"][-1]["hands"][0])
    yield "a short payout on one box", short
    yield "a wrong total", played | {"payout": str(Decimal(played["payout"]) - Decimal("0.5"))}
    fewer = played | {"boxes": [first, *middle]}
    add_to_payouts(-Decimal(last["payout"]), fewer)
    yield "a box removed", fewer
    yield "a dealer's card added", played | {"dealer": [*played["dealer"], "2C"]}
    yield "a dealer's card removed", played | {"dealer": played["dealer"][:-1]}


class DealtBoxes(Comparison):
    COUNTS = (2, 3, 7)

    def up_to_a_win(self, profile: str, boxes: int) -> Fields:
        """An epoch that ends with its first round in which the dealer drew and the last box won."""
        epoch = without(boxes_record(profile, boxes)[0], "next_commitment", "last_nonce")
        for number, played in enumerate(epoch["rounds"], 1):
            if len(played["dealer"]) > 2 and played["boxes"][-1]["hands"][0]["payout"] == "0.74":
                return epoch | {"rounds": epoch["rounds"][:number]}
        raise AssertionError("no round has such a win")

    def test_both_accept_several_boxes(self) -> None:
        for profile in BLACKJACK_PROFILES:
            for boxes in self.COUNTS:
                with self.subTest(profile=profile, boxes=boxes):
                    record = boxes_record(profile, boxes)
                    self.assertEqual({len(played["boxes"]) for played in rounds_of(record)}, {boxes})
                    self.assert_both_accept(record)

    def test_the_rounds_reach_every_rule_of_boxes(self) -> None:
        for profile in BLACKJACK_PROFILES:
            with self.subTest(profile):
                rounds = [played for boxes in self.COUNTS for played in rounds_of(boxes_record(profile, boxes))]
                later = [box for played in rounds for box in played["boxes"][1:]]
                bets = [bet for box in later for bet in box.get("bets", {}).items()]
                every_bet = {(name, won) for name in ["insurance", *BETS[profile, "blackjack"]] for won in (0, 1)}
                self.assertEqual({(name, Decimal(bet["payout"]) > 0) for name, bet in bets}, every_bet)
                self.assertTrue(any(sum(len(box["hands"]) > 1 for box in played["boxes"]) > 1 for played in rounds))
                # Only below 17 do the boxes decide whether the dealer draws.
                low = [played for played in rounds if check.total(played["dealer"][:2]) < 17]
                mixed = [one for one in low if any(map(is_natural, one["boxes"])) and any(map(is_live, one["boxes"]))]
                all_bust = [one for one in low if all(map(is_bust, one["boxes"]))]
                self.assertEqual({len(played["dealer"]) > 2 for played in mixed}, {True})
                self.assertEqual({len(played["dealer"]) > 2 for played in all_bust}, {profile == "liqd"})

    def test_both_fail_forged_boxes(self) -> None:
        """By default, the program sees each kind once: on three boxes at Stake, where it is quickest."""
        for profile in BLACKJACK_PROFILES:
            for boxes in self.COUNTS:
                epoch = self.up_to_a_win(profile, boxes)
                self.assert_both_accept(epoch)
                for how, played in forged_boxes(epoch["rounds"][-1]):
                    with self.subTest(profile=profile, boxes=boxes, how=how):
                        forged = replaced(epoch, ("rounds", -1), played)
                        self.assertIsNotNone(refusal(forged))
                        if FORGERIES_OF_A_KIND or (profile, boxes) == ("stake", 3):
                            result = run_program("epoch", "-", text=json.dumps(forged))
                            self.assertEqual(result.returncode, FAIL, result.stdout + result.stderr)

    def test_the_reference_refuses_every_forgery_of_boxes(self) -> None:
        for profile in BLACKJACK_PROFILES:
            epoch = self.up_to_a_win(profile, 3)
            epoch |= {"rounds": epoch["rounds"][:4]}
            epoch |= {"last_nonce": epoch["rounds"][-1]["nonce"]}
            self.assertIsNone(refusal(epoch))
            for kind, forged in forgeries([epoch], random.Random(1), partial_too=True):
                with self.assertRaises(check.Refusal, msg=f"{profile} {kind}"):
                    check.check_record(forged)

    def test_both_accept_a_round_without_its_total(self) -> None:
        epoch = self.up_to_a_win("stake", 3)
        self.assert_both_accept(epoch | {"rounds": [without(played, "payout") for played in epoch["rounds"]]})

    def test_neither_accepts_another_players_box(self) -> None:
        epoch = self.up_to_a_win("stake", 3)
        played = without(epoch["rounds"][-1], "payout")
        other = {"hands": [{"cards": hand["cards"]} for hand in played["boxes"][0]["hands"]]}
        self.assert_neither_accepts(replaced(epoch, ("rounds", -1), replaced(played, ("boxes", 0), other)))


def box_of(actions: str, payout: str, *hands: str, **fields: object) -> Fields:
    """A box with a stake of 10."""
    played = [{"cards": hand.split()} for hand in hands]
    return {"actions": actions.split(), "stake": "10", "hands": played, "payout": payout} | fields


class StackedBoxes(unittest.TestCase):
    """Rounds from stacked shoes, with cards and payouts that follow from the rules. These do not run the program."""

    CARDS = "10C 3D KS 8C QH 8D 3H 9H"
    BOXES = (box_of("stand", "10", "10C 8C"), box_of("hit hit", "0", "3D QH 3H 9H"))

    def assert_replays(self, profile: str, cards: str, dealer: str, *boxes: Fields, **fields: object) -> None:
        """The round must be the replay, and use exactly these cards."""
        shoe = check.Shoe(cards.split())
        played = {"dealer": dealer.split(), "boxes": list(boxes)} | fields
        check.compare(played, check.replay_blackjack(profile, shoe, played))
        self.assertEqual(shoe.position, len(shoe.cards))

    def test_the_order_of_the_deal(self) -> None:
        self.assert_replays("v1", self.CARDS, "KS 8D", *self.BOXES)
        self.assert_replays("liqd", self.CARDS, "KS 8D", *self.BOXES, payout="10")
        self.assert_replays("stake", "10C 8C 3D QH KS 8D 3H 9H", "KS 8D", *self.BOXES)
        self.assert_replays("v1", "10C KS 8C 8D", "KS 8D", self.BOXES[0])

    def test_a_box_finishes_its_splits_before_the_next_plays(self) -> None:
        cards, second = "8C 5D 10S 8D 6D 7S 10H 9H 2C KC", box_of("double", "40", "5D 6D KC")
        self.assert_replays("v1", cards, "10S 7S", box_of("split stand hit stand", "40", "8C 10H", "8D 9H 2C"), second)
        # liqd plays the second hand first.
        first = box_of("split stand hit stand", "30", "8C 10H 2C", "8D 9H")
        self.assert_replays("liqd", cards, "10S 7S", first, second, payout="70")

    def test_each_box_has_its_own_limit_on_splits(self) -> None:
        self.assert_replays("stake", "AC AD AH AS 10S 9S KC 8C 2D QD", "10S 9S",
                            box_of("split", "30", "AC KC", "AD 8C"), box_of("split", "20", "AH 2D", "AS QD"))

    def test_each_box_has_its_own_insurance_and_side_bets(self) -> None:
        pair = {"perfect_pairs": {"stake": "1", "payout": "14"}, "insurance": {"stake": "5", "payout": "15"}}
        straight = {"perfect_pairs": {"stake": "1", "payout": "0"}, "21+3": {"stake": "2", "payout": "22"}}
        self.assert_replays("v1", "9H 2C AD AS 9D 3D QD KS", "AS KS", box_of("insurance", "29", "9H 9D", bets=pair),
                            box_of("no_insurance", "22", "2C 3D", bets=straight),
                            box_of("", "20", "AD QD", stake="20"), payout="71")

    def test_the_dealer_draws_if_any_box_needs_it(self) -> None:
        natural, live = box_of("", "25", "AC KC"), box_of("stand", "0", "10D 6D")
        bust, other_bust = box_of("hit", "0", "10D 6D QD"), box_of("hit", "0", "10H 5H JH")
        rounds = [("AC 10D 9S KC 6D 7S", [natural, live], ["v1", "liqd"]),
                  ("10D AC 9S 6D KC 7S", [live, natural], ["v1", "liqd"]),
                  ("10H 10D 9S 5H 6D 7S JH", [other_bust, live], ["v1", "liqd"]),
                  ("10H 10D 9S 5H 6D 7S JH QD", [other_bust, bust], ["liqd"]),
                  ("10D AC 9S 6D KC 7S QD", [bust, natural], ["liqd"]),
                  ("AC AC 9S KC KC 7S", [natural, natural], [])]
        for cards, boxes, drawing in rounds:
            for profile in ("v1", "liqd"):
                with self.subTest(profile=profile, cards=cards):
                    drawn = " 5S" if profile in drawing else ""  # A natural beats this 21.
                    self.assert_replays(profile, cards + drawn, "9S 7S" + drawn, *boxes)

    def test_a_refusal_names_the_box(self) -> None:
        first, second = self.BOXES
        refused: list[tuple[str, Any]] = [
            ("stake is missing", without(second, "stake")), ("stake is missing", None),
            ("stake has the wrong type", second | {"stake": None}), ("stake is 0", second | {"stake": "0"}),
            ("actions is missing", without(second, "actions")), ("payout is missing", without(second, "payout")),
            ("payout is 1, but should be 0", second | {"payout": "1"}),
            ("hand 1: hands.cards is", replaced(second, ("hands", 0, "cards", 3), "9S")),
            ("the field 'dealer' is unknown", second | {"dealer": ["KS", "8D"]})]
        for reason, box in refused:
            with self.subTest(reason), self.assertRaisesRegex(check.Refusal, f"^box 2: {reason}"):
                self.assert_replays("v1", self.CARDS, "KS 8D", first, box)

    def test_the_round_has_only_its_own_fields(self) -> None:
        refused: list[tuple[str, Fields]] = [
            ("payout is 9, but should be 10", {"payout": "9"}), ("'hands' is unknown", {"hands": []}),
            ("'stake' is unknown", {"stake": "20"}), ("'bets' is unknown", {"bets": {}}),
            ("there are no boxes", {"boxes": []}), ("boxes has the wrong type", {"boxes": {}})]
        for reason, fields in refused:
            with self.subTest(reason), self.assertRaisesRegex(check.Refusal, reason):
                self.assert_replays("v1", self.CARDS, "KS 8D", *self.BOXES, **fields)

    def test_stake_has_cards_for_seven_long_boxes(self) -> None:
        # Each box may have two hands, of at most 21 cards each. The dealer takes at most 17.
        self.assertGreaterEqual(len(check.shuffle("stake", b"seed", "sceptic", 1, 0)), 7 * 2 * 21 + 17)


# ---- Known answers ----
def vectors(name: str) -> list[Fields]:
    """The known answers in one file that are for the reference's profiles, with no setting changed."""
    every = json.loads((REPOSITORY / "vectors" / f"{name}.json").read_text(encoding="utf-8"))
    known = [vector for vector in every if vector.get("profile", "v1") in check.RULES and "given" not in vector]
    if not known:
        raise AssertionError(f"{name}.json has no vector for the reference")
    return known


def inputs(vector: Fields) -> tuple[bytes, str, int]:
    key, _ = check.key_and_commitment(vector["profile"], vector["server_seed"])
    return key, vector["client_seed"], vector["nonce"]


def shoe_of(vector: Fields) -> list[str]:
    return check.shuffle(vector["profile"], *inputs(vector), vector.get("decks", 0))


class KnownAnswers(unittest.TestCase):
    def test_commitments(self) -> None:
        for vector in vectors("commitments"):
            _, commitment = check.key_and_commitment(vector["profile"], vector["server_seed"])
            self.assertEqual(commitment, vector["commitment"], vector["why"])

    def test_streams(self) -> None:
        for vector in vectors("streams"):
            words = islice(check.words(*inputs(vector), count()), 8 * len(vector["digests"]))
            self.assertEqual("".join(f"{word:08x}" for word in words), "".join(vector["digests"]), vector["why"])

    def test_draws_and_rejections(self) -> None:
        rejecting = set()
        for vector in vectors("draws"):
            if vector["profile"] == "stake":  # Stake rejects no word, and test_shoes covers its draws.
                continue
            reduce = check.lemire if vector["profile"] == "v1" else check.modulo
            for draw in vector["draws"]:
                if draw["number"] is None:
                    rejecting.add(vector["profile"])
                    self.assertRaises(StopIteration, reduce, iter([draw["word"]]), draw["below"])
                else:
                    self.assertEqual(reduce(iter([draw["word"]]), draw["below"]), draw["number"], vector["why"])
        self.assertEqual(rejecting, {"v1", "liqd"})

    def test_shoes(self) -> None:
        for vector in vectors("shoes"):
            self.assertEqual(shoe_of(vector)[: len(vector["cards"])], vector["cards"], vector["why"])

    def test_rounds(self) -> None:
        for vector in vectors("rounds"):
            replayed = check.replay_blackjack(vector["profile"], check.Shoe(shoe_of(vector)), vector)
            self.assertEqual(replayed["payout"], Decimal(vector["payout"]), vector["why"])

    def test_forgeries(self) -> None:
        for vector in vectors("forgeries"):
            self.assertEqual(refusal(vector["record"]) is None, vector["expect"] == "pass", vector["why"])


# ---- The file itself ----
class Command(unittest.TestCase):
    EXAMPLE = (REPOSITORY / "vectors" / "examples" / "round.json").read_text(encoding="utf-8")

    def assert_exits(self, code: int, message: str, content: str | bytes | None) -> None:
        with tempfile.TemporaryDirectory() as folder:
            file = Path(folder, "record.json")
            if content is not None:
                file.write_bytes(content.encode() if isinstance(content, str) else content)
            # -I and -S leave out everything but the standard library.
            command = [sys.executable, "-I", "-S", str(CHECK), str(file)]
            result = subprocess.run(command, capture_output=True, text=True, check=False)
        self.assertEqual(result.returncode, code, result.stdout + result.stderr)
        self.assertRegex(result.stdout + result.stderr, f"^{message}")

    def test_confirms(self) -> None:
        lines = "".join(json.dumps(epoch) + "\r\n" for epoch in short_record("stake", "baccarat"))
        self.assert_exits(0, "CONFIRMED: stake baccarat, 14 round.* 3 epoch", lines)
        self.assert_exits(0, "CONFIRMED: liqd blackjack, 1 round", "\ufeff" + self.EXAMPLE)
        self.assert_exits(0, "CONFIRMED", self.EXAMPLE.replace('"0.10"', "0.1").replace('"0.20"', "2e-1"))

    def test_names_the_place_and_the_difference(self) -> None:
        reason = r"NOT CONFIRMED: epoch 1: round 1 \(nonce 0\): "
        self.assert_exits(1, reason + "payout is 0.19, but should be 0.2", self.EXAMPLE.replace("0.20", "0.19"))
        self.assert_exits(1, reason + "the field .* is unknown", self.EXAMPLE.replace('"note"', r'"\ud800"'))
        # As a float, this number would equal 0.2.
        self.assert_exits(1, reason + "payout", self.EXAMPLE.replace('"0.20"', "0.200000000000000000001"))

    def test_unreadable_files(self) -> None:
        repeated_key = self.EXAMPLE.replace('"payout"', '"payout": "0", "payout"')
        not_a_number = self.EXAMPLE.replace('"0.20"', "NaN")
        too_deep, too_large = "[" * 100_000, "1e" + "9" * 30
        for content in (None, "", b"\xff", too_deep, too_large, self.EXAMPLE + "x", repeated_key, not_a_number):
            with self.subTest(repr(content)[:40]):
                self.assert_exits(2, "Cannot read", content)

    def test_is_short_and_imports_only_the_standard_library(self) -> None:
        source = CHECK.read_text(encoding="utf-8")
        self.assertLessEqual(len(source.splitlines()), 540)
        self.assertLessEqual(max(map(len, source.splitlines())), 120)
        nodes = list(ast.walk(ast.parse(source, feature_version=(3, 10))))
        modules = [alias.name for node in nodes if isinstance(node, ast.Import) for alias in node.names]
        modules += [node.module or "" for node in nodes if isinstance(node, ast.ImportFrom)]
        self.assertLessEqual({module.split(".")[0] for module in modules}, sys.stdlib_module_names)
