// Opens the built page from disk in headless Chromium, for the tests and the benchmark.

import { execSync } from "node:child_process";
import { chromium } from "playwright-core";

export const ADDRESS = new URL("../target/web/bjverify.html", import.meta.url).href;

export function launch() {
  return chromium.launch({
    executablePath: process.env.CHROMIUM ?? execSync("command -v chromium", { encoding: "utf8" }).trim(),
    // No name resolves, so the browser cannot call home either.
    args: ["--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1", "--disable-quic"],
  });
}

/**
 * Resolves once the engine has started.
 * @param {import("playwright-core").Page} page
 * @param {string} address
 */
export async function visit(page, address = ADDRESS) {
  await page.goto(address);
  await page.locator("#examples button").first().waitFor({ state: "attached" });
}
