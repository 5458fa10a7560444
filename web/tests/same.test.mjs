// The page and the program must give the same result, to the last field of its JSON.

import assert from "node:assert/strict";
import { existsSync, readdirSync } from "node:fs";
import { basename, dirname, join } from "node:path";
import { choose, chooseBy, field, onPage, program, put, ROOT, readJson, saved, says, status, tap } from "./support.mjs";

const VECTORS = join(ROOT, "vectors");
const SHARED = join(ROOT, "../shared");
const NEEDS_SHARED = { skip: !existsSync(SHARED) && "needs the reference folder" };

function filesIn(folder, pattern) {
  return readdirSync(folder)
    .filter((name) => pattern.test(name))
    .map((name) => join(folder, name));
}

/** Gives the verdict. The page names a file without its folder, so the program runs beside it. */
async function agrees(page, command, file, flags = []) {
  const shown = await status(page);
  const done = program([command, basename(file), "--json", ...flags], dirname(file));
  if (done.status === 2) {
    assert.match(shown, /^ERROR/, file);
    return "error";
  }
  const expected = JSON.parse(done.stdout);
  assert.ok(shown.startsWith(`${expected.verdict.toUpperCase()} `), `${file}: ${shown}`);
  const result = JSON.parse(await saved(page, "Save as JSON"));
  assert.deepEqual(comparable(result), comparable(expected), file);
  return result.verdict;
}

/** Where the program gives a command, the page has a button. */
function comparable(result) {
  return JSON.parse(JSON.stringify(result), (key, value) => (key === "command" ? undefined : value));
}

onPage("every vector holds, and a wrong one fails", async (page) => {
  await page.getByText("About this page").click();
  await tap(page, "Test it on known answers");
  await says(page, /^PASS/);
  for (const file of filesIn(VECTORS, /\.json$/)) {
    await chooseBy(page, "Test it on your own vectors", file);
    assert.equal(await agrees(page, "vectors", file), "pass", file);
  }
  const [shoe] = readJson(join(VECTORS, "shoes.json"));
  const wrong = put("wrong.json", [{ ...shoe, nonce: shoe.nonce + 1 }]);
  await chooseBy(page, "Test it on your own vectors", wrong);
  assert.equal(await agrees(page, "vectors", wrong), "fail");
});

onPage("every forgery and example gets its verdict as a chosen file", async (page) => {
  const forgeries = readJson(join(VECTORS, "forgeries.json"));
  assert.ok(forgeries.length > 0);
  for (const { why, record, expect } of forgeries) {
    const file = put("forgery.json", record);
    await choose(page, file);
    assert.equal(await agrees(page, "epoch", file), expect, why);
  }
  for (const file of filesIn(join(VECTORS, "examples"), /\.json$/)) {
    await choose(page, file);
    assert.equal(await agrees(page, "epoch", file), "pass", file);
  }
});

// The page's vector kernel runs nowhere else. The seeds' lengths put the counter across words and blocks.
onPage("the vector kernel deals the program's cards, for any length of client seed or nonce", async (page) => {
  for (const [profile, digits] of [
    ["liqd", 32],
    ["v1", 64],
    ["duel", 64],
    ["stake", 64],
    ["housebets", 64],
  ]) {
    const epochs = [1, 2, 3, 4, 30, 47, 48, 49, 50, 51, 52, 56, 60, 64].map((length) => {
      const seeds = ["--server-seed", String(length).padStart(digits, "a"), "--client-seed", "c".repeat(length)];
      const first = profile === "v1" || length % 2 ? "7" : "9999999997";
      return program(["deal", "--profile", profile, ...seeds, "--nonce", first, "--shoes", "6"]).stdout;
    });
    const file = put("lengths.json", epochs.join(""));
    await choose(page, file);
    await agrees(page, "epoch", file);
    const { checks, counts } = JSON.parse(await saved(page, "Save as JSON"));
    const { status, checked } = checks.find(({ id }) => id === "cards");
    assert.deepEqual([status, checked, counts.epochs], ["pass", counts.rounds, epochs.length], profile);
  }
});

onPage(
  "casinos' exports, workbooks and hard cases get the program's result",
  async (page) => {
    const files = [
      ...filesIn(join(SHARED, "captures"), /\.json$/),
      ...filesIn(join(SHARED, "liqd"), /^(epoch0|sample)\.json$/),
      ...filesIn(join(SHARED, "operators"), /^stake-archive/),
      ...filesIn(join(SHARED, "cases/files"), /\.(jsonl?|csv|xlsx)$/),
    ];
    for (const file of files) {
      await choose(page, file);
      await agrees(page, "epoch", file);
    }
  },
  NEEDS_SHARED,
);

onPage(
  "a player's own workbook passes with the settings that it needs",
  async (page) => {
    const { run } = readJson(join(SHARED, "cases/cases.json")).find(({ run }) => run.includes("own-sheet.xlsx"));
    const flags = run.split(" ").slice(2);
    const given = (flag) => flags[flags.indexOf(flag) + 1];
    const file = join(SHARED, "cases/files/own-sheet.xlsx");
    await choose(page, file);
    await field(page, "Casino").selectOption(given("--profile"));
    await page.getByText("Seeds and other settings").click();
    await field(page, "Server seed").fill(given("--server-seed"));
    await field(page, "Hashed server seed").fill(given("--commitment"));
    await field(page, "Client seed").fill(given("--client-seed"));
    await field(page, "Columns").fill(given("--column"));
    await field(page, "Only part of my history").check();
    await tap(page, "Check the files");
    assert.equal(await agrees(page, "epoch", file, flags), "pass");
  },
  NEEDS_SHARED,
);
