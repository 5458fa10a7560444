import assert from "node:assert/strict";
import {
  asked,
  asTyped,
  chooseBy,
  copied,
  dealt,
  EXAMPLE_ROUND,
  enterHand,
  enterSeeds,
  field,
  fill,
  LIQD,
  LIQD_SEEDS,
  onPage,
  opened,
  PHONE,
  paste,
  program,
  put,
  SEEN,
  saved,
  says,
  sha256,
  stakeLink,
  status,
  tap,
  unfold,
} from "./support.mjs";

function unsplitRound(rounds, leastCards) {
  return rounds.find(({ hands, dealer }) => hands.length === 1 && hands[0].cards.length + dealer.length >= leastCards);
}

async function tapKeys(page, label, keys) {
  const keypad = page.getByRole("group", { name: `Keys for ${label}` });
  for (const name of keys) {
    await keypad.getByRole("button", { name, exact: true }).tap();
  }
}

onPage("the example passes with one tap, and shows its working", async (page) => {
  await tap(page, "Try an example hand");
  await says(page, /^PASS This hand was fair/);
  await page.getByText("The working, step by step").click();
  await page.getByText(/The working, in .* lines/).click();
  assert.match(await page.locator("#detail").innerText(), /audita6d2fe11bb1f:0:415 \| openssl dgst/);
});

onPage(
  "a hand is tapped in on a phone, after the seeds have shown their cards",
  async (page) => {
    await enterSeeds(page);
    assert.match(await page.locator(".felt").innerText(), /Dealer: 10\s+10♣\s+You: 16\s+7♥\s*9♥\s+These/);
    assert.equal(await status(page), "");

    await tapKeys(page, "Your cards", [
      "7",
      "hearts",
      "9",
      "clubs",
      "hearts",
      "K",
      "Delete the last entry",
      "5",
      "hearts",
    ]);
    await tapKeys(page, "Dealer's cards", ["10", "clubs", "J", "hearts"]);
    assert.equal(await field(page, "Your cards").inputValue(), "7♥ 9♥ 5♥");
    await fill(page, { "Your bet": "$0.10", Payout: "0.20" });
    await tap(page, "Check this hand");
    await says(page, /^PASS/);

    await fill(page, { Payout: "0.10" });
    await says(page, /^The values have changed/);
    await tap(page, "Check this hand");
    await says(page, /^FAIL.*0\.2/);
  },
  PHONE,
);

onPage("each casino gets its own help and fields, and a wrong choice loses nothing", async (page) => {
  await enterSeeds(page);
  await fill(page, SEEN);
  await field(page, "Casino").selectOption("housebets");
  assert.equal(await field(page, "Your cards").count(), 0);
  assert.equal(await field(page, "Banker's cards").count(), 1);
  await field(page, "Casino").selectOption("stake");
  assert.match(await page.locator("#form").innerText(), /My Bets/);
  await field(page, "Casino").selectOption("liqd");
  await tap(page, "Check this hand");
  await says(page, /^PASS/);
});

onPage("a hand of baccarat is checked with its bets", async (page) => {
  const {
    rounds: [round],
    commitment,
  } = dealt("--profile stake --game baccarat --shoes 1 --bet banker");
  await enterHand(page, { Casino: "stake", Game: "baccarat" });
  await fill(page, {
    "Server seed": "demo",
    "Hashed server seed": commitment,
    "Client seed": "me",
    Nonce: String(round.nonce),
    "Player's cards": round.player.join(" "),
    "Banker's cards": round.banker.join(" "),
    Banker: round.bets.banker.stake,
    Payout: round.payout,
  });
  await tap(page, "Check this hand");
  await says(page, /^PASS.*paid correctly/);
  await fill(page, { Payout: "77" });
  await tap(page, "Check this hand");
  await says(page, /^FAIL/);
});

onPage("a hint is a button that applies it", async (page) => {
  await enterSeeds(page);
  await fill(page, { ...SEEN, Nonce: "1" });
  await tap(page, "Check this hand");
  await says(page, /^FAIL/);
  await tap(page, "Apply this hint");
  await says(page, /^PASS/);
  assert.equal(await field(page, "Nonce").inputValue(), "0");
});

onPage("seeds alone, or cards alone, never pass", async (page) => {
  await enterSeeds(page);
  await tap(page, "Check only the seeds");
  await says(page, /^INCOMPLETE/);
  await fill(page, { ...SEEN, "Server seed": "" });
  await tap(page, "Check this hand");
  await says(page, /^INCOMPLETE/);
});

onPage("the saved proof stands alone, and the saved result is the program's", async (page) => {
  await tap(page, "Try an example hand");
  await says(page, /^PASS/);
  const { checks, verdict } = JSON.parse(program(["round", EXAMPLE_ROUND, "--json"]).stdout);
  const result = JSON.parse(await saved(page, "Save as JSON"));
  assert.deepEqual([result.verdict, result.checks], [verdict, checks]);
  const proof = await saved(page, "Save the proof");
  for (const part of ["PASS", LIQD.server_seed, LIQD.commitment, "openssl"]) {
    assert.ok(proof.includes(part), part);
  }
});

onPage("a bad profile file gets the program's message", async (page) => {
  await enterSeeds(page);
  await unfold(page);
  await chooseBy(page, "Load a profile file", put("bad.toml", 'extends = "float"\nmesage = "x"\n'));
  await says(page, /^ERROR bad\.toml: line 2, mesage: unknown key/);
  assert.equal(await field(page, "Casino").inputValue(), "liqd");
  assert.equal(await field(page, "Server seed").inputValue(), LIQD.server_seed);
});

