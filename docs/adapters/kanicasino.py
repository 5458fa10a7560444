"""A bjverify adapter for KaniCasino's blackjack. docs/adapters.md goes through it.

    export KANI_API_KEY=KEY KANI_ORIGIN=ORIGIN KANI_ACCOUNTS='{"EMAIL": "PASSWORD", …}'
    bjverify probe -- python3 kanicasino.py http://127.0.0.1:5000
"""

import json
import os
import sys
import threading
import urllib.error
import urllib.request
from typing import Any

Json = Any


def setting(name: str) -> str:
    value = os.environ.get(name, "").strip()
    # Python's own error for a bad header would print its value.
    if not (value.isascii() and value.isprintable()):
        sys.exit(f"{name} must be one line of ASCII")
    return value


BASE = sys.argv[1]
API_KEY, ORIGIN = setting("KANI_API_KEY"), setting("KANI_ORIGIN")
try:
    PASSWORDS: dict[str, str] = dict(json.loads(os.environ["KANI_ACCOUNTS"]))
except (KeyError, TypeError, ValueError):
    sys.exit('set KANI_ACCOUNTS to JSON such as {"EMAIL": "PASSWORD"}')
HELLO = {
    "protocol": "bjverify-table/1", "profile": "kanicasino", "game": "blackjack",
    "accounts": list(PASSWORDS), "currency": None, "bets": [],
    "min_stake": "1", "max_stake": "100000", "stake_step": "1",
}
OFFERS = {"canHit": ["hit"], "canStand": ["stand"], "canDouble": ["double"], "canSplit": ["split"],
          "canInsure": ["insurance"], "awaitingInsurance": ["no_insurance"]}
# What the backend answers when it stops a request before the game sees it, and what to do then.
GATES = {
    (403, "Not allowed by CORS"): "the origin was refused: set KANI_ORIGIN to one of the backend's ALLOWED_ORIGINS",
    (403, '{"error":"Forbidden"}'): "the API key was refused: set KANI_API_KEY to the backend's API_KEY",
    (500, '{"error":"Server misconfigured"}'): "the backend has no API key: start it with API_KEY, and set KANI_API_KEY to the same",
}
printing = threading.Lock()


def http(params: Json, path: str, body: Json = None) -> Json:
    data = None if body is None else json.dumps(body).encode()
    request = urllib.request.Request(BASE + path, data, {"Content-Type": "application/json"})
    session = params.get("session")
    for name, value in {"x-api-key": API_KEY, "Origin": ORIGIN, "Authorization": session and f"Bearer {session}"}.items():
        if value:
            # A redirect must not carry the key or the session to another host.
            request.add_unredirected_header(name, value)
    with urllib.request.urlopen(request) as response:
        return json.load(response)


def number(amount: Json) -> Json:
    """The API takes numbers. What is none is passed on as it is, for the table to judge."""
    try:
        return json.loads(amount)
    except (TypeError, ValueError):
        return amount


def cards(numbers: list[int]) -> list[str]:
    ranks = ["A", "2", "3", "4", "5", "6", "7", "8", "9", "10", "J", "Q", "K"]
    return [ranks[card % 13] + "SHDC"[card // 13] for card in numbers]


def state(view: Json) -> Json:
    is_open, fair = view["status"] == "active", view["fair"]
    # The API's answer lists no actions. A list made here would only repeat the requests, so there is none.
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
        reply = {"result": call(request["method"], request.get("params", {}))}
    except urllib.error.HTTPError as error:
        text = error.read().decode(errors="replace")
        advice = GATES.get((error.code, text))
        # A gate or a rate limit does not judge the request, so the probe must not count it as a refusal.
        is_refusal = error.code < 500 and error.code != 429 and not advice
        reply = {"error": {"code": 1 if is_refusal else 2, "message": advice or text}}
    except NotImplementedError:
        reply = {"error": {"code": -32601, "message": "no such method"}}
    except Exception as error:  # noqa: BLE001 (every request must get an answer)
        reply = {"error": {"code": 2, "message": f"adapter: {error}"}}
    with printing:
        print(json.dumps({"jsonrpc": "2.0", "id": request["id"], **reply}), flush=True)


for line in sys.stdin.buffer:
    threading.Thread(target=serve, args=(json.loads(line),)).start()
