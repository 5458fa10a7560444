"""Answers the prompts of `round` on a terminal, as a player would type.

    python3 .ci/prompts.py BJVERIFY
"""

import json
import os
import pty
import subprocess
import sys
from typing import Any

END_OF_INPUT = "\x04"
SEED = "ab" * 32


def dealt(*flags: str) -> Any:
    command = [sys.argv[1], "deal", "--profile", "stake", "--server-seed", SEED, "--client-seed", "no", *flags]
    return json.loads(subprocess.run(command, capture_output=True, check=True).stdout)


def expect(answers: list[str], code: int, *wanted: str) -> None:
    keyboard, terminal = pty.openpty()
    os.write(keyboard, ("\n".join(answers) + "\n" + END_OF_INPUT).encode())
    done = subprocess.run([sys.argv[1], "round"], stdin=terminal, capture_output=True, encoding="utf-8", timeout=60, check=False)
    shown = done.stderr + done.stdout
    missing = [words for words in wanted if words not in shown]
    if done.returncode != code or missing or "float-literal" in shown:
        sys.exit(f"exit {done.returncode}, and not shown: {missing}\n{shown}")


def hand_of(played: Any) -> list[str]:
    hands = " / ".join(" ".join(hand["cards"]) for hand in played["hands"])
    return [hands, " ".join(played["dealer"]), " ".join(played["actions"]) or "no"]


def pastes(record: Any) -> None:
    first, second = record["rounds"]
    link = f"https://stake.com/provably-fair/calculation?clientSeed=no&game=blackjack&nonce=35352&serverSeed={SEED}"
    another = ["yes", "", *hand_of(second), "", "no"]
    expect([link, record["commitment"], *hand_of(first), "", *another], 0, "Hashed server seed: ", "--nonce 35353")
    dialog = ["Provably Fair", "", "Server Seed", SEED, "Server Seed (Hashed)", record["commitment"], ""]
    dialog += ["Client Seed", "no", "Nonce", "35352", ""]
    expect([*dialog, "Stake", "", *hand_of(first), "", "no"], 0, "The paste gives", "PASS")
    expect(["Stake", "", "paste", *dialog, *hand_of(first), "", "no"], 0, "PASS")
    expect(["Stake", "Blackjack", *dialog[2:], *hand_of(first), "", "no"], 0, "The paste gives", "PASS")
    rows = ["Nonce\tMy cards\tDealer\tAction", "\t".join(["35352", *hand_of(first)]), ""]
    expect([*rows, "Stake", "", SEED, record["commitment"], "no"], 0, "PASS")
    expect(json.dumps(record, indent=1).splitlines(), 0, "PASS: Both blackjack hands")
    expect([link.replace("blackjack", "dice")], 2, 'a bet on "dice"')


def main() -> None:
    record = dealt("--nonce", "35352", "--shoes", "2", "--stake", "5")
    seeds = [SEED, record["commitment"], "no"]
    first, second = record["rounds"]
    expect(
        ["", "Roobet", "Duel", "back", "Stake.com", "", *seeds, "35,352", *hand_of(first), "$5", "no", first["payout"]]
        + ["yes", "", *hand_of(second), "1", "back", "5.00", "", "77", "no"],
        1,
        "BC.Game, BC.Game multiplayer, DiceCity",
        "This answer is needed",
        '"Roobet" is not one of these',
        "PASS: This hand was fair",
        "--nonce 35353",
        "The payout was 77",
    )
    coup = dealt("--game", "baccarat", "--bet", "banker", "--bet", "tie", "--stake", "1000")["rounds"][0]
    sides = [" ".join(coup["player"]), " ".join(coup["banker"])]
    expect(
        ["stake", "Baccarat", *seeds, "1", *sides, "dragon 5", "Banker", "Banker 1,000", "$1000 on tie", "no", coup["payout"]],
        0,
        '"dragon 5" is not a bet in this game',
        "--bet banker=1000 --bet tie=1000",
    )
    expect(["stake"], 2, "no answer was given")
    pastes(record)
    print("prompts: all sessions end as they should")


main()