onPage("a nonce that may fit by chance gets no button, and a sure one does", async (page) => {
  await enterSeeds(page);
  await fill(page, { Nonce: "", "Your cards": "10 10", "Dealer's cards": "10", "Your bet": "1", Payout: "0" });
  await tap(page, "Check this hand");
  await says(page, /^INCOMPLETE/);
  assert.match(await page.locator(".hint").innerText(), /these cards fit nonce/);
  assert.equal(await page.locator(".hint button").count(), 0);
  await fill(page, { ...SEEN, Payout: "2" });
  await tap(page, "Check this hand");
  await tap(page, "Apply this hint");
  await says(page, /^PASS/);
});

onPage("a hint keeps the game, where it is not the casino's first", async (page) => {
  const { rounds, commitment } = dealt("--profile bcgame --game blackjack --shoes 20");
  const round = unsplitRound(rounds, 5);
  await enterHand(page, { Casino: "bcgame", Game: "blackjack" });
  await fill(page, { ...asTyped(round, commitment), Nonce: "" });
  await tap(page, "Check this hand");
  await tap(page, "Apply this hint");
  await says(page, /^PASS/);
  assert.equal(await field(page, "Game").inputValue(), "blackjack");
});

onPage("the hashed seed is moved to its place, and then nobody is accused", async (page) => {
  await enterSeeds(page, "stake");
  await fill(page, { ...SEEN, "Server seed": LIQD.commitment, "Hashed server seed": "", Nonce: "1" });
  await tap(page, "Check this hand");
  await tap(page, "Yes, it is the hashed one");
  await says(page, /^INCOMPLETE/);
  assert.equal(await field(page, "Hashed server seed").inputValue(), LIQD.commitment);
});

onPage("a hint's rule does not follow the player to another casino", async (page) => {
  const {
    rounds: [round],
    commitment,
  } = dealt("--profile shuffle --rule deal=pairs --shoes 1");
  await enterHand(page, { Casino: "shuffle" });
  await fill(page, asTyped(round, commitment));
  await tap(page, "Check this hand");
  await tap(page, "That is my table: apply it");
  await says(page, /^PASS/);
  await fill(page, { Casino: "liqd", ...LIQD_SEEDS, Nonce: "0", ...SEEN });
  await tap(page, "Check this hand");
  await says(page, /^PASS/);
});

const BUTTONS = { hit: "Hit", stand: "Stand", double: "Double", split: "Split", no_insurance: "No insurance" };

onPage(
  "a link and a tap for each decision deal the casino's hand, and the verdict rests on the player's word",
  async (page) => {
    const { rounds, commitment } = dealt("--profile stake --shoes 200");
    const kinds = ["hit", "double", "split", "no_insurance"].map((kind) =>
      rounds.find((it) => it.actions.includes(kind)),
    );
    for (const round of [...kinds, rounds.find(({ actions }) => actions.length === 0)]) {
      await paste(page, `${stakeLink(round.nonce)}&serverSeedHash=${commitment}`);
      for (const action of round.actions) {
        assert.equal(await page.getByRole("button", { name: "That is what I saw" }).count(), 0);
        await tap(page, BUTTONS[action]);
      }
      const symbols = { C: "♣", D: "♦", H: "♥", S: "♠" };
      const cards = [...round.dealer, ...round.hands.flatMap((hand) => hand.cards)];
      const shown = await page.locator(".felt .card").allInnerTexts();
      assert.deepEqual(
        shown,
        cards.map((card) => card.slice(0, -1) + symbols[card.at(-1)]),
      );
      assert.equal(await status(page), "");
      await tap(page, "That is what I saw");
      await says(page, /^PASS .*relies on your having compared/s);
      assert.match(await saved(page, "Save the proof"), /relies on your having compared/);

      await page.getByText("Check the payout too").click();
      await asked(page, "Your bet").fill(round.stake);
      await asked(page, "Payout").fill(round.payout);
      await tap(page, "Check the payout");
      await says(page, /^PASS .*paid correctly.*relies on your having compared/s);
      await says(await opened(page, await copied(page)), /^PASS .*relies on your having compared/s);
    }
  },
  PHONE,
);

onPage("a link with no hash gets no pass, and the page never supplies the hash", async (page) => {
  await paste(page, stakeLink(1, "baccarat"));
  await tap(page, "That is what I saw");
  await says(page, /^INCOMPLETE .*No hashed server seed/s);
  assert.equal(await asked(page, "Hashed server seed").inputValue(), "");
  const outputs = [await page.locator("main").innerHTML(), await saved(page, "Save the proof"), await copied(page)];
  assert.ok(outputs.every((output) => !output.includes(sha256("demo"))));
  await asked(page, "Hashed server seed").fill(sha256("another"));
  await tap(page, "Check again");
  await says(page, /^FAIL/);
  await fill(page, { "Hashed server seed": sha256("demo") });
  await tap(page, "Check this hand");
  await says(page, /^PASS/);
});

onPage("what was confirmed is taken back with another nonce, an undone tap or typed cards", async (page) => {
  await enterSeeds(page);
  await tap(page, "Hit");
  await tap(page, "That is what I saw");
  await says(page, /^PASS/);
  await fill(page, { Nonce: "1" });
  await tap(page, "Check only the seeds");
  await says(page, /^INCOMPLETE No hands were given/);

  await fill(page, { Nonce: "0" });
  await tap(page, "Stand");
  await tap(page, "Undo");
  await tap(page, "I saw something else");
  await fill(page, { ...SEEN, "Your cards": "7H 9D 5H" });
  await tap(page, "Check this hand");
  await says(page, /^FAIL .*should have been 9♥/s);
  assert.doesNotMatch(await status(page), /your having compared/);
});
