import assert from "node:assert/strict";
import { readFileSync, truncateSync } from "node:fs";
import { ADDRESS } from "../browser.mjs";
import {
  choose,
  copied,
  dealt,
  EXAMPLE_HISTORY,
  EXAMPLE_ROUND,
  enterSeeds,
  field,
  LIQD,
  OWN_PROFILE,
  onPage,
  opened,
  program,
  put,
  SHEET,
  saved,
  says,
  status,
  tap,
  unfold,
} from "./support.mjs";

onPage("dropped files are checked", async (page) => {
  const dataTransfer = await page.evaluateHandle(
    (text) => {
      const transfer = new DataTransfer();
      transfer.items.add(new File([text], "dropped.json"));
      return transfer;
    },
    readFileSync(EXAMPLE_HISTORY, "utf8"),
  );
  await page.dispatchEvent("h1", "drop", { dataTransfer });
  await says(page, /^PASS All/);
});

onPage("a log is answered account by account, with its boxes", async (page) => {
  const own = { ...dealt("--profile stake --shoes 3 --boxes 2 --stake 1"), account: "ann" };
  const other = { ...own, account: "bob", rounds: [own.rounds[0]], client_seed: "other" };
  await choose(page, put("log.json", JSON.stringify([own, other])));
  await says(page, /^FAIL Of 2 accounts, 1 fails/);
  const shown = await page.innerText("main");
  assert.match(shown, /bob\s+fail\s+1/i);
  assert.match(shown, /Box 2/i);
});

onPage("a file too large to be read ahead is read to its end", async (page) => {
  const { rounds, ...header } = dealt("--profile stake --shoes 2");
  const lines = rounds.map((round) => JSON.stringify({ ...header, rounds: [round] }));
  const blanks = `${" ".repeat(1023)}\n`.repeat(129 * 1024);
  await choose(page, put("padded.jsonl", lines.join(`\n${blanks}`)));
  await says(page, /^PASS Both blackjack hands/);
});

onPage("a profile may come with the records", async (page) => {
  await choose(page, [put("own.json", dealt(`--profile ${OWN_PROFILE} --shoes 5`)), OWN_PROFILE]);
  await says(page, /^PASS All 5 blackjack hands/);
});

onPage("a link holds the failing round, and no other", async (page) => {
  const history = dealt("--profile stake --shoes 20");
  Object.assign(history.rounds[7], { payout: "41", note: "private" });
  await choose(page, put("forged.json", history));
  await says(page, /^FAIL.*41/);
  const address = await copied(page, "Copy a link to the first failing hand");
  assert.equal(decodeURIComponent(address).match(/"dealer"/g).length, 1);
  assert.doesNotMatch(address, /private|forged/);
  await says(await opened(page, address), /^FAIL.*41/);
});

onPage("a bad or oversized file gets the program's message, and what was typed is kept", async (page) => {
  await enterSeeds(page);
  const files = [
    ["cut.json", '{"format": "bjverify/1", "rounds": [', /cut\.json.*(EOF|ends|cut)/],
    ["empty.json", "", /is empty/],
    ["wide.csv", SHEET + "7".repeat(2 ** 21), /1 MiB/],
    ["huge.json", `[\n${"{},\n".repeat(2 ** 20)}`, /over the limit of 1 GiB/, 2 ** 30 + 1],
  ];
  for (const [name, content, cause, size] of files) {
    const file = put(name, content);
    if (size) {
      truncateSync(file, size);
    }
    await choose(page, file);
    await says(page, cause);
    assert.equal((await status(page)).trim(), program(["epoch", name]).stderr.replace("error:", "ERROR").trim());
  }
  await page.getByRole("button", { name: "LIQD blackjack, nonce 0" }).click();
  assert.equal(await field(page, "Server seed").inputValue(), LIQD.server_seed);
});

onPage("long work shows its progress and can be cancelled, and the page goes on working", async (page) => {
  const cards = { hands: [{ cards: ["7", "9"] }], dealer: ["10"] };
  const rounds = Array.from({ length: 300_000 }, (_, nonce) => ({ nonce, ...cards }));
  const { server_seed, client_seed, profile, format } = LIQD;
  await choose(page, put("long.json", { format, profile, server_seed, client_seed, rounds }));
  await page.getByRole("progressbar", { name: "Dealing the hands again" }).waitFor();
  await page.locator("progress[value]").waitFor();
  await tap(page, "Cancel");
  await says(page, /^Cancelled\. Nothing was checked/);
  await choose(page, EXAMPLE_ROUND);
  await says(page, /^PASS/);
});

onPage("a record's text stays text", async (page) => {
  const markup = `"'><img src=x id=injected></textarea></script>`;
  const history = dealt("--profile stake --shoes 3");
  const rounds = history.rounds.map((round) => ({ ...round, id: markup + round.nonce, note: markup, time: markup }));
  const marked = { ...history, client_seed: markup, currency: markup, rounds };
  for (const content of [{ [markup]: 1, ...history }, marked]) {
    await choose(page, {
      name: `${markup}.json`,
      mimeType: "text/plain",
      buffer: Buffer.from(JSON.stringify(content)),
    });
    await says(page, /^(ERROR|FAIL)/);
    assert.ok((await page.locator("main").textContent()).includes("<img src=x"));
    assert.equal(await page.locator("#injected").count(), 0);
  }
  assert.doesNotMatch(await saved(page, "Save the proof"), /<img/);

  const names = [
    "profile",
    "server-seed",
    "hand",
    "rule",
    "profile-text",
    `bet.${markup}`,
    `input.${markup}`,
    "casino",
  ];
  const fragment = new URLSearchParams([...names.map((name) => [name, markup]), ["mode", "hand"]]);
  const linked = await opened(page, `${ADDRESS}#${fragment}`);
  await unfold(linked);
  await linked.locator("#form [type=submit]").click();
  await says(linked, /^ERROR/);
  assert.equal(await linked.locator("#injected").count(), 0);
  assert.equal(await field(linked, "Server seed").inputValue(), markup);
});

onPage("no button turns an unknown casino into an accusation", async (page) => {
  const { profile, ...unnamed } = dealt(`--profile ${OWN_PROFILE} --shoes 5`, "ab".repeat(32));
  await choose(page, put("unnamed.json", unnamed));
  await says(page, /^INCOMPLETE/);
  assert.deepEqual(await page.locator(".hint button").allInnerTexts(), ["Search other ways of dealing"]);
});

onPage("if the review crashes, the verdict still comes and says what it lacks", async (page) => {
  await page.evaluate(() => {
    const post = Worker.prototype.postMessage;
    Worker.prototype.postMessage = function (message) {
      post.call(this, message.task.kind === "check" ? { ...message, engine: null } : message);
    };
  });
  await choose(page, EXAMPLE_HISTORY);
  await says(page, /^PASS All.*ran out of memory for the review/s);
});
