"""Holds the published schemas to what the program reads and writes, by an independent validator.

    python3 .ci/check_schema.py BJVERIFY
"""

import json
import subprocess
import sys
from pathlib import Path
from typing import Any

from jsonschema import Draft202012Validator
from jsonschema.exceptions import best_match

EXAMPLES = Path(__file__).resolve().parent.parent / "vectors" / "examples"
BAD_INPUT = 2
SEEDS = ["--server-seed", "ab" * 32, "--client-seed", "player"]
DEALS = [
    "--profile v1 --shoes 1",
    "--profile v1 --game baccarat --shoes 1 --bet banker --bet tie",
    "--profile duel --shoes 60 --stake 0.10 --bet perfect_pairs --bet 21+3",
    "--profile stake --shoes 20 --rule surrender=late",
]
# Changes to the example round, which has the hand 7H 9H 5H against 10C JH.
DOCUMENTED: list[dict[str, Any]] = [
    {"dealer": "10C JH"},
    {"dealer": ["Tc", "♥J"]},
    {"dealer": ["10♣", "HJ"]},
    {"dealer": ["10", "J"]},
    {"dealer": [{"rank": "10", "suit": "C"}, "HEART:11"]},
    {"dealer": "10 ?", "source": "person", "actions": "H"},
    {"nonce": "0"},
    {"hands": "7H 9H 5H"},
    {"hands": [{"cards": "7H 9H 5H"}]},
    {"actions": "hit"},
    {"stake": 0.1, "payout": 0.19999999999999998},
    {"payout": None, "bets": None, "net": "-0.10", "result": "lose", "value": 3.5, "bet_number": "house:7"},
    {"id": 7, "time": "noon", "extra": {"table": [1]}},
]
MALFORMED: list[dict[str, Any]] = [
    {"stake": "abc"},
    {"stake": "-1"},
    {"stake": -1},
    {"nonce": "first"},
    {"dealer": 10.5},
    {"actions": [7]},
    {"commitment": "abc"},
    {"payuot": "0.20"},
]
LIQD_SEED = "--profile liqd --server-seed 6dca5e36b6b9dc56730e282ab3c2bae6"
LIQD_COMMITMENT = "948eff896b5521c1064402dcd5557342210e03e0c4e864d0b83418bfb5e12f42"
# For each command that computes figures: a field that it must not leave out, and the flags for each shape of its result.
FIGURES = {
    "rtp": (
        "rtp",
        [
            "--profile liqd",
            "--profile liqd --deviation --claim 99.9%",
            "--profile liqd --bet perfect_pairs --deviation --claim 90%",
            "--profile float-literal --claim 99%",
            "--game baccarat",
            "--decks infinite --strategy optimal",
            "--show-strategy",
        ],
    ),
    "simulate": (
        "rounds",
        [
            "--rounds 1",
            "--rounds 700",
            "--rounds 700 --fair",
            "--rounds 700 --profile stake",
            "--rounds 70 --profile float-literal",
            "--rounds 700 --profile bcgame-multiplayer",
            "--rounds 700 --bet tie",
        ],
    ),
    "commit": (
        "commitment",
        [
            "--new",
            LIQD_SEED,
            f"{LIQD_SEED} --commitment {LIQD_COMMITMENT}",
            f"{LIQD_SEED} --commitment {'0' * 64}",
            f"{LIQD_SEED.replace('dca', 'DCA')} --commitment {LIQD_COMMITMENT}",
        ],
    ),
}


def run(*arguments: str, given: Any = None) -> subprocess.CompletedProcess[str]:
    return subprocess.run([sys.argv[1], *arguments], input=json.dumps(given), capture_output=True, encoding="utf-8", check=False)


def output(*arguments: str, given: Any = None) -> Any:
    done = run(*arguments, given=given)
    if done.returncode == BAD_INPUT:
        sys.exit(f"{' '.join(arguments)} was refused: {done.stderr}")
    return json.loads(done.stdout)


