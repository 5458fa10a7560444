// What a result shows, and what can be taken from it.

import assert from "node:assert/strict";
import {
  choose,
  copied,
  dealt,
  enterSeeds,
  fill,
  flaggedHistory,
  LIQD,
  onPage,
  PHONE,
  put,
  SEEN,
  saved,
  says,
  status,
  tap,
  timidHistory,
} from "./support.mjs";

/** These players take no insurance and make no side bets. */
function staked({ hands, stake }) {
  return hands.reduce((sum, hand) => sum + Number(stake) * (hand.doubled ? 2 : 1), 0);
}

onPage(
  "a flag is in the verdict, on the first screen, and in every saved file",
  async (page) => {
    await choose(page, put("flagged.json", flaggedHistory()));
    await says(page, /^FLAG Your cards were far less likely/);
    const { y, height } = await page.getByRole("status").locator("p").first().boundingBox();
    assert.ok(y >= 0 && y + height < PHONE.viewport.height);
    for (const button of ["Save the proof", "Save the review", "Save as JSON"]) {
      assert.match(await saved(page, button), /flag.*far less likely/is, button);
    }
    assert.doesNotMatch(await saved(page, "Save the proof"), /You lost/);
  },
  PHONE,
);

onPage(
  "the answer and the money come first, then lessons with the player's cards, then the hands",
  async (page) => {
    const history = timidHistory();
    await choose(page, put("timid.json", history));
    await says(page, /^PASS All 300 blackjack hands/);
    const tops = [];
    for (const part of ["[role=status]", ".counts", ".lesson", "#hands", ".strategy"]) {
      tops.push((await page.locator(part).first().boundingBox()).y);
    }
    assert.deepEqual(
      tops,
      tops.toSorted((one, other) => one - other),
    );
    assert.ok(tops[1] < PHONE.viewport.height);

    const net = history.rounds.reduce((sum, round) => sum + Number(round.payout) - staked(round), 0);
    const money = `You ${net < 0 ? "lost" : "won"}${Math.abs(net).toFixed(2)}`;
    assert.equal(await page.locator(".counts div").first().textContent(), money);

    const lesson = page.locator(".lesson").first();
    const [, total, up] = /stood on (\d+) against an? (\w+)/.exec(await lesson.innerText());
    const ranks = (await lesson.locator(".card").allInnerTexts()).map((card) => card.slice(0, -1));
    const values = ranks.map((rank) => (rank === "A" ? 1 : Number(rank) || 10));
    assert.equal(values.pop(), Number(up) || 1);
    assert.equal(
      values.reduce((sum, value) => sum + value),
      Number(total),
    );
  },
  PHONE,
);

onPage("the chart's shades follow what each cell cost", async (page) => {
  await choose(page, put("timid.json", timidHistory()));
  await status(page);
  const { habits } = JSON.parse(await saved(page, "Save as JSON"));
  const shades = [];
  for (const { total, up } of habits.filter(({ hand }) => hand === "hard")) {
    const cell = page
      .locator(".strategy")
      .first()
      .locator("tbody tr")
      .nth(total - 4)
      .locator("td")
      .nth(up === 1 ? 9 : up - 2);
    shades.push(Number(/cost-(\d)/.exec(await cell.getAttribute("class"))[1]));
  }
  assert.ok(shades[0] === 4 && new Set(shades).size > 2, String(shades));
  assert.deepEqual(shades, shades.toSorted().reverse());
});

onPage("the hands are filtered, searched and opened", async (page) => {
  const history = dealt("--profile stake --shoes 90");
  const short = history.rounds.findLast(({ payout, hands }) => payout === "2" && hands.length === 1);
  short.payout = "1.25";
  await choose(page, put("short.json", history));
  await says(page, /^FAIL/);
  const rows = page.locator("details.hand");
  assert.equal(await rows.count(), 10);
  await tap(page, "Show more hands");
  assert.equal(await rows.count(), 60);

  await page
    .getByLabel(`Lost (${history.rounds.filter((round) => Number(round.payout) < staked(round)).length})`)
    .check();
  await page.getByLabel("Problems (1)").check();
  await rows.locator("summary").click();
  assert.match(await rows.innerText(), new RegExp(`^Nonce ${short.nonce}\\b.*Wrong.*Dealer.*0\\.75 too little`, "is"));
  await page.getByLabel("All (90)").check();
  await page.getByLabel("Find a nonce").fill("7");
  assert.deepEqual((await rows.locator(".name").allInnerTexts()).slice(0, 2), ["Nonce 7", "Nonce 17"]);
});

onPage("no hand is listed as wrong where an assumption explains it, nor as matching without its seed", async (page) => {
  const { rules, ...paired } = dealt("--profile shuffle --rule deal=pairs --shoes 9");
  const standings = () => page.locator(".standing > :first-child").allTextContents();
  await choose(page, put("paired.json", paired));
  await says(page, /^INCOMPLETE/);
  assert.deepEqual(new Set(await standings()), new Set(["In doubt"]));
  await choose(page, put("unrevealed.json", { ...dealt("--profile stake --shoes 9"), server_seed: undefined }));
  await status(page);
  assert.deepEqual(new Set(await standings()), new Set(["Cards not checked"]));
});

onPage(
  "the message for support names the bet, and goes to the clipboard",
  async (page) => {
    await enterSeeds(page);
    await fill(page, { ...SEEN, "Your bet": "0.10", Payout: "0.15", "Bet number": "house:42", Currency: "usdt" });
    await tap(page, "Check this hand");
    await says(page, /^FAIL/);
    const message = await copied(page, "Copy a message for support");
    assert.match(message, /^LIQD blackjack, bet house:42, in USDT\n.*pays 1:1.*Please pay the 0\.05 USDT/s);
    assert.ok(message.includes(LIQD.server_seed));
    await page.getByText("Copied.").waitFor();
    assert.equal(await page.evaluate(() => navigator.clipboard.readText()), message);
  },
  { permissions: ["clipboard-read", "clipboard-write"] },
);

onPage("protocols, profiles and JSON are under an advanced heading", async (page) => {
  await enterSeeds(page);
  assert.deepEqual(await page.locator("optgroup[label=Advanced] option").allTextContents(), [
    "v1",
    "float",
    "float-literal",
  ]);
  assert.equal(await page.locator("#advanced").getByText("Load a profile file").count(), 1);
  await tap(page, "Hit");
  await tap(page, "That is what I saw");
  await status(page);
  const [forPlayers, advanced] = (await page.locator("#result").innerText()).split("Advanced");
  assert.doesNotMatch(forPlayers, /JSON|profile|\bv1\b/);
  assert.match(advanced, /Save as JSON/);
});
