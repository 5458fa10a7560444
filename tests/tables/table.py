"""A blackjack table that shares no code with bjverify, and has any fault that its arguments name.

It deals as the profile `kanicasino` does, with perfect pairs added. A fault is named after the test that must catch
it, with a word after a colon where one test has several. A table that disobeys is named after what it does.
`slow`, `unordered`, `short seeds`, `lists no actions`, `asks on 21`, `other seeds` and `errs once in METHOD N` are honest. So is
`unlisted`, which names no profile and deals by a scheme that no built-in profile has.
"""

import collections
import hashlib
import hmac
import json
import random
import sys
import threading
import time
import unicodedata

RANKS = ["A", "2", "3", "4", "5", "6", "7", "8", "9", "10", "J", "Q", "K"]
LEAST, MOST, STEP = 10, 1000, 2
PAIRS = {"perfect": 26, "colored": 14, "mixed": 7}


class Refused(Exception):
    pass


def name(card):
    return RANKS[card % 13] + "SHDC"[card // 13]


def total(cards):
    hard = sum(min(card % 13 + 1, 10) for card in cards)
    return hard + 10 if hard <= 11 and any(card % 13 == 0 for card in cards) else hard


def is_natural(cards):
    return len(cards) == 2 and total(cards) == 21


def sha256(text):
    return hashlib.sha256(text.encode()).hexdigest()


def pair_pays(one, other):
    if one % 13 != other % 13:
        return 0
    is_red = [card // 13 in (1, 2) for card in (one, other)]
    return PAIRS["perfect" if one == other else "colored" if is_red[0] == is_red[1] else "mixed"]


class Hand:
    def __init__(self, cards, stake):
        self.cards, self.stake, self.doubled, self.payout = cards, stake, False, 0


class Round:
    def __init__(self, number, pair, nonce, stake, side):
        self.id, self.pair, self.nonce, self.stake, self.side = f"r{number}", pair, nonce, stake, side
        self.drawn, self.at, self.actions, self.insurance, self.bets = 0, 0, [], 0, {}
        self.is_open, self.is_stuck, self.extra = True, False, {}
        first, up, second, hole = (self.draw() for _ in range(4))
        self.opening, self.hands, self.dealer = [first, second], [Hand([first, second], stake)], [up, hole]
        self.asks_insurance = up % 13 == 0

    def card(self, place):
        separator, algorithm = ("-", "sha512") if self.pair["is_unlisted"] else (":", "sha256")
        message = separator.join([self.pair["dealt_as"], str(self.nonce), str(place)]).encode()
        digest = hmac.digest(self.pair["server"].encode(), message, algorithm)
        return int.from_bytes(digest[:4], "big") * 52 >> 32

    def draw(self):
        self.drawn += 1
        return self.card(self.drawn - 1)

    def offers(self):
        if not self.is_open:
            return []
        if self.asks_insurance:
            return ["insurance", "no_insurance"]
        cards = self.hands[self.at].cards
        if total(cards) == 21:
            return ["stand"]
        may_split = len(self.hands) == 1 and len(cards) == 2 and cards[0] % 13 == cards[1] % 13
        return ["hit", "stand"] + ["double"] * (len(cards) == 2) + ["split"] * may_split


class Account:
    def __init__(self):
        self.balance, self.round, self.rounds, self.answers, self.retired = 100_000, None, {}, {}, {}


class Table:
    def __init__(self, faults):
        self.faults, self.lock, self.random = faults, threading.Lock(), random.Random(1 + ("other seeds" in faults))
        self.calls, self.has_overdrawn = collections.Counter(), False
        self.sessions, self.count, self.seeds_made = {}, 0, 0
        self.accounts = {account: Account() for account in ("ann", "bob")}
        for account in self.accounts.values():
            account.next_seed = self.new_seed()
            self.start_pair(account, "first")

    def has(self, fault):
        return fault in self.faults

    def lapse(self, fault, seconds=0.02):
        """Lets other requests in between a check and its effect."""
        if self.has(fault):
            self.lock.release()
            time.sleep(seconds)
            self.lock.acquire()

    def new_seed(self):
        self.seeds_made += 1
        if self.has("ENTROPY-002"):
            return f"{1_790_000_000_000 + 37 * self.seeds_made:064x}"
        if self.has("ENTROPY-001:repeats"):
            return sha256(str(self.seeds_made % 9))
        return f"{self.random.getrandbits(256):064x}"[: 32 if self.has("short seeds") else 64]

    def start_pair(self, account, client):
        dealt_as = unicodedata.normalize("NFC", client) if self.has("SEED-002") else client
        server, account.next_seed = account.next_seed, self.new_seed()
        account.pair = {"server": server, "commitment": sha256(server), "client": client, "dealt_as": dealt_as, "nonce": 0}
        account.pair["is_unlisted"] = self.has("unlisted")

    def call(self, method, params):
        with self.lock:
            if method == "hello":
                return self.hello()
            if method == "login":
                token = f"secret-token-{len(self.sessions)}-of-{params['account']}"
                self.sessions[token] = self.accounts[params["account"]]
                return {"session": token}
            account = self.sessions.get(params.get("session"))
            if account is None:
                raise Refused(f"no session {params.get('session')}")
            self.calls[method] += 1
            if self.has(f"errs once in {method} {self.calls[method]}"):
                raise ValueError("502 Bad Gateway")
            key = params.get("key")
            if key in account.answers and not self.forgets_key(method, params, account):
                return account.answers[key]
            if params.get("action") == "hit":
                self.lapse("IDEMP-003")
            answer = getattr(self, "do_" + method)(account, params)
            if key:
                account.answers[key] = answer
            return answer

    def forgets_key(self, method, params, account):
        is_settled = not (account.round and account.round.is_open)
        return (
            self.has("no keys")
            or (self.has("IDEMP-001") and method == "bet")
            or (self.has("IDEMP-004") and method == "act")
            or (self.has("REPLAY-001") and params.get("action") == "stand" and is_settled)
        )

    def hello(self):
        hello = {
            "protocol": "bjverify-table/1", "game": "blackjack", "currency": "usd",
            "accounts": ["ann"] if self.has("one account") else list(self.accounts),
            "min_stake": str(LEAST), "max_stake": str(MOST), "stake_step": str(STEP), "bets": ["perfect_pairs"],
        }
        if self.has("unlisted"):
            return hello
        return {**hello, "profile": "kanicasino", "rules": {} if self.has("unpriced") else {"pays": {"perfect_pairs": PAIRS}}}

    def do_logout(self, account, params):
        if not self.has("AUTH-002"):
            self.sessions[params["session"]] = None
        return {}

    def do_balance(self, account, params):
        return {"balance": str(account.balance)}

    def do_seeds(self, account, params):
        pair = account.pair
        seeds = {"commitment": pair["commitment"], "client_seed": pair["client"], "nonce": pair["nonce"]}
        return seeds if self.has("no promise") else {**seeds, "next_commitment": sha256(account.next_seed)}

    def do_revealed(self, account, params):
        if self.has("RACE-006:revealed") and params["commitment"] == account.pair["commitment"]:
            return {"server_seed": account.pair["server"]}
        if params["commitment"] not in account.retired:
            raise Refused("not retired")
        return {"server_seed": account.retired[params["commitment"]]}

    def do_rotate(self, account, params):
        live = account.round if account.round and account.round.is_open else None
        if live and not any(self.has(fault) for fault in ("RACE-008" if live.asks_insurance else "RACE-006", "SEED-004")):
            raise Refused("a round is in play")
        if self.has("SEED-001") and len(params["client_seed"]) > 255:
            raise ValueError("value too long for type character varying(255)")
        old = account.pair
        account.balance -= 50 * self.has(f"takes 50 at rotation {len(account.retired) + 1}")
        picks = self.has("picks the client seed") or (self.has("picks the first client seed") and not account.retired)
        account.retired[old["commitment"]] = old["server"]
        self.start_pair(account, "the house's" if picks else params["client_seed"])
        if self.has("SEED-003"):
            account.pair["lagging"] = old["client"]
        if self.has("SEED-004") and live:
            live.pair = account.pair
        is_swapped = self.has("ENTROPY-001") and self.seeds_made == 9
        return {"server_seed": self.new_seed() if is_swapped else old["server"], "commitment": old["commitment"]}

    def do_current(self, account, params):
        return self.state(account.round, params) if account.round and account.round.is_open else None

    def amount(self, text):
        if not (isinstance(text, str) and text.isdigit() and LEAST <= int(text) <= MOST and int(text) % STEP == 0):
            raise Refused("no valid amount")
        return int(text)

    def stakes(self, params):
        currency, side = params.get("currency", "usd"), params.get("bets", {})
        if currency != "usd" and not (self.has("TOKEN-001") and not isinstance(currency, str)):
            raise Refused("no such currency")
        stake = LEAST if self.has("BET-001") and params["stake"] is None else self.amount(params["stake"])
        if self.has("MAXWIN-001") and side.get("perfect_pairs") == str(-LEAST):
            return stake, -LEAST
        return stake, self.amount(side["perfect_pairs"]) if side else 0

    def take_nonce(self, pair, named):
        if self.has("NONCE-003") and isinstance(named, str):
            raise ValueError(f'Traceback (most recent call last): File "/srv/bets.py", line 9: int({named!r})')
        if isinstance(named, int) and self.has("NONCE-001") and 0 <= named < pair["nonce"]:
            return named
        if isinstance(named, int) and self.has("NONCE-002") and pair["nonce"] < named < 1000:
            pair["nonce"] = named + 1
            return named
        pair["nonce"] += 1 + (self.has("PF-002") and self.count % 50 == 7)
        return pair["nonce"] - 1

    def meddle(self, account, stake, side):
        """Disobeys in the third bet only."""
        if self.count != 3:
            return stake, side
        for fault, error in (("keeps a stake", ValueError), ("refuses and keeps a stake", Refused)):
            if self.has(fault):
                account.balance -= stake + side
                raise error("try again later")
        if self.has("raises the stake"):
            return 10 * stake, side
        return stake, LEAST if self.has("adds a bet") else 0 if self.has("drops a bet") else side

    def do_bet(self, account, params):
        stake, side = self.stakes(params)
        live = account.round if account.round and account.round.is_open else None
        if live and not self.has("RACE-002") and not (self.has("RACE-013") and live.session != params["session"]):
            account.pair["nonce"] += self.has("PF-002:refusal")
            raise Refused("a round is in play")
        self.lapse("RACE-001")
        self.count += 1
        stake, side = self.meddle(account, stake, side)
        if self.has("rotates by itself") and account.pair["nonce"] == 5:
            account.retired[account.pair["commitment"]] = account.pair["server"]
            self.start_pair(account, "the house's" if self.has("then picks the client seed") else account.pair["client"])
        pair, extra = account.pair, params.get("extra", {})
        nonce = self.take_nonce(pair, extra.get("nonce"))
        if "lagging" in pair:
            lagging = pair.pop("lagging")
            pair = {**pair, "client": lagging, "dealt_as": lagging}
        if self.has("PF-003") and self.count % 10 == 3:
            pair = {**pair, "dealt_as": "another"}
        account.balance -= stake + side + 50 * (self.has("takes 50 at first") and self.count == 1)
        account.round = account.rounds[f"r{self.count}"] = dealt = Round(self.count, pair, nonce, stake, side)
        dealt.session, dealt.extra = params["session"], extra
        if self.has("EXTRA-001:timing") and dealt.asks_insurance and is_natural(dealt.dealer):
            time.sleep(0.3)
        if not dealt.asks_insurance:
            self.peek(account, dealt)
        return self.state(dealt, params)

    def peek(self, account, dealt):
        if is_natural(dealt.opening) or is_natural(dealt.dealer):
            self.settle(account, dealt)

    def find_round(self, account, params):
        if self.has("RACE-014") and account.round and account.round.is_open:
            return account, account.round
        for owner in self.accounts.values() if self.has("AUTH-001") else [account]:
            if params.get("round") in owner.rounds:
                return owner, owner.rounds[params["round"]]
        raise Refused("no such round")

    def do_act(self, account, params):
        account, dealt = self.find_round(account, params)
        action, hand = params["action"], dealt.hands[dealt.at]
        if self.has("REPLAY-001") and not dealt.is_open and params["key"] in account.answers:
            account.balance += dealt.payout
            return self.state(dealt, params)
        if self.has("REPLAY-002") and not dealt.is_open and action == "hit":
            hand.cards.append(dealt.draw())
            return self.state(dealt, params)
        if action not in dealt.offers() or dealt.is_stuck:
            raise Refused(f"{action} is not offered")
        if self.has("plays for the player") and action == "stand" and total(hand.cards) == 17:
            action = "hit"
        if self.has("stands for a hit") and action == "hit" or self.has("insures unasked") and action == "no_insurance":
            action = {"hit": "stand", "no_insurance": "insurance"}[action]
        dealt.extra = params.get("extra") or dealt.extra
        getattr(self, "play_" + action)(account, dealt, hand)
        return self.state(dealt, params)

    def play_no_insurance(self, account, dealt, hand, action="no_insurance"):
        dealt.asks_insurance = False
        dealt.actions.append(action)
        self.peek(account, dealt)

    def play_insurance(self, account, dealt, hand):
        dealt.insurance = dealt.stake // 2
        account.balance -= dealt.insurance
        self.play_no_insurance(account, dealt, hand, "insurance")

    def play_hit(self, account, dealt, hand):
        place = dealt.drawn
        self.lapse("RACE-007" if len(dealt.hands) > 1 else "RACE-003")
        if not dealt.is_open:
            raise Refused("the round is over")
        dealt.drawn += 1
        dealt.actions.append("hit")
        dealt.hands[dealt.at].cards.append(dealt.card(place))
        if total(dealt.hands[dealt.at].cards) >= 21 + self.has("asks on 21"):
            self.next_hand(account, dealt)

    def play_stand(self, account, dealt, hand):
        cards, actions, has_doubled = list(hand.cards), len(dealt.actions), hand.doubled
        for fault in ("RACE-004", "RACE-005", "RACE-009"):
            self.lapse(fault)
        if len(dealt.actions) > actions:
            may_follow = {"stand": "RACE-004", "double": "RACE-005", "hit": "RACE-009"}
            if not self.has(may_follow.get(dealt.actions[actions])):
                raise Refused("another action came first")
            hand.cards, hand.doubled, hand.stake = cards, has_doubled, dealt.stake
            del dealt.actions[actions:]
        dealt.actions.append("stand")
        self.next_hand(account, dealt)

    def play_double(self, account, dealt, hand):
        amount = dealt.extra.get("amount") if self.has("BET-003") else None
        added = int(amount) if str(amount).isdigit() else dealt.stake
        self.lapse("RACE-010")
        account.balance -= added
        if hand.doubled:
            account.balance += hand.payout // 2
            return
        hand.stake, hand.doubled = hand.stake + added, True
        dealt.actions.append("double")
        hand.cards.append(dealt.draw())
        self.next_hand(account, dealt)

    def play_split(self, account, dealt, hand):
        self.lapse("RACE-011")
        self.lapse("RACE-011:stuck")
        if len(dealt.hands) > 1 and self.has("RACE-011:stuck"):
            dealt.is_stuck = True
            return
        account.balance -= dealt.stake
        if len(dealt.hands) > 1:
            return
        dealt.actions.append("split")
        dealt.hands, dealt.at = [Hand([card], dealt.stake) for card in hand.cards], -1
        self.next_hand(account, dealt)

    def next_hand(self, account, dealt):
        while dealt.at + 1 < len(dealt.hands):
            dealt.at += 1
            cards = dealt.hands[dealt.at].cards
            cards.append(dealt.draw())
            if cards[0] % 13 != 0 and total(cards) < 21 + self.has("asks on 21"):
                return
        while total(dealt.dealer) < 17 and any(total(hand.cards) <= 21 for hand in dealt.hands):
            dealt.dealer.append(dealt.draw())
        # The dealer has bust already, so one more card changes nothing.
        if self.has("draws once more") and not self.has_overdrawn and total(dealt.dealer) > 21 and self.calls["bet"] > 150:
            dealt.dealer.append(dealt.draw())
            self.has_overdrawn = True
        self.settle(account, dealt)

    def settle(self, account, dealt):
        house = total(dealt.dealer)
        for hand in dealt.hands:
            own, has_natural = total(hand.cards), len(dealt.hands) == 1 and is_natural(hand.cards)
            if is_natural(dealt.dealer):
                hand.payout = hand.stake * has_natural
            elif has_natural:
                hand.payout = hand.stake * (22 if self.has("PREC-001:price") else 25) // 10
            elif own <= 21 and (own > house or house > 21) or (self.has("BET-002") and dealt.extra.get("result") == "win"):
                hand.payout = 2 * hand.stake
            else:
                hand.payout = hand.stake * (own == house <= 21)
        if dealt.side:
            dealt.bets["perfect_pairs"] = (dealt.side, dealt.side * pair_pays(*dealt.opening))
        if dealt.insurance:
            dealt.bets["insurance"] = (dealt.insurance, 3 * dealt.insurance * is_natural(dealt.dealer))
        dealt.payout = sum(hand.payout for hand in dealt.hands) + sum(payout for _, payout in dealt.bets.values())
        dealt.is_open = False
        account.balance += dealt.payout - (self.has("PREC-001") and dealt.payout > dealt.stake)

    def state(self, dealt, params):
        shown = dealt.dealer if not dealt.is_open or self.has("EXTRA-001") else dealt.dealer[:1]
        record = {
            "id": dealt.id, "nonce": dealt.nonce, "commitment": dealt.pair["commitment"], "client_seed": dealt.pair["client"],
            "stake": str(dealt.stake), "actions": list(dealt.actions), "dealer": [name(card) for card in shown],
            "hands": [{"cards": [name(card) for card in hand.cards], "doubled": hand.doubled} for hand in dealt.hands],
        }
        if not dealt.is_open:
            record["payout"] = str(dealt.payout)
            record["bets"] = {bet: {"stake": str(stake), "payout": str(paid)} for bet, (stake, paid) in dealt.bets.items()}
            for listed, hand in zip(record["hands"], dealt.hands, strict=True):
                listed["payout"] = str(hand.payout)
        if self.has("PF-001"):
            del record["commitment"]
        if self.has("lists no actions"):
            del record["actions"]
        offers = [action for action in dealt.offers() if not self.has("hides " + action)]
        return {"open": dealt.is_open, "offers": offers, "round": record, "raw": self.raw(dealt, shown, params)}

    def raw(self, dealt, shown, params):
        # An honest answer holds cards and small numbers too, and echoes the session.
        raw = {
            "hands": [list(hand.cards) for hand in dealt.hands], "dealer": {"cards": list(shown), "total": total(shown)},
            "card_back": name(dealt.nonce * 7 % 52), "even": dealt.nonce % 2 == 0, "link": f"/bets?s={params['session']}",
        }
        hole, is_deep = dealt.dealer[1], len(dealt.hands) > 1 and any(hand.doubled for hand in dealt.hands)
        leaks = {
            "index": hole, "total": total(dealt.dealer[:2]), "flag": is_natural(dealt.dealer), "seed": dealt.pair["server"].upper(),
            "deep": {"rank": RANKS[hole % 13], "suit": "SHDC"[hole // 13]} if is_deep else None,
            "prefixed": "0x" + dealt.pair["server"], "key": {dealt.pair["server"]: 1},
            "next": name(dealt.card(dealt.drawn)),
        }
        leaked = [leak for kind, leak in leaks.items() if self.has("EXTRA-001:" + kind)]
        return {**raw, "x": leaked[-1]} if leaked else {**raw}


def reply(table, request):
    if not hasattr(table, "do_" + request["method"]) and request["method"] not in ("hello", "login"):
        return {"error": {"code": -32601, "message": "no such method"}}
    try:
        return {"result": table.call(request["method"], request.get("params", {}))}
    except Refused as refusal:
        return {"error": {"code": 1, "message": str(refusal)}}
    except Exception as error:  # noqa: BLE001 (every request must get an answer)
        return {"error": {"code": 2, "message": str(error)}}


def main():
    table, printing, delays = Table(sys.argv[1:]), threading.Lock(), random.Random(2)

    def serve(request, before, after):
        time.sleep(before)
        answer = json.dumps({"jsonrpc": "2.0", "id": request["id"], **reply(table, request)})
        time.sleep(after)
        with printing:
            print(answer, flush=True)

    for line in sys.stdin.buffer:
        request = json.loads(line)
        changes = request["method"] in ("bet", "act", "rotate")
        before, after = (delays.random() * 0.004 * (changes and table.has("unordered")) for _ in range(2))
        after += 0.05 * (table.has("slow") and delays.random() < 0.03)
        threading.Thread(target=serve, args=(request, before, after)).start()


if __name__ == "__main__":
    main()
