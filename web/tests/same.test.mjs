// The page and the program must give the same result, to the last field of its JSON.

import assert from "node:assert/strict";
import { readdirSync } from "node:fs";
import { basename, dirname, join } from "node:path";
import {
  choose,
  chooseBy,
  fill,
  NEEDS_SHARED,
  onPage,
  program,
  put,
  ROOT,
  readJson,
  SHARED,
  saved,
  status,
  tap,
  unfold,
} from "./support.mjs";

const VECTORS = join(ROOT, "vectors");

function filesIn(folder, pattern) {
  return readdirSync(folder)
    .filter((name) => pattern.test(name))
    .map((name) => join(folder, name));
}

/** Gives the verdict. The page names a file without its folder, so the program runs beside it. */
async function agrees(page, file, flags = []) {
  const shown = await status(page);
  const run = (command) => program([command, basename(file), "--json", ...flags], dirname(file));
  if (run("epoch").status === 2) {
    assert.match(shown, /^ERROR/, file);
    return "error";
  }
  const result = JSON.parse(await saved(page, "Save as JSON"));
  const expected = JSON.parse(run(result.job === "review" ? "review" : "epoch").stdout);
  assert.ok(shown.startsWith(`${expected.verdict.toUpperCase()} `), `${file}: ${shown}`);
  assert.deepEqual(comparable(result), comparable(expected), file);
  return result.verdict;
}

async function agreesOnVectors(page, file) {
  await chooseBy(page, "Test it on your own vectors", file);
  const result = JSON.parse(await saved(page, "Save the test as JSON"));
  assert.deepEqual(result, JSON.parse(program(["vectors", basename(file), "--json"], dirname(file)).stdout), file);
  return result.verdict;
}

/** Where the program gives a command, the page has a button. Their logarithms may differ in the last digit. */
function comparable(result) {
  const rounded = (value) => (typeof value === "number" && !Number.isInteger(value) ? value.toPrecision(9) : value);
  return JSON.parse(JSON.stringify(result), (key, value) => (key === "command" ? undefined : rounded(value)));
}

onPage("every vector holds, and a wrong one fails", async (page) => {
  await page.getByText("About this page").click();
  await tap(page, "Test it on known answers");
  await page.getByText("SELF-TEST PASSED").waitFor();
  for (const file of filesIn(VECTORS, /\.json$/)) {
    assert.equal(await agreesOnVectors(page, file), "pass", file);
  }
  const [shoe] = readJson(join(VECTORS, "shoes.json"));
  const wrong = put("wrong.json", [{ ...shoe, nonce: shoe.nonce + 1 }]);
  assert.equal(await agreesOnVectors(page, wrong), "fail");
});

onPage("every forgery and example gets its verdict as a chosen file", async (page) => {
  const forgeries = readJson(join(VECTORS, "forgeries.json"));
  assert.ok(forgeries.length > 0);
  for (const { why, record, expect } of forgeries) {
    const file = put("forgery.json", record);
    await choose(page, file);
    assert.equal(await agrees(page, file), expect, why);
  }
  for (const file of filesIn(join(VECTORS, "examples"), /\.json$/)) {
    await choose(page, file);
    assert.equal(await agrees(page, file), "pass", file);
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
    await agrees(page, file);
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
      await agrees(page, file);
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
    await status(page);
    await fill(page, {
      Casino: given("--profile"),
      "Server seed": given("--server-seed"),
      "Hashed server seed": given("--commitment"),
      "Client seed": given("--client-seed"),
      Columns: given("--column"),
    });
    await unfold(page);
    await page.getByLabel("Only part of my history").check();
    await tap(page, "Check the files");
    assert.equal(await agrees(page, file, flags), "pass");
  },
  NEEDS_SHARED,
);
