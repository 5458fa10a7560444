// A check owns all that it was given. Nothing of one check may decide another.

import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { join } from "node:path";
import {
  answerSeeds,
  asked,
  asTyped,
  choose,
  chooseBy,
  copied,
  dealt,
  EXAMPLE_HISTORY,
  EXAMPLE_ROUND,
  enterHand,
  enterSeeds,
  field,
  fill,
  folder,
  LIQD,
  LIQD_SEEDS,
  NEEDS_SHARED,
  OWN_PROFILE,
  onPage,
  opened,
  PHONE,
  PHOTO,
  paste,
  put,
  SEEN,
  SHARED,
  SHEET,
  says,
  stakeLink,
  status,
  tap,
  unfold,
} from "./support.mjs";

async function checkSheet(page) {
  await choose(page, put("hands.csv", SHEET.replace("Profit", "Gewinn")));
  await says(page, /^ERROR/);
  await asked(page, "Column “Gewinn”").selectOption("net");
  await answerSeeds(page);
  await says(page, /^PASS .*paid correctly/s);
}

onPage("another casino's file gets its own verdict after a sheet, and Back finds the sheet as it was", async (page) => {
  await checkSheet(page);
  const verdict = await status(page);
  await choose(page, put("hands.csv", JSON.stringify(dealt("--profile stake --shoes 9"))));
  await says(page, /^PASS All 9 blackjack hands/);
  assert.equal(await field(page, "Client seed").inputValue(), "");

  await page.goBack();
  await says(page, /^PASS This hand/);
  assert.equal(await status(page), verdict);
  assert.equal(await field(page, "Client seed").inputValue(), LIQD.client_seed);
  assert.equal(await field(page, "Column “Gewinn”").inputValue(), "net");
  await page.getByRole("button", { name: "hands.csv pass" }).click();
  await says(page, /^PASS All 9/);
});

function rebuiltCapture() {
  const capture = join(folder, "capture.json");
  execFileSync("python3", ["-B", join(SHARED, "liqd/rebuild.py"), join(SHARED, "liqd/seeds.json"), capture]);
  return capture;
}

for (const [name, file, options] of [
  ["a LIQD round", () => EXAMPLE_ROUND, {}],
  ["the LIQD capture", rebuiltCapture, NEEDS_SHARED],
]) {
  onPage(
    `a profile that was cleared, or was for other files, is not held against ${name}`,
    async (page) => {
      const capture = file();
      await choose(page, OWN_PROFILE);
      await page.getByText("from a profile file").waitFor();
      await tap(page, "Clear");
      await choose(page, capture);
      await says(page, /^PASS/);

      await choose(page, OWN_PROFILE);
      await page.getByText("Now give a hand").waitFor();
      await choose(page, put("own.json", dealt(`--profile ${OWN_PROFILE} --shoes 5`)));
      await says(page, /^PASS All 5/);
      await choose(page, capture);
      await says(page, /^PASS/);
    },
    options,
  );
}

onPage("an example is marked, and none of its values fills a field that was missed", async (page) => {
  await tap(page, "Try an example hand");
  await says(page, /^PASS .*This is an example/s);
  assert.equal(await page.locator("#form [name]").count(), 0);
  await tap(page, "Check my own");
  const { rounds, commitment } = dealt("--profile stake --shoes 1");
  await enterHand(page, { Casino: "stake", ...asTyped(rounds[0], ""), "Client seed": "" });
  await tap(page, "Check this hand");
  await says(page, /^ERROR .*Fill in “Client seed”/);
  await fill(page, { "Client seed": "me" });
  await tap(page, "Check this hand");
  await says(page, /^INCOMPLETE/);
  await asked(page, "Hashed server seed").fill(commitment);
  await tap(page, "Check again");
  await says(page, /^PASS/);

  await tap(page, "New check");
  await tap(page, "Try an example history");
  await says(page, /^PASS All.*This is an example/s);
});

