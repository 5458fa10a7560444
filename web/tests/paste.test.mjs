// The box, and a paste anywhere else. tests/suite/form has the many forms of text that are recognised.

import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import {
  asked,
  choose,
  copied,
  dealt,
  EXAMPLE_ROUND,
  enterSeeds,
  field,
  LIQD,
  onPage,
  paste,
  put,
  says,
  sha256,
  stakeLink,
  status,
  tap,
} from "./support.mjs";

const DIALOG = `Provably Fair\nCasino: LIQD\nServer Seed\n${LIQD.server_seed}\nServer Seed (Hashed)\n${LIQD.commitment}\nClient Seed\n${LIQD.client_seed}\nNonce\n0`;

onPage(
  "the clipboard is read in the box and outside any field, and a value stays in its own field",
  async (page) => {
    await page.evaluate((text) => navigator.clipboard.writeText(text), stakeLink(7));
    await page.getByLabel("Paste or drop anything").press("ControlOrMeta+V");
    await page.getByRole("heading", { name: "Stake blackjack, nonce 7" }).waitFor();

    await page.evaluate(() => navigator.clipboard.writeText("Client seed: x"));
    await field(page, "Hashed server seed").press("ControlOrMeta+V");
    assert.equal(await field(page, "Hashed server seed").inputValue(), "Client seed: x");
    await page.evaluate((text) => navigator.clipboard.writeText(text), stakeLink(9));
    await field(page, "Hashed server seed").press("ControlOrMeta+V");
    await page.getByRole("heading", { name: "Stake blackjack, nonce 9" }).waitFor();
    await page.evaluate((text) => navigator.clipboard.writeText(text), stakeLink(8));
    await page.locator("h1").click();
    await page.keyboard.press("ControlOrMeta+V");
    await page.getByRole("heading", { name: "Stake blackjack, nonce 8" }).waitFor();
    assert.equal(await field(page, "Hashed server seed").inputValue(), "");
  },
  { permissions: ["clipboard-read", "clipboard-write"] },
);

onPage("a dialog's text, a bet's JSON, a sheet's rows and our own link each get their verdict", async (page) => {
  await page.getByLabel("Paste or drop anything").fill(DIALOG);
  await tap(page, "Hit");
  await tap(page, "That is what I saw");
  await says(page, /^PASS/);
  const link = await copied(page);

  const seeds = `${LIQD.server_seed}\t${LIQD.commitment}\t${LIQD.client_seed}`;
  const rows = `Casino\tNonce\tMy cards\tDealer\tBet\tPayout\tServer seed\tHash\tClient seed\r\nLIQD\t0\t7H 9H 5H\t10C JH\t1\t1.5\t${seeds}\r\n`;
  for (const [text, verdict] of [
    [readFileSync(EXAMPLE_ROUND, "utf8"), /^PASS .*paid correctly/s],
    [rows, /^FAIL .*0\.50 too little/s],
    [link, /^PASS .*came with the link/s],
  ]) {
    await paste(page, text);
    await says(page, verdict);
  }
});

onPage("a paste completes the check on show only if it is surely of the same hand", async (page) => {
  await paste(page, stakeLink(1, "baccarat"));
  await tap(page, "That is what I saw");
  await says(page, /^INCOMPLETE/);
  await paste(page, sha256("another seed"));
  assert.match(await page.getByRole("alert").innerText(), /paste it into its own field/);
  await says(page, /^INCOMPLETE/);
  await paste(page, sha256("demo"));
  await says(page, /^PASS/);

  await tap(page, "New check");
  await enterSeeds(page);
  await paste(page, `Server seed: demo\nClient seed: me`);
  assert.equal(await field(page, "Hashed server seed").inputValue(), "");
  assert.equal(await field(page, "Casino").inputValue(), "");
});

onPage("pasted seeds go to the hashes that they match", async (page) => {
  const seeds = ["a".repeat(64), "b".repeat(64)];
  const pairs = seeds.map((seed) => ({ ...dealt("--profile stake --shoes 3", seed), server_seed: undefined }));
  await choose(page, put("pairs.json", pairs));
  await status(page);
  assert.equal(await asked(page, "Server seed").count(), 2);
  await paste(page, seeds.join("\n"));
  await says(page, /^PASS All 6/);
});

onPage("text that is not understood stays in the box, with the reason", async (page) => {
  for (const [text, reason] of [
    ["I think that the dealer cheated me", /no seeds and no hands/],
    [stakeLink(1, "dice"), /a bet on "dice"/],
    ["https://stake.com/casino/home?iid=house%3A1&modal=bet", /no seeds in it/],
  ]) {
    await paste(page, text);
    await says(page, reason);
    assert.equal(await page.getByLabel("Paste or drop anything").inputValue(), text);
  }
});

onPage("seeds with no nonce answer the rows that ask for them", async (page) => {
  await paste(page, "Nonce\tMy cards\tDealer\n0\t7H 9H 5H\t10C JH");
  await says(page, /^INCOMPLETE .*No casino is named/s);
  await asked(page, "Casino").selectOption("liqd");
  await paste(page, DIALOG.replace("\nNonce\n0", ""));
  await says(page, /^PASS/);
});

onPage("the page says what it did not read from a paste, and what came with a link", async (page) => {
  await paste(page, JSON.stringify({ serverSeed: "demo", clientSeed: "me", nonce: 2, playerCards: ["2C"], payout: 0 }));
  assert.match(await page.getByRole("alert").innerText(), /not its cards or amounts/);
  const seeds = `server-seed=${LIQD.server_seed}&commitment=${LIQD.commitment}&client-seed=${LIQD.client_seed}`;
  await paste(page, `#profile=liqd&${seeds}&nonce=0&stake=1&payout=2&mode=hand`);
  await tap(page, "Hit");
  await tap(page, "That is what I saw");
  await says(page, /^PASS .*The payout came with the link/s);
});
