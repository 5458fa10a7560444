import assert from "node:assert/strict";
import { spawnSync } from "node:child_process";
import { createHash } from "node:crypto";
import { existsSync, mkdtempSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { after, test } from "node:test";
import { fileURLToPath } from "node:url";
import { ADDRESS, launch, visit } from "../browser.mjs";

export const ROOT = fileURLToPath(new URL("../..", import.meta.url));
export const EXAMPLE_HISTORY = join(ROOT, "vectors/examples/epoch.json");
export const EXAMPLE_ROUND = join(ROOT, "vectors/examples/round.json");

/** The round that ProvablyFair.org's audit of LIQD works through. */
export const LIQD = readJson(EXAMPLE_ROUND);

export const SHARED = join(ROOT, "../shared");
export const NEEDS_SHARED = { skip: !existsSync(SHARED) && "needs the reference folder" };

export const SEEN = { "Your cards": "7H 9H 5H", "Dealer's cards": "10C JH" };
export const LIQD_SEEDS = {
  "Server seed": LIQD.server_seed,
  "Hashed server seed": LIQD.commitment,
  "Client seed": LIQD.client_seed,
};
/** That round, in a sheet with no seeds. */
export const SHEET = "Nonce;Bet;My cards;Dealer cards;Profit\r\n0;0,10;7H 9H 5H;10C JH;+0,10\r\n";

export const PHONE = { viewport: { width: 360, height: 740 }, hasTouch: true };

export const folder = mkdtempSync(join(tmpdir(), "bjverify-"));
const browser = await launch();
after(async () => {
  await browser.close();
  rmSync(folder, { recursive: true });
});

/** A casino that is not built in. */
export const OWN_PROFILE = put("own.toml", 'extends = "float"\n[scheme]\nmessage = "{client}-{nonce}-{counter}"\n');

export const PHOTO = put("photo.png", Buffer.from("89504e470d0a1a0a00", "hex"));

export function sha256(text) {
  return createHash("sha256").update(text).digest("hex");
}

export function readJson(path) {
  return JSON.parse(readFileSync(path, "utf8"));
}

export function put(name, content) {
  const isRaw = typeof content === "string" || Buffer.isBuffer(content);
  writeFileSync(join(folder, name), isRaw ? content : JSON.stringify(content));
  return join(folder, name);
}

export function program(args, cwd = folder) {
  const done = spawnSync(process.env.BJVERIFY_PROGRAM, args, { cwd, encoding: "utf8", maxBuffer: 1 << 28 });
  assert.ifError(done.error);
  return done;
}

export function dealt(flags, seed = "demo") {
  const done = program(["deal", "--server-seed", seed, "--client-seed", "me", ...flags.split(" ")]);
  assert.equal(done.status, 0, done.stderr);
  return JSON.parse(done.stdout);
}

/** Every test fails if the page makes a request, breaks its policy or throws. */
export function onPage(name, body, { skip, ...device } = {}) {
  test(name, { skip }, async () => {
    const context = await browser.newContext(device);
    const faults = [];
    context.on("request", (request) => {
      if (!request.isNavigationRequest() && !request.url().startsWith("blob:")) {
        faults.push(`requested ${request.url()}`);
      }
    });
    context.on("weberror", (thrown) => faults.push(thrown.error().message));
    context.on("console", (message) => message.type() === "error" && faults.push(message.text()));
    const page = await context.newPage();
    await visit(page);
    page.on("framenavigated", (frame) => frame.url().startsWith(ADDRESS) || faults.push(`went to ${frame.url()}`));
    try {
      await body(page, faults);
      assert.deepEqual(faults, []);
    } finally {
      await context.close();
    }
  });
}

export function field(page, label) {
  return page.locator("#form").getByLabel(label, { exact: true });
}

/** A field that the result asks for. */
export function asked(page, label) {
  return page.locator("#questions").getByLabel(label, { exact: true });
}

/** Gives the casino and the seeds that `SHEET` lacks. */
export async function answerSeeds(page) {
  await asked(page, "Casino").selectOption("liqd");
  for (const [label, value] of Object.entries(LIQD_SEEDS)) {
    await asked(page, label).fill(value);
  }
  await tap(page, "Check again");
}

export async function unfold(page, within = "#form") {
  await status(page);
  await page.locator(`${within} details`).evaluateAll((all) => all.map((one) => one.setAttribute("open", "")));
}

export async function fill(page, values) {
  for (const [label, value] of Object.entries(values)) {
    await unfold(page);
    const control = field(page, label);
    const isMenu = await control.evaluate((element) => element.tagName === "SELECT");
    await (isMenu ? control.selectOption(value) : control.fill(value));
  }
}

export async function enterHand(page, values) {
  await tap(page, "Enter a hand");
  await fill(page, values);
}

export function enterSeeds(page, casino = "liqd") {
  return enterHand(page, { Casino: casino, ...LIQD_SEEDS, Nonce: "0" });
}

/** A dealt round as the fields of the form. */
export function asTyped(round, commitment) {
  return {
    "Server seed": "demo",
    "Hashed server seed": commitment,
    "Client seed": "me",
    Nonce: String(round.nonce),
    "Your cards": round.hands.map((hand) => hand.cards.join(" ")).join(" / "),
    "Dealer's cards": round.dealer.join(" "),
  };
}

/** Stake's link to its own verifier. */
export function stakeLink(nonce, game = "blackjack") {
  return `https://stake.com/provably-fair/calculation?clientSeed=me&game=${game}&nonce=${nonce}&serverSeed=demo`;
}

let lastTap = { x: 0, y: 0 };

/** It waits before a tap where the last one was, or the page would take the two for a double tap. */
export async function tap(page, name) {
  const button = page.getByRole("button", { name, exact: true }).first();
  await button.click({ trial: true });
  const { x, y, width, height } = await button.boundingBox();
  const centre = { x: x + width / 2, y: y + height / 2 };
  await page.waitForTimeout(Math.hypot(centre.x - lastTap.x, centre.y - lastTap.y) < 20 ? 450 : 0);
  lastTap = centre;
  await button.click();
}

/** A paste outside any field. */
export function paste(page, text) {
  return page.evaluate((text) => {
    const clipboardData = new DataTransfer();
    clipboardData.setData("text/plain", text);
    document.body.dispatchEvent(new ClipboardEvent("paste", { clipboardData, bubbles: true, cancelable: true }));
  }, text);
}

export function choose(page, files) {
  return page.locator("input[type=file]").first().setInputFiles(files);
}

export async function chooseBy(page, button, files) {
  const [chooser] = await Promise.all([page.waitForEvent("filechooser"), tap(page, button)]);
  await chooser.setFiles(files);
}

/** Once all the work has ended. */
export async function status(page) {
  await page.waitForFunction(() => !/^(Reading|Checking)…/.test(document.querySelector("[role=status]").textContent));
  return page.getByRole("status").textContent();
}

export async function says(page, pattern) {
  assert.match(await status(page), pattern);
}

export async function saved(page, button) {
  const [download] = await Promise.all([page.waitForEvent("download"), tap(page, button)]);
  return readFileSync(await download.path(), "utf8");
}

export async function copied(page, button = "Copy a link") {
  await tap(page, button);
  return page.getByLabel("Text to send").inputValue();
}

export async function opened(page, address) {
  const other = await page.context().newPage();
  await visit(other, address);
  return other;
}

/** Big bets on hands that lost, with every card as the seeds deal it. */
export function flaggedHistory() {
  const history = dealt("--profile stake --shoes 300");
  const isPlainLoss = ({ payout, hands, bets }) => payout === "0" && hands.length === 1 && !bets;
  for (const round of history.rounds.filter(isPlainLoss).slice(0, 60)) {
    round.stake = "100";
  }
  return history;
}

/** Played by a chart that never hits 13 or more. */
export function timidHistory() {
  const chart = program(["rtp", "--profile", "stake", "--show-strategy"]).stdout;
  const timid = put(
    "timid.txt",
    chart.replace(/^((?:hard )?\s*1[3-6]\b.*)$/gim, (row) => row.replace(/\bH\b/g, "S")),
  );
  return dealt(`--profile stake --shoes 300 --stake 5 --strategy ${timid}`);
}