onPage("a hint's rule does not excuse the next hand, however that is entered", async (page) => {
  const { rounds, commitment } = dealt("--profile duel --shoes 99", "ab".repeat(32));
  const [one, other] = rounds.filter(({ payout, bets }) => payout === "2.5" && !bets);
  const paidShort = (round) => ({
    ...asTyped(round, commitment),
    "Server seed": "ab".repeat(32),
    "Your bet": "10",
    Payout: "22",
  });
  const applyRule = async () => {
    await fill(page, paidShort(one));
    await tap(page, "Check this hand");
    await says(page, /^FAIL/);
    await tap(page, "That is my table: apply it");
    await says(page, /^PASS .*takes it as given that blackjack pays 6:5/s);
  };
  const checkOther = async (where) => {
    await fill(where, paidShort(other));
    await tap(where, "Check this hand");
    await says(where, /^FAIL .*3 too little/s);
  };
  await enterHand(page, { Casino: "duel" });
  await applyRule();
  await checkOther(await opened(page, await copied(page)));
  await checkOther(page);
  await applyRule();
  await tap(page, "Check another hand on these seeds");
  await checkOther(page);
  await applyRule();
  await tap(page, "Remove Your table: blackjack pays 6:5");
  await says(page, /^FAIL/);
});

onPage("a photo gets a message, and the work is kept", async (page) => {
  await choose(page, PHOTO);
  await says(page, /^ERROR photo\.png is a picture/);
  await checkSheet(page);
  const verdict = await status(page);
  await choose(page, PHOTO);
  await page
    .getByRole("alert")
    .getByText(/photo\.png is a picture/)
    .waitFor();
  assert.equal(await status(page), verdict);
  assert.equal(await field(page, "Casino").inputValue(), "liqd");
  assert.equal(await page.getByRole("button", { name: "Remove hands.csv" }).count(), 1);

  await choose(page, [PHOTO, EXAMPLE_HISTORY]);
  await says(page, /^PASS All/);
  assert.match(await page.getByRole("alert").innerText(), /^Left out: photo\.png is a picture/);
});

onPage("files are added to a check, and removed from it", async (page) => {
  const history = dealt("--profile stake --shoes 9");
  const { first_nonce, last_nonce, rounds, ...header } = history;
  await choose(page, put("late.json", { ...header, rounds: rounds.slice(4) }));
  await says(page, /^INCOMPLETE All 5/);
  await chooseBy(page, "Add files", [
    put("early.json", { ...header, rounds: rounds.slice(0, 4) }),
    put("bad.json", "{"),
  ]);
  await says(page, /^ERROR bad\.json/);
  await tap(page, "Remove bad.json");
  await says(page, /^PASS All 9/);
  await tap(page, "Remove late.json");
  await says(page, /^PASS All 4/);
  await tap(page, "Put it back");
  await says(page, /^PASS All 9/);
});

onPage("a seed pasted beside the verdict is used, whichever button is tapped next", async (page) => {
  const { server_seed, rounds, ...header } = dealt("--profile stake --shoes 9");
  const file = put("unrevealed.json", { ...header, rounds: rounds.filter(({ nonce }) => nonce !== 5) });
  for (const button of ["Check the files", "Check only these hands"]) {
    await choose(page, file);
    await says(page, /^INCOMPLETE .*No revealed server seed/s);
    await asked(page, "Server seed").fill(server_seed);
    await unfold(page);
    await tap(page, button);
    await says(page, /^(INCOMPLETE|PASS) All 8 blackjack hands were fair/);
  }

  await tap(page, "New check");
  await enterHand(page, { Casino: "liqd", ...LIQD_SEEDS, "Hashed server seed": "", ...SEEN, Nonce: "1" });
  await tap(page, "Check this hand");
  await status(page);
  await asked(page, "Hashed server seed").fill(LIQD.commitment);
  await tap(page, "Apply this hint");
  await says(page, /^PASS/);
});

