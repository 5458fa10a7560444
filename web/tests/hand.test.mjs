import assert from "node:assert/strict";
import { ADDRESS } from "../browser.mjs";
import {
  chooseBy,
  dealt,
  EXAMPLE_ROUND,
  enterSeeds,
  field,
  fill,
  LIQD,
  link,
  OWN_PROFILE,
  onPage,
  opened,
  PHONE,
  program,
  put,
  saved,
  says,
  status,
  tap,
} from "./support.mjs";

const SEEN = { "Your cards": "7H 9H 5H", "Dealer's cards": "10C JH" };

function unsplitRound(rounds, leastCards) {
  return rounds.find(({ hands, dealer }) => hands.length === 1 && hands[0].cards.length + dealer.length >= leastCards);
}

function asTyped(round, commitment) {
  return {
    "Server seed": "demo",
    "Hashed server seed": commitment,
    "Client seed": "me",
    Nonce: String(round.nonce),
    "Your cards": round.hands[0].cards.join(" "),
    "Dealer's cards": round.dealer.join(" "),
  };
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
    assert.match(await page.locator("#dealt").innerText(), /You\s+7♥\s*9♥\s+Dealer\s+10♣\s*J♥\s+Next\s+5♥/);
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
  await field(page, "Casino").selectOption("stake");
  await field(page, "Game").selectOption("baccarat");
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
  await tap(page, "Check this hand");
  await says(page, /^INCOMPLETE/);
  await fill(page, { ...SEEN, "Server seed": "" });
  await tap(page, "Check this hand");
  await says(page, /^INCOMPLETE/);
});

onPage("a slip names its field, and what was typed is kept", async (page) => {
  await enterSeeds(page);
  await fill(page, { ...SEEN, "Dealer's cards": "10C 1X" });
  await tap(page, "Check this hand");
  await says(page, /^ERROR “Dealer's cards”.*1X/);
  assert.equal(await field(page, "Dealer's cards").inputValue(), "10C 1X");
  assert.equal(await field(page, "Server seed").inputValue(), LIQD.server_seed);
});

onPage("a link opens to the same verdict, and one cut short to none", async (page) => {
  await enterSeeds(page);
  await fill(page, { ...SEEN, "Your bet": "0.10", Payout: "0.15" });
  await tap(page, "Check this hand");
  const verdict = await status(page);
  assert.match(verdict, /^FAIL/);
  const address = await link(page);
  assert.ok(address.startsWith(`${ADDRESS}#`));
  assert.equal(await status(await opened(page, address)), verdict);
  await says(await opened(page, address.slice(0, address.indexOf("&stake"))), /^Error: this link was cut short/);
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

onPage("an unlisted casino is found, and its saved profile loads", async (page) => {
  const { rounds, commitment } = dealt(`--profile ${OWN_PROFILE} --shoes 40`);
  const round = unsplitRound(rounds, 7);
  const hand = asTyped(round, commitment);
  await field(page, "Casino").selectOption("other");
  await fill(page, hand);
  await tap(page, "Find how it deals");
  await says(page, /^FOUND/);
  const profile = await saved(page, "Save the profile");
  assert.match(profile, /\{client\}-\{nonce\}-\{counter\}/);
  await tap(page, "Check with this profile");
  await says(page, /^PASS/);

  const later = await opened(page, ADDRESS);
  await chooseBy(later, "Load a profile file", put("found.toml", profile));
  await says(later, /is loaded/);
  await fill(later, hand);
  await tap(later, "Check this hand");
  await says(later, /^PASS/);
  await says(await opened(page, await link(later)), /^PASS/);
});

onPage("a bad profile file gets the program's message", async (page) => {
  await enterSeeds(page);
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
  await field(page, "Casino").selectOption("bcgame");
  await field(page, "Game").selectOption("blackjack");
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
  await field(page, "Casino").selectOption("shuffle");
  await fill(page, asTyped(round, commitment));
  await tap(page, "Check this hand");
  await tap(page, "That is my table: apply it");
  await says(page, /^PASS/);
  await enterSeeds(page);
  await fill(page, SEEN);
  await tap(page, "Check this hand");
  await says(page, /^PASS/);
});

onPage("what an example replaced can be put back, and an edited link is forgotten", async (page) => {
  await fill(page, { "Server seed": "my own" });
  await tap(page, "Try an example hand");
  const address = await link(page);
  await tap(page, "Put back what I had typed");
  assert.equal(await field(page, "Server seed").inputValue(), "my own");
  assert.equal(await status(page), "");

  const linked = await opened(page, address);
  await fill(linked, { Payout: "1" });
  assert.equal(await linked.evaluate(() => location.href), ADDRESS);
});

onPage("a question has a button for each answer", async (page) => {
  await enterSeeds(page);
  await fill(page, { "Your cards": "795", "Dealer's cards": "10 ?", "Your bet": "20.68", Payout: "41.35" });
  await tap(page, "Check this hand");
  await says(page, /^INCOMPLETE.*The payout is right only if the amounts were rounded/);
  await tap(page, "Rounded");
  await says(page, /^PASS .*You said that the amounts are rounded/s);
  await fill(page, { "Your answers": "" });
  await tap(page, "Check this hand");
  await tap(page, "Exact");
  await says(page, /^FAIL .*0\.01 too little/s);
});

onPage("a short payout comes with a message that names the bet", async (page) => {
  await enterSeeds(page);
  await page.getByText("Details for the casino's support").click();
  await fill(page, { ...SEEN, "Your bet": "0.10", Payout: "0.15", "Bet number": "house:42", Currency: "usdt" });
  await tap(page, "Check this hand");
  await says(page, /^FAIL/);
  const message = await page.locator("#detail pre").first().textContent();
  assert.match(message, /^LIQD blackjack, bet house:42, in USDT\n.*pays 1:1.*Please pay the 0\.05 USDT/s);
});
