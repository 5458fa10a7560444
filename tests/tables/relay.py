"""Stands between bjverify and an adapter, and goes wrong as told.

    relay.py TROUBLE[,TROUBLE…] N ADAPTER…

The troubles of MISHAPS strike at request number N. `plain` hides the optional methods, and `keyless` gives every
request a new key, as at a table that has none. Those of SLIPS change every answer, as a careless adapter would.
"""

import json
import os
import subprocess
import sys
import time
import uuid


def flood(text, stream):
    while True:
        stream.write(text)


def hang_with_a_child(request):
    child = subprocess.Popen([sys.executable, "-c", "import time; time.sleep(300)"])
    with open("pids", "w") as pids:
        pids.write(f"{os.getpid()} {child.pid}")
    time.sleep(300)


def die(request):
    print("dying at", json.dumps(request), file=sys.stderr, flush=True)
    os._exit(7)


MISHAPS = {
    "dies": die,
    "hangs": hang_with_a_child,
    "floods": lambda request: flood("x" * 4096, sys.stdout),
    "logs": lambda request: flood("x" * 4096 + "\n", sys.stderr),
    "repeats": lambda request: flood('{"id": 1, "result": {}}\n', sys.stdout),
    "babbles": lambda request: print("\x1b[2JDEBUG", request, flush=True),
    "garbles": lambda request: print(json.dumps({"id": request["id"], "result": [1]}), flush=True),
}


def keep_up_card(answer):
    if "round" in (answer.get("result") or {}):
        del answer["result"]["round"]["dealer"][1:]


def drop_doubles(answer):
    if "double" in (answer.get("result") or {}).get("offers", []):
        answer["result"]["offers"].remove("double")


def empty_raw(answer):
    if "raw" in (answer.get("result") or {}):
        answer["result"]["raw"] = {}


def refuse_in_result(answer):
    if "in play" in answer.get("error", {}).get("message", "") and answer["method"] == "rotate":
        answer["result"] = answer.pop("error")


SLIPS = {slip.__name__: slip for slip in (keep_up_card, drop_doubles, empty_raw, refuse_in_result)}


def main():
    troubles, when = sys.argv[1].split(","), int(sys.argv[2])
    adapter = subprocess.Popen(sys.argv[3:], stdin=subprocess.PIPE, stdout=subprocess.PIPE, encoding="utf-8")
    for number, line in enumerate(sys.stdin.buffer, 1):
        request = json.loads(line)
        if number == when and troubles[0] in MISHAPS:
            MISHAPS[troubles[0]](request)
            continue
        if "plain" in troubles and request["method"] in ("last", "revealed"):
            request["method"] = "none"
        if "keyless" in troubles and "key" in request["params"]:
            request["params"]["key"] = uuid.uuid4().hex
        print(json.dumps(request), file=adapter.stdin, flush=True)
        answer = adapter.stdout.readline()
        if number == when and "loses" in troubles:
            die(request)
        if troubles[0] in SLIPS:
            answer = {**json.loads(answer), "method": request["method"]}
            SLIPS[troubles[0]](answer)
            answer = json.dumps(answer) + "\n"
        sys.stdout.buffer.write(answer.encode())
        sys.stdout.flush()


main()