def validator(name: str) -> Draft202012Validator:
    schema = output("schema", name)
    Draft202012Validator.check_schema(schema)
    return Draft202012Validator(schema)


def misfit(schema: Draft202012Validator, value: Any) -> str | None:
    error = best_match(schema.iter_errors(value))
    return None if error is None else f"{error.json_path}: {error.message[:200]}"


def faults_in_figures() -> list[str]:
    faults = []
    for command, (required, variants) in FIGURES.items():
        schema = validator(command)
        results = [output(command, "--json", *flags.split()) for flags in variants]
        for flags, result in zip(variants, results, strict=True):
            if fault := misfit(schema, result):
                faults.append(f"the {command} schema rejects the result of {flags}: {fault}")
        if schema.is_valid({key: value for key, value in results[0].items() if key != required}):
            faults.append(f"the {command} schema accepts a result without {required}")
        if schema.is_valid(results[0] | {"verdict": "fine"}):
            faults.append(f"the {command} schema accepts any verdict")
    return faults


def main() -> None:
    record_schema, result_schema, review_schema = validator("record"), validator("result"), validator("review")
    records = {path.name: json.loads(path.read_text(encoding="utf-8")) for path in sorted(EXAMPLES.glob("*.json"))}
    example = records["round.json"]
    records |= {json.dumps(change): example | change for change in DOCUMENTED}
    records |= {f"deal {flags}": output("deal", *SEEDS, *flags.split()) for flags in DEALS}
    records["a converted round"] = output("convert", "-", given=example)
    # These fill the parts of a result that a pass leaves empty: findings, owed, gaps and hints.
    records["a short payout"] = example | {"payout": "0.15", "currency": "usdt"}
    records["a wrong nonce"] = example | {"nonce": 1}
    records["no seed"] = example | {"server_seed": None}

    faults = faults_in_figures()
    for name, record in records.items():
        if fault := misfit(record_schema, record):
            faults.append(f"the record schema rejects {name}: {fault}")
        if fault := misfit(result_schema, output("epoch", "-", "--json", given=record)):
            faults.append(f"the result schema rejects the result of {name}: {fault}")
        if fault := misfit(review_schema, output("review", "-", "--json", given=record)):
            faults.append(f"the review schema rejects the review of {name}: {fault}")
    for change in MALFORMED:
        if record_schema.is_valid(example | change):
            faults.append(f"the record schema accepts {json.dumps(change)}")
        if run("epoch", "-", given=example | change).returncode != BAD_INPUT:
            faults.append(f"the program accepts {json.dumps(change)}")
    if result_schema.is_valid(output("epoch", "-", "--json", given=example) | {"verdict": "fine"}):
        faults.append("the result schema accepts any verdict")
    probed = output("probe", "--json", "--budget", "2", "--", sys.argv[1], "dealer", "--profile", "liqd")
    if fault := misfit(validator("probe"), probed):
        faults.append(f"the probe schema rejects a probe: {fault}")
    audit_schema, vectors_schema = validator("audit"), validator("vectors")
    for name in ["a short payout", f"deal {DEALS[1]}", f"deal {DEALS[2]}"]:
        if fault := misfit(audit_schema, output("audit", "-", "--json", "--claim", "all=99%", given=records[name])):
            faults.append(f"the audit schema rejects the audit of {name}: {fault}")
    vectors = {path.name: json.loads(path.read_text(encoding="utf-8")) for path in sorted(EXAMPLES.parent.glob("*.json"))}
    vectors |= {game: output("vectors", "--emit", "--profile", "stake", "--game", game) for game in ["blackjack", "baccarat"]}
    for name, listed in vectors.items():
        if fault := misfit(vectors_schema, listed):
            faults.append(f"the schema of vectors rejects those of {name}: {fault}")
    if vectors_schema.is_valid([vectors["blackjack"][0] | {"offers": [["fold"]]}]):
        faults.append("the schema of vectors accepts any action")
    if faults:
        sys.exit("\n".join(faults))
    print(f"schemas: {len(records)} records and their results fit, and {len(MALFORMED)} malformed records do not")


main()
