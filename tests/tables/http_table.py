"""table.py behind the calls that the manual's adapter makes, with no idempotency keys and no round ids.

Like KaniCasino in production, it wants an allowed origin and then an API key. It prints its address.
"""

import json
import sys
import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

import table

table.LEAST, table.MOST, table.STEP = 1, 100_000, 1
TABLE = table.Table(["no promise", "RACE-014"])
ORIGIN, API_KEY = "http://localhost:5173", "right-api-key"


def view(state):
    shown, raw = state["round"], state["raw"]
    hands = [{"cards": cards, "doubled": hand["doubled"], "payout": int(hand.get("payout", 0))}
             for hand, cards in zip(shown["hands"], raw["hands"], strict=True)]
    flags = {"canHit": "hit", "canStand": "stand", "canDouble": "double", "canSplit": "split",
             "canInsure": "insurance", "awaitingInsurance": "no_insurance"}
    return {
        "handId": shown["id"], "status": "active" if state["open"] else "settled", "betAmount": int(shown["stake"]), "hands": hands,
        "dealer": raw["dealer"], "totalPayout": int(shown.get("payout", 0)),
        "insuranceBet": int(shown["stake"]) // 2 * ("insurance" in shown["actions"]),
        "fair": {"nonce": shown["nonce"], "serverSeedHash": shown["commitment"], "clientSeed": shown["client_seed"]},
        **{flag: action in state["offers"] for flag, action in flags.items()},
    }


def route(path, body, session):
    def call(method, **params):
        return TABLE.call(method, {"session": session, **params})

    match path.split("/")[2:]:
        case ["login"] if body["password"] != "right":
            raise table.Refused("Invalid credentials")
        case ["login"]:
            return {"token": call("login", account=body["email"])["session"]}
        case ["logout-all"]:
            return call("logout")
        case ["me"]:
            return {"walletBalance": int(call("balance")["balance"])}
        case ["seed"]:
            seeds = call("seeds")
            return {"serverSeedHash": seeds["commitment"], "clientSeed": seeds["client_seed"], "nonce": seeds["nonce"]}
        case ["rotate"]:
            retired = call("rotate", client_seed=body["clientSeed"])
            return {"revealed": {"serverSeed": retired["server_seed"], "serverSeedHash": retired["commitment"]}}
        case ["seeds", "revealed"]:
            return [{"serverSeedHash": commitment, "serverSeed": seed} for commitment, seed in TABLE.sessions[session].retired.items()]
        case ["blackjack", "deal"]:
            return view(call("bet", stake=json.dumps(body["betAmount"])))
        case ["blackjack", "active"]:
            state = call("current")
            return {"hand": state and view(state)}
        case ["blackjack", "insurance"]:
            return view(call("act", action="insurance" if body["accept"] else "no_insurance"))
        case ["blackjack", action]:
            return view(call("act", action=action))


class Handler(BaseHTTPRequestHandler):
    def answer(self, body):
        if self.headers["Origin"] != ORIGIN:
            return 403, "Not allowed by CORS"
        if self.headers["x-api-key"] != API_KEY:
            return 403, '{"error":"Forbidden"}'
        try:
            return 200, json.dumps(route(self.path, body, self.headers.get("Authorization", "").removeprefix("Bearer ")))
        except table.Refused as refusal:
            return 400, json.dumps({"message": str(refusal)})

    def do_GET(self):
        body = json.loads(self.rfile.read(int(self.headers.get("Content-Length", 0))) or "{}")
        status, text = self.answer(body)
        self.send_response(status)
        self.end_headers()
        self.wfile.write(text.encode())

    do_POST = do_GET

    def log_message(self, *_):
        pass


server = ThreadingHTTPServer(("127.0.0.1", 0), Handler)
threading.Thread(target=server.serve_forever, daemon=True).start()
print(f"http://127.0.0.1:{server.server_port}", flush=True)
sys.stdin.read()
