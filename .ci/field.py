"""Holds the program to the published schemes in the reference folder, and to the independent model of them.

    python3 .ci/field.py SHARED BJVERIFY [MIXTURES]
"""

import json
import random
import subprocess
import sys
import tempfile
from collections import Counter
from itertools import islice, pairwise
from pathlib import Path
from typing import Any

from mixtures import dealt_mixtures, toml
from model import Json, load_model

FIELD = Path(sys.argv[1]) / "field"
model = load_model(FIELD / "model.py")

# The built-in profile and game that deal each scheme.
BUILT_IN = {
    "shuffle-blackjack": ("shuffle", "blackjack"),
    "shuffle-baccarat": ("shuffle", "baccarat"),
    "winna-blackjack": ("winna", "blackjack"),
    "dicecity-baccarat": ("dicecity", "baccarat"),
    "kanicasino": ("kanicasino", "blackjack"),
    "onlinebet": ("onlinebet", "baccarat"),
    "giftclub": ("giftclub", "blackjack"),
    "bcgame-blackjack": ("bcgame", "blackjack"),
    "bcgame-baccarat-multiplayer": ("bcgame-multiplayer", "baccarat"),
}
PASS, FAIL, FLAG = 0, 1, 4


def table(folder: Path, profile: Json, decks: int | str) -> list[str]:
    path = folder / "scheme.toml"
    path.write_text("[scheme]\n" + "".join(f"{key} = {toml(value)}\n" for key, value in profile.items()), encoding="utf-8")
    return ["--profile", str(path)] + ([] if decks == "endless" else ["--decks", str(decks)])


def seeds(profile: Json, vector: Json) -> list[str]:
    named = {"server-seed": vector["server_seed"], "client-seed": vector["client_seed"], "nonce": vector["nonce"]}
    flags = [f"--{name}={value}" for name, value in named.items() if value is not None]
    return flags + [f"--input={name}={vector[name]}" for name in profile.get("inputs", [])]


def run(due: int, *arguments: str, text: str = "") -> Any:
    ran = subprocess.run([sys.argv[2], *arguments, "--json"], input=text, capture_output=True, text=True, check=False)
    if ran.returncode != due:
        sys.exit(f"exit {ran.returncode}, and not {due}, from {arguments}:\n{ran.stdout[:2000]}{ran.stderr}")
    return json.loads(ran.stdout)


def same(made: Any, due: Any, about: Any) -> None:
    if made != due:
        sys.exit(f"{about}:\n  made {made}\n  due  {due}")


def reproduce(vector: Json, flags: list[str]) -> None:
    shoe = run(PASS, "shoe", *flags, *(["--count", "20"] if vector["decks"] == "endless" else []))["cards"]
    same(shoe[:len(vector["cards"])], vector["cards"], vector)
    if "dealer_cards" in vector:
        same(shoe[::-1][:len(vector["dealer_cards"])], vector["dealer_cards"], vector)
    if vector["commitment"]:
        same(run(PASS, "commit", *flags)["commitment"], vector["commitment"].lower(), vector)


def redo_explanation(flags: list[str]) -> None:
    """The first few openssl lines must give the digests that are printed under them."""
    lines = run(PASS, "shoe", *flags, "--count", "4", "--explain")["explanation"]
    commands = [(line, after) for line, after in pairwise(lines) if "| openssl dgst" in line][:5]
    same(bool(commands), True, flags)
    for command, result in commands:
        printed = subprocess.run(["bash", "-c", command], capture_output=True, text=True, check=True).stdout
        same(printed.split()[-1], result.split()[-1], command)


def deal_and_forge(profile: Json, vector: Json, flags: list[str]) -> None:
    is_flagged = profile["arrange"] == "rotation-sort" or "initial_deck" in profile
    shoes = [] if vector["nonce"] is None else ["--shoes", "30"]
    for game, hands in [("blackjack", "dealer"), ("baccarat", "banker")]:
        record = run(PASS, "deal", *flags, *seeds(profile, vector), "--game", game, *shoes)
        result = run(FLAG if is_flagged else PASS, "epoch", "-", *flags, text=json.dumps(record))
        same(result["coverage"]["cards"]["checked"], len(record["rounds"]), vector)
        cards = record["rounds"][-1][hands]
        cards[1] = cards[1][:-1] + ("H" if cards[1][-1] == "S" else "S")
        same(run(FAIL, "epoch", "-", *flags, text=json.dumps(record))["findings"][0]["check"], "cards", vector)


def check_published(folder: Path) -> None:
    vectors = json.loads((FIELD / "vectors.json").read_text(encoding="utf-8"))
    for vector in vectors:
        profile = model.PROFILES[vector["scheme"]]
        reproduce(vector, table(folder, profile, vector["decks"]) + seeds(profile, vector))
        if vector["scheme"] in BUILT_IN:
            name, game = BUILT_IN[vector["scheme"]]
            reproduce(vector, ["--profile", name, "--game", game, *seeds({}, vector)])
    schemes = {vector["scheme"]: vector for vector in reversed(vectors)}
    same(set(schemes), set(model.PROFILES), "schemes with a vector")
    for name, vector in schemes.items():
        profile = model.PROFILES[name]
        flags = table(folder, profile, vector["decks"])
        deal_and_forge(profile, vector, flags)
        redo_explanation(flags + seeds(profile, vector))
        run(PASS, "vectors", "-", *flags, text=json.dumps(run(PASS, "vectors", "--emit", *flags)))
    print(f"field: {len(vectors)} vectors of {len(schemes)} schemes reproduced; each scheme deals, verifies and catches a changed card")


def check_mixtures(folder: Path, count: int) -> None:
    arrangements = Counter[str]()
    for profile, vector, due in islice(dealt_mixtures(random.Random(1), model, 20), count):
        flags = table(folder, profile, vector["decks"]) + seeds(profile, vector)
        same(run(PASS, "shoe", *flags, "--count", str(len(due)))["cards"], due, profile)
        same(run(PASS, "commit", *flags)["commitment"], model.commitment(profile, vector), profile)
        arrangements[profile["arrange"]] += 1
    print(f"field: {count} random mixtures agree with the model: {dict(sorted(arrangements.items()))}")


def main() -> None:
    with tempfile.TemporaryDirectory() as folder:
        check_published(Path(folder))
        check_mixtures(Path(folder), int(sys.argv[3]) if len(sys.argv) > 3 else 500)


main()