onPage("a typed hand survives a reload until it is cleared", async (page) => {
  await enterSeeds(page);
  await fill(page, { ...SEEN, "Server seed": "" });
  assert.match(await page.locator("#form").innerText(), /stays in this tab if you reload/);
  await page.reload();
  assert.equal(await field(page, "Your cards").inputValue(), SEEN["Your cards"]);
  await fill(page, { "Server seed": LIQD.server_seed });
  await tap(page, "Check this hand");
  await says(page, /^PASS/);
  await page.reload();
  await page.getByText("This hand was dealt fairly").first().waitFor();

  await tap(page, "Clear");
  assert.ok(!(await page.evaluate(() => JSON.stringify(sessionStorage))).includes(LIQD.client_seed));
  await tap(page, "Put it back");
  await says(page, /^PASS/);
  await tap(page, "Clear");
  await page.reload();
  await tap(page, "Enter a hand");
  assert.equal(await field(page, "Client seed").inputValue(), "");
});

onPage(
  "a double tap does what one tap does",
  async (page) => {
    const history = dealt("--profile stake --shoes 9");
    history.rounds[3].payout = "41";
    await choose(page, put("forged.json", history));
    const verdict = await status(page);
    for (const pause of [0, 120]) {
      await unfold(page);
      const button = page.getByRole("button", { name: "Check the files" });
      await button.scrollIntoViewIfNeeded();
      const { x, y } = await button.boundingBox();
      await page.touchscreen.tap(x + 20, y + 20);
      await page.waitForTimeout(pause);
      await page.touchscreen.tap(x + 22, y + 21);
      assert.equal(await status(page), verdict);
      await page.waitForTimeout(500);
    }

    await choose(page, [EXAMPLE_HISTORY, EXAMPLE_ROUND]);
    await status(page);
    await page.getByRole("button", { name: "Remove epoch.json" }).dblclick();
    await says(page, /^PASS This hand/);

    await paste(page, stakeLink(2));
    const { x, y } = await page.getByRole("button", { name: "Stand" }).first().boundingBox();
    await page.touchscreen.tap(x + 5, y + 20);
    await page.waitForTimeout(600);
    await page.touchscreen.tap(x + 5, y + 20);
    await page.getByRole("button", { name: "That is what I saw" }).waitFor();
    assert.equal(await status(page), "");
  },
  PHONE,
);

onPage("the self-test leaves the hand's verdict where it is", async (page) => {
  await enterSeeds(page);
  await fill(page, { ...SEEN, "Your bet": "0.10", Payout: "0.15" });
  await tap(page, "Check this hand");
  const verdict = await status(page);
  assert.match(verdict, /^FAIL/);
  await page.getByText("About this page").click();
  await tap(page, "Test it on known answers");
  await page.getByText("SELF-TEST PASSED").waitFor();
  assert.equal(await status(page), verdict);
});

onPage("a hand that is typed over another does not inherit its hash, but a corrected seed keeps it", async (page) => {
  await enterSeeds(page);
  for (const slip of [`${LIQD.server_seed}0`, "", LIQD.server_seed]) {
    await fill(page, { "Server seed": slip });
  }
  assert.equal(await field(page, "Hashed server seed").inputValue(), LIQD.commitment);
  const { "Hashed server seed": _, ...withoutHash } = asTyped(dealt("--profile stake --shoes 1").rounds[0]);
  await fill(page, { "Server seed": "" });
  await fill(page, { Casino: "stake", ...withoutHash });
  assert.equal(await field(page, "Hashed server seed").inputValue(), "");
  await tap(page, "Check this hand");
  await says(page, /^INCOMPLETE .*No hashed server seed/s);
});

onPage("another nonce takes away the payout of a hand that matched, but not of one that did not", async (page) => {
  await enterSeeds(page);
  await fill(page, { ...SEEN, Nonce: "1", "Your bet": "1", Payout: "2", "Bet number": "B-0" });
  await tap(page, "Check this hand");
  await says(page, /^FAIL/);
  await fill(page, { Nonce: "0" });
  await tap(page, "Check this hand");
  await says(page, /^PASS .*paid correctly/);
  await fill(page, { Time: "noon", Nonce: "1" });
  const left = ["Your bet", "Payout", "Bet number", "Time"].map((label) => field(page, label).inputValue());
  assert.deepEqual(await Promise.all(left), ["1", "", "", "noon"]);
});
