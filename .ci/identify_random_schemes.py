"""Draws schemes at random from the independent model. From twelve cards, `identify` must give a profile for other nonces.

    python3 .ci/identify_random_schemes.py SHARED BJVERIFY [COUNT]
"""

import json
import random
import subprocess
import sys
import tempfile
from itertools import islice
from pathlib import Path
from typing import Any

from model import load_model

model = load_model(Path(sys.argv[1]) / "operators" / "schemes.py")
MESSAGES = ["{client}:{nonce}:{counter}", "{client}-{nonce}-{counter}", "{nonce}:{client}:{counter}"]


def draw_scheme(chance: random.Random) -> Any:
    layout = chance.choice([model.by_suit, model.by_rank])
    return model.Scheme(
        layout("".join(chance.sample("CDHS", 4))),
        chance.choice(["independent", "forward", "forward-literal", "backward"]),
        chance.choice(["stream", "position"]),
        chance.choice(["scale", "lemire", "modulo"]),
        decks=chance.randint(1, 8),
        key=chance.choice(["text", "hex"]),
        committed=chance.choice(["text", "hex"]),
        hash=chance.choice(["sha256"] * 7 + ["sha512"]),
        byte_order=chance.choice(["big"] * 3 + ["little"]),
        message=chance.choice(MESSAGES))


def run(command: str, scheme: Any, seed: str, nonce: int, *more: str) -> subprocess.CompletedProcess[str]:
    cards = " ".join(islice(model.cards(scheme, seed, "player", nonce), 12))
    seeds = ["--server-seed", seed, "--commitment", model.commitment(scheme, seed), "--client-seed", "player", "--nonce", str(nonce)]
    return subprocess.run([sys.argv[2], command, "--json", *seeds, "--cards", cards, *more], capture_output=True, text=True, check=False)


def main() -> None:
    chance, count = random.Random(1), int(sys.argv[3]) if len(sys.argv) > 3 else 40
    identified = 0
    with tempfile.TemporaryDirectory() as folder:
        profile = Path(folder) / "found.toml"
        for _ in range(count):
            scheme, seed, nonce = draw_scheme(chance), chance.randbytes(32).hex(), chance.randrange(50)
            found = run("identify", scheme, seed, nonce)
            suits = {card[-1] for card in islice(model.cards(scheme, seed, "player", nonce), 12)}
            if len(suits) < 3 and found.returncode == 3:
                continue  # Two suits were never seen, so asking for more cards is the right answer.
            if found.returncode != 0:
                sys.exit(f"identify gave exit {found.returncode} for {scheme}, seed {seed}, nonce {nonce}:\n{found.stdout}{found.stderr}")
            profile.write_text(json.loads(found.stdout)["matches"][0]["definition"], encoding="utf-8")
            due = 4 if scheme.arrange == "forward-literal" else 0
            for other in (nonce + 1, nonce + 77):
                if (checked := run("round", scheme, seed, other, "--profile", str(profile))).returncode != due:
                    sys.exit(f"nonce {other} of {scheme} does not verify:\n{checked.stdout}{checked.stderr}")
            identified += 1
    print(f"identify: {identified} of {count} random schemes found; the rest showed too few suits")


main()
