"""A bjverify adapter for KaniCasino's blackjack. docs/adapters.md goes through it.

    KANI_ACCOUNTS='{"EMAIL": "PASSWORD", …}' bjverify probe -- python3 kanicasino.py http://127.0.0.1:5000
"""

import json
import os
import sys
import threading
import urllib.error
import urllib.request
from typing import Any

Json = Any
BASE = sys.argv[1]
PASSWORDS: dict[str, str] = json.loads(os.environ["KANI_ACCOUNTS"])
HELLO = {
    "protocol": "bjverify-table/1", "profile": "kanicasino", "game": "blackjack",
    "accounts": list(PASSWORDS), "currency": None, "bets": [],
    "min_stake": "1", "max_stake": "100000", "stake_step": "1",
}
OFFERS = {"canHit": ["hit"], "canStand": ["stand"], "canDouble": ["double"], "canSplit": ["split"],
          "canInsure": ["insurance"], "awaitingInsurance": ["no_insurance"]}
printing = threading.Lock()


def http(params: Json, path: str, body: Json = None) -> Json:
    headers = {"Content-Type": "application/json", "Authorization": f"Bearer {params.get('session')}"}
    data = None if body is None else json.dumps(body).encode()
    with urllib.request.urlopen(urllib.request.Request(BASE + path, data, headers)) as response:
        return json.load(response)


def number(amount: Json) -> Json:
    """The API takes numbers. What is none is passed on as it is, for the table to judge."""
    try:
        return json.loads(amount)
    except (TypeError, ValueError):
        return amount


def cards(numbers: list[int]) -> list[str]:
    return ["A 2 3 4 5 6 7 8 9 10 J Q K".split()[card % 13] + "SHDC"[card // 13] for card in numbers]


def state(view: Json) -> Json:
    is_open, fair = view["status"] == "active", view["fair"]
    played = {
        "id": view["handId"], "nonce": fair["nonce"], "commitment": fair["serverSeedHash"],
        "client_seed": fair["clientSeed"], "stake": str(view["betAmount"]), "dealer": cards(view["dealer"]["cards"]),
        "hands": [{"cards": cards(hand["cards"]), "doubled": hand["doubled"],
                   "payout": None if is_open else str(hand["payout"])} for hand in view["hands"]],
        "bets": {"insurance": {"stake": str(view["insuranceBet"])}} if view["insuranceBet"] else None,
        "payout": None if is_open else str(view["totalPayout"]),
    }
    offers = [action for flag, actions in OFFERS.items() if view[flag] for action in actions]
    return {"open": is_open, "offers": offers, "round": played, "raw": view}


def call(method: str, params: Json) -> Json:
    # The API has no place for `key` or `round`, so they are dropped, and the probe shows what comes of that.
    names = {"amount": "betAmount", "payout": "totalPayout", "result": "outcome"}
    extra = {names.get(name, name): number(value) for name, value in params.get("extra", {}).items()}
    match method:
        case "hello":
            return HELLO
        case "login":
            email = params["account"]
            return {"session": http(params, "/users/login", {"email": email, "password": PASSWORDS[email]})["token"]}
        case "logout":
            return http(params, "/users/logout-all", {})
        case "balance":
            return {"balance": str(http(params, "/users/me")["walletBalance"])}
        case "seeds":
            seed = http(params, "/fair/seed")
            return {"commitment": seed["serverSeedHash"], "client_seed": seed["clientSeed"], "nonce": seed["nonce"], "raw": seed}
        case "rotate":
            both = http(params, "/fair/rotate", {"clientSeed": params["client_seed"]})
            return {"server_seed": both["revealed"]["serverSeed"], "commitment": both["revealed"]["serverSeedHash"], "raw": both}
        case "revealed":
            seeds = {seed["serverSeedHash"]: seed["serverSeed"] for seed in http(params, "/fair/seeds/revealed")}
            return {"server_seed": seeds.get(params["commitment"])}
        case "bet":
            return state(http(params, "/games/blackjack/deal", {**extra, "betAmount": number(params["stake"])}))
        case "act" if params["action"] in ("insurance", "no_insurance"):
            return state(http(params, "/games/blackjack/insurance", {**extra, "accept": params["action"] == "insurance"}))
        case "act":
            return state(http(params, "/games/blackjack/" + params["action"], extra))
        case "current":
            view = http(params, "/games/blackjack/active")["hand"]
            return view and state(view)
    raise NotImplementedError(method)


def serve(request: Json) -> None:
    try:
        reply = {"result": call(request["method"], request["params"])}
    except urllib.error.HTTPError as error:
        # Too many requests is no judgement of this one.
        is_refusal = error.code < 500 and error.code != 429
        reply = {"error": {"code": 1 if is_refusal else 2, "message": error.read().decode()}}
    except NotImplementedError:
        reply = {"error": {"code": -32601, "message": "no such method"}}
    except Exception as error:
        reply = {"error": {"code": 2, "message": f"adapter: {error}"}}
    with printing:
        print(json.dumps({"jsonrpc": "2.0", "id": request["id"], **reply}), flush=True)


for line in sys.stdin.buffer:
    threading.Thread(target=serve, args=(json.loads(line),)).start()
