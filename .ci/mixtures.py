"""Draws sensible mixtures of a scheme's blocks at random, and seeds for them."""

import json
import random
import string
from collections.abc import Iterator
from typing import Any

from model import Json

HASHES = ["sha256", "sha512"]
ALPHABET = (string.digits + string.ascii_letters)[:52]


def toml(value: Any) -> str:
    if isinstance(value, dict):
        return "{ " + ", ".join(f"{key} = {toml(item)}" for key, item in value.items()) + " }"
    if isinstance(value, list):
        return "[" + ", ".join(map(toml, value)) + "]"
    return json.dumps(value)


def draw_deck(chance: random.Random) -> str:
    ranks = "".join(chance.sample("A23456789TJQK", 13))
    layouts = ["by suit", "by rank", "by suit from 2", "by rank from A", f"by suit {ranks}", f"by rank {ranks}", f"diagonal {ranks}"]
    return f"{chance.choice(layouts)} {''.join(chance.sample('CDHS', 4))}"


def draw_text(chance: random.Random, needed: list[str], optional: list[str]) -> str:
    names = needed + [name for name in optional if chance.random() < 0.5]
    chance.shuffle(names)
    forms = ["", "", "", ":hex", ":first10", ":last7"]
    placeholders = ["{" + name + ("" if name in ("nonce", "counter") else chance.choice(forms)) + "}" for name in names]
    return chance.choice(["", " ", "é="]) + chance.choice([":", "|", "", "\n"]).join(placeholders)


def draw_step(chance: random.Random, needed: list[str], optional: list[str]) -> Json:
    key = {"key": draw_text(chance, [chance.choice(optional)], [])} if chance.random() < 0.4 else {}
    return {"hash": chance.choice(HASHES), **key, "text": draw_text(chance, needed, optional)}


def draw_words(chance: random.Random, arrange: str, size: int, digest_bits: int) -> Json:
    counters = {"sort": ["stream"], "redraw": ["stream", "draw", "none"], "independent": ["stream", "position", "draw", "none"]}
    counter = chance.choice(counters.get(arrange, ["stream", "position", "draw"]))
    widths: list[int | str] = [16, 32] + ([8] if size <= 256 or arrange == "sort" else []) + ([] if arrange == "sort" else ["fit"])
    bits = chance.choice(widths if counter == "none" else [*widths, 52, 64, 256, digest_bits])
    reductions = ["scale", "lemire", "modulo", "remainder"] + {"32": ["java"], "256": ["window"]}.get(str(bits), [])
    reductions += ["mask"] if bits != digest_bits or counter == "stream" else []
    return {
        "counter": counter, "first_counter": chance.choice([0, 0, 1, 998]), "word_bits": bits, "reduce": chance.choice(reductions),
        "byte_order": chance.choice(["big", "little"]), "skip": chance.choice([0, 1, 9]) if counter == "stream" and bits != "fit" else 0,
    }


def draw_mixture(chance: random.Random) -> tuple[Json, int | str]:
    """A profile in the model's notation, and its number of decks."""
    arrange = chance.choice(["independent", "backward", "forward", "forward-literal", "sort", "redraw", "rotation-sort"])
    decks = 1 if arrange == "independent" else chance.randint(1, 8)
    inputs = ["block"] if chance.random() < 0.4 else []
    profile: Json = {"arrange": arrange, "deck": draw_deck(chance), "hash": chance.choice(HASHES), "inputs": inputs}
    profile |= {name: chance.choice(["text", "hex"]) for name in ("key", "committed")}
    public = ["client", *inputs]
    if chance.random() < 0.5:
        profile["commitment"] = draw_step(chance, ["server"], public)
    profile["derive"] = [
        {"name": "first", **draw_step(chance, ["server"], [*public, "nonce"])},
        {"name": "second", **draw_step(chance, ["first"], public)},
    ]
    secret = chance.choice(["server", "first", "second"])
    if arrange not in ("sort", "rotation-sort") and chance.random() < 0.25:
        reduce = chance.choice(["scale", "lemire", "modulo", "remainder", "mask", "java"])
        profile |= {"generator": "mt19937", "seed": chance.choice(["{second:last8}", "{first:first12}", "{second}"]), "reduce": reduce}
    elif arrange == "rotation-sort" and chance.random() < 0.5:
        profile["seed"] = draw_text(chance, [secret], public)
    else:
        if arrange != "rotation-sort":
            profile |= draw_words(chance, arrange, 52 * decks, int(profile["hash"][3:]))
        needed = [] if profile.get("counter", "none") == "none" else ["counter"]
        if chance.random() < 0.6:
            profile["hmac_key"] = chance.choice(["none", draw_text(chance, ["client"], ["nonce"])])
            needed.append(secret)
        profile["message"] = draw_text(chance, needed + ["client"], [*inputs, "nonce"])
    if arrange == "rotation-sort":
        profile["passes"] = chance.randint(1, 3)
    if arrange not in ("independent", "redraw"):
        profile["deal_from"] = chance.choice(["front", "end"])
    if arrange != "independent" and chance.random() < 0.3:
        profile["initial_deck"] = chance.choice(
            [{"separator": ",", "cards": "names"}, {"separator": "|", "cards": "numbers"}, {"cards": ALPHABET}])
        profile["inputs"] = [*inputs, "initial_deck"]
    return profile, "endless" if arrange == "independent" else decks


def draw_seeds(chance: random.Random, profile: Json, decks: int | str, model: Any) -> Json:
    vector: Json = {name: chance.randbytes(chance.choice([8, 32, 80])).hex() for name in ("server_seed", "client_seed", "block")}
    vector |= {"nonce": chance.randrange(1000), "decks": decks}
    if form := profile.get("initial_deck"):
        numbers = chance.sample(range(52), 52 * int(decks), counts=[int(decks)] * 52)
        spellings = {"names": model.one_deck(profile["deck"]), "numbers": [str(number) for number in range(52)]}
        spelling = spellings.get(form["cards"], ALPHABET)
        vector["initial_deck"] = form.get("separator", "").join(spelling[number] for number in numbers)
    return vector


def dealt_mixtures(chance: random.Random, model: Any, count: int) -> Iterator[tuple[Json, Json, list[str]]]:
    """Each profile with its seeds and the model's whole shoe, or `count` cards if they are drawn one at a time."""
    while True:
        profile, decks = draw_mixture(chance)
        seeds = draw_seeds(chance, profile, decks, model)
        try:
            cards = model.shoe(profile, seeds, count)
        except ValueError:
            continue  # The model has used up a digest, and does not say what follows.
        yield profile, seeds, cards
