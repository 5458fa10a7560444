import assert from "node:assert/strict";
import { spawnSync } from "node:child_process";
import { mkdtempSync, readFileSync, rmSync, writeFileSync } from "node:fs";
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

export const PHONE = { viewport: { width: 360, height: 740 }, hasTouch: true };

export const folder = mkdtempSync(join(tmpdir(), "bjverify-"));
const browser = await launch();
after(async () => {
  await browser.close();
  rmSync(folder, { recursive: true });
});

/** A casino that is not built in. */
export const OWN_PROFILE = put("own.toml", 'extends = "float"\n[scheme]\nmessage = "{client}-{nonce}-{counter}"\n');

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

export async function fill(page, values) {
  for (const [label, value] of Object.entries(values)) {
    await field(page, label).fill(value);
  }
}

export async function enterSeeds(page, casino = "liqd") {
  await field(page, "Casino").selectOption(casino);
  await fill(page, {
    "Server seed": LIQD.server_seed,
    "Hashed server seed": LIQD.commitment,
    "Client seed": LIQD.client_seed,
    Nonce: "0",
  });
}

export function tap(page, name) {
  return page.getByRole("button", { name, exact: true }).click();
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
  await page.locator("#working").waitFor({ state: "hidden" });
  return page.getByRole("status").textContent();
}

export async function says(page, pattern) {
  assert.match(await status(page), pattern);
}

export async function saved(page, button) {
  const [download] = await Promise.all([page.waitForEvent("download"), tap(page, button)]);
  return readFileSync(await download.path(), "utf8");
}

export async function link(page, button = "Copy a link") {
  await tap(page, button);
  return page.getByLabel("The link").inputValue();
}

export async function opened(page, address) {
  const other = await page.context().newPage();
  await visit(other, address);
  return other;
}
