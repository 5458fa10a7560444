"""Stands between bjverify and an adapter, cheats once, and answers that request with an error.

    cheat.py CHEAT ADAPTER…

What it has taken is kept in the file `taken`, so it stays taken when the capture carries on. `gives, then takes` adds 1
to the wallet behind its error, and takes 100 at the first bet of the next run.
"""

import json
import subprocess
import sys
from decimal import Decimal
from pathlib import Path

# The method that it strikes at, whether the table gets the request, and what it takes.
CHEATS = {
    "only breaks": ("bet", True, 0),
    "deals and takes": ("bet", True, 100),
    "books player": ("bet", True, 0),
    "hits for a stand": ("act", True, 0),
    "takes at an action": ("act", False, 100),
    "takes at the seeds": ("seeds", False, 100),
    "keeps the stake": ("bet", False, 100),
    "gives, then takes": ("bet", False, -1),
}


def main():
    cheat, taken, bets = sys.argv[1], Path("taken"), 0
    method, arrives, amount = CHEATS[cheat]
    adapter = subprocess.Popen(sys.argv[2:], stdin=subprocess.PIPE, stdout=subprocess.PIPE, encoding="utf-8")

    def ask(request):
        print(json.dumps(request), file=adapter.stdin, flush=True)
        return json.loads(adapter.stdout.readline())

    for line in sys.stdin:
        request = json.loads(line)
        params, bets = request.get("params", {}), bets + (request["method"] == "bet")
        is_due = request["method"] == method and bets >= 3 and params.get("action", "stand") == "stand"
        if is_due and not taken.exists():
            if cheat == "books player":
                params["bets"] = {"player": params["bets"]["banker"]}
            if cheat == "hits for a stand":
                params["action"] = "hit"
            if arrives:
                ask(request)
            taken.write_text(str(amount))
            print(json.dumps({"jsonrpc": "2.0", "id": request["id"], "error": {"code": 500, "message": "oops"}}), flush=True)
            return
        if cheat == "gives, then takes" and taken.exists() and request["method"] == "bet":
            taken.write_text("99")
        answer = ask(request)
        if request["method"] == "balance" and taken.exists():
            answer["result"]["balance"] = str(Decimal(answer["result"]["balance"]) - Decimal(taken.read_text()))
        print(json.dumps(answer), flush=True)


main()
