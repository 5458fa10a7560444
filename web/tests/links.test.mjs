// Links, and the page as a casino or a player passes it on.

import assert from "node:assert/strict";
import { spawnSync } from "node:child_process";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { pathToFileURL } from "node:url";
import { ADDRESS } from "../browser.mjs";
import {
  asTyped,
  choose,
  copied,
  dealt,
  EXAMPLE_ROUND,
  enterHand,
  enterSeeds,
  field,
  fill,
  folder,
  LIQD,
  NEEDS_SHARED,
  OWN_PROFILE,
  onPage,
  opened,
  program,
  put,
  ROOT,
  SEEN,
  SHARED,
  saved,
  says,
  status,
  tap,
} from "./support.mjs";

const SEEDS = `profile=liqd&server-seed=${LIQD.server_seed}&commitment=${LIQD.commitment}&client-seed=${LIQD.client_seed}&nonce=0`;

function linkFromProgram(args) {
  const done = program(["link", "--page", ADDRESS, ...args]);
  assert.equal(done.status, 0, done.stderr);
  return done.stdout.trim();
}

function pack(...args) {
  const env = { ...process.env, CALLED_FROM: folder };
  return spawnSync("node", ["web/pack.mjs", ...args], { cwd: ROOT, env, encoding: "utf8" });
}

onPage("a link opens to the same verdict, and one that is cut short or misspelt to none", async (page) => {
  await enterSeeds(page);
  await fill(page, { ...SEEN, "Your bet": "0.10", Payout: "0.15" });
  await tap(page, "Check this hand");
  const verdict = await status(page);
  assert.match(verdict, /^FAIL/);
  const address = await copied(page);
  assert.ok((await status(await opened(page, address))).startsWith(verdict));
  await says(await opened(page, address.slice(0, address.indexOf("&stake"))), /^ERROR this link was cut short/i);
  await page.goto(address.replace("payout=", "payuot="));
  await page.getByText(/unknown parameter "payuot".*did you mean "payout"/).waitFor();
  await says(page, /^ERROR/);
});

onPage("a link cannot confirm the cards for the player", async (page) => {
  await says(await opened(page, `${ADDRESS}#${SEEDS}&taps=hit&answer=saw-cards%3Dyes&mode=hand`), /^ERROR .*"taps"/);
  const baccarat = "profile=stake&game=baccarat&server-seed=demo&client-seed=me&nonce=1";
  const linked = await opened(page, `${ADDRESS}#${baccarat}&answer=saw-cards%3Dyes&mode=hand`);
  assert.equal(await status(linked), "");
  await tap(linked, "Check only the seeds");
  await says(linked, /^INCOMPLETE .*No hands were given/);
});

onPage("the program's links open, with typed cards, only seeds, a file or a profile", async (page) => {
  const seeds = ["--server-seed", LIQD.server_seed, "--commitment", LIQD.commitment, "--client-seed", LIQD.client_seed];
  const hand = ["--profile", "liqd", ...seeds, "--nonce", "0"];
  const cards = ["--hand", "7H 9H 5H", "--dealer", "10C JH", "--stake", "1", "--payout", "1.50"];
  await says(await opened(page, linkFromProgram([...hand, ...cards])), /^FAIL .*0\.50 too little/s);
  await says(await opened(page, linkFromProgram([EXAMPLE_ROUND])), /^PASS/);
  const own = put("one.json", dealt(`--profile ${OWN_PROFILE} --shoes 1`));
  await says(await opened(page, linkFromProgram([own, "--profile", OWN_PROFILE])), /^PASS .*profile file/s);

  const linked = await opened(page, linkFromProgram(hand));
  await tap(linked, "Hit");
  await tap(linked, "That is what I saw");
  await says(linked, /^PASS/);
});

onPage(
  "the last release's links open",
  async (page) => {
    const fragment = readFileSync(join(SHARED, "released/6e8d61c/page-link.txt"), "utf8").trim();
    await says(await opened(page, ADDRESS + fragment), /^PASS .*paid correctly/s);
    const record = readFileSync(join(SHARED, "released/6e8d61c/cut.json"), "utf8");
    await says(await opened(page, `${ADDRESS}#${new URLSearchParams({ record, mode: "files" })}`), /^PASS/);
  },
  NEEDS_SHARED,
);

onPage("a page built with a profile has that casino chosen, and says whose profile it is", async (page) => {
  const profile = put("otter.toml", `casino = "Otter </script>"\n${readFileSync(OWN_PROFILE, "utf8")}`);
  assert.equal(pack("--profile", "otter.toml", "--output", "otter.html").status, 0);
  const own = await opened(page, pathToFileURL(join(folder, "otter.html")).href);
  assert.match(await own.locator("main").innerText(), /set up for Otter <\/script>.*whoever published this copy/s);
  const history = dealt(`--profile ${profile} --shoes 5`);
  await enterHand(own, asTyped(history.rounds[0], history.commitment));
  await tap(own, "Check this hand");
  await says(own, /^PASS .*not built in/s);
  await says(await opened(page, `${ADDRESS}#${(await copied(own)).split("#")[1]}`), /^PASS/);
  await tap(own, "Clear");
  await choose(own, put("otter.json", history));
  await says(own, /^PASS All 5/);

  await choose(own, EXAMPLE_ROUND);
  await says(own, /^PASS/);
  assert.equal(await field(own, "Casino").inputValue(), "");

  const refused = pack("--profile", put("bad.toml", 'mesage = "x"'), "--output", "bad.html");
  assert.equal(refused.status, 2);
  assert.match(refused.stderr, /bad\.toml: line 1, mesage/);
});

onPage("the saved copy of the page is the same file, with nothing that was typed", async (page) => {
  await enterSeeds(page);
  await page.getByText("About this page").click();
  const copy = await saved(page, "Save a copy of this page");
  assert.ok(copy === readFileSync(new URL(ADDRESS), "utf8"));
  const again = await opened(page, pathToFileURL(put("copy.html", copy)).href);
  await tap(again, "Try an example hand");
  await says(again, /^PASS/);
});
