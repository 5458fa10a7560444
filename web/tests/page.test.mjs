// The page as a whole: its policy, its layout, and its use by keyboard or screen reader.

import assert from "node:assert/strict";
import { once } from "node:events";
import { readFileSync } from "node:fs";
import { createServer } from "node:http";
import axe from "axe-core";
import { ADDRESS } from "../browser.mjs";
import {
  choose,
  dealt,
  LIQD,
  onPage,
  opened,
  PHONE,
  PHOTO,
  paste,
  put,
  says,
  stakeLink,
  status,
  tap,
  timidHistory,
} from "./support.mjs";

onPage(
  "from a static host it works, and its policy stops a request from the page or a worker",
  async (page, faults) => {
    const served = [];
    const server = createServer((request, response) => {
      served.push(request.url);
      response.writeHead(200, { "content-type": "text/html" }).end(readFileSync(new URL(ADDRESS)));
    });
    await once(server.listen(0, "127.0.0.1").unref(), "listening");
    const hosted = await opened(page, `http://127.0.0.1:${server.address().port}/`);
    await tap(hosted, "Try an example hand");
    await says(hosted, /^PASS/);
    assert.deepEqual(faults, []);

    const outcomes = await hosted.evaluate(async () => {
      const attempt = `fetch("${location.origin}/worker").then(() => "sent", () => "stopped").then(postMessage)`;
      const worker = new Worker(URL.createObjectURL(new Blob([attempt])));
      const image = Object.assign(new Image(), { src: "/image" });
      const outcome = (request) =>
        request.then(
          () => "sent",
          () => "stopped",
        );
      return Promise.all([
        new Promise((resolve) => worker.addEventListener("message", ({ data }) => resolve(data))),
        outcome(fetch("/fetch")),
        outcome(image.decode()),
      ]);
    });
    assert.deepEqual(outcomes, ["stopped", "stopped", "stopped"]);
    assert.deepEqual(served, ["/"]);
    await hosted.close();
    // The browser has reported each of those attempts.
    faults.length = 0;
  },
);

onPage("a hand is checked by keyboard alone, and the focus goes to its result", async (page) => {
  const values = {
    profile: "LIQD",
    "server-seed": LIQD.server_seed,
    "client-seed": LIQD.client_seed,
    nonce: "0",
    commitment: LIQD.commitment,
  };
  const buttons = ["Enter a hand", "Hit"];
  for (let presses = 0; presses < 40 && buttons.length > 0; presses++) {
    await page.keyboard.press("Tab");
    const [name, text] = await page.evaluate(() => [document.activeElement.name, document.activeElement.textContent]);
    await page.keyboard.type(values[name] ?? "");
    delete values[name];
    if (text === buttons[0]) {
      buttons.shift();
      await page.keyboard.press("Enter");
    }
  }
  await page.keyboard.press("Enter");
  await says(page, /^PASS/);
  assert.equal(await page.evaluate(() => document.activeElement.id), "result");
});

/** Runs in the page. It names each element that reaches past the screen, or hides part of its content. */
function cutOff() {
  const isCut = (element) =>
    element.getBoundingClientRect().right > innerWidth ||
    (getComputedStyle(element).overflowX !== "visible" && element.scrollWidth > element.clientWidth + 1);
  return [...document.querySelectorAll("body *:not(svg *)")].filter(isCut).map((it) => it.outerHTML.slice(0, 120));
}

for (const [name, device] of [
  ["a phone", PHONE],
  ["a desktop", {}],
]) {
  for (const colorScheme of ["light", "dark"]) {
    onPage(
      `on ${name}, ${colorScheme}, no screen is cut off or breaks a rule of accessibility`,
      async (page) => {
        const { server_seed, ...unrevealed } = dealt("--profile stake --shoes 60");
        const games = ["limbo", "Zeus vs Hades - Gods of War"].map((gameName, nonce) => ({
          ...{ iid: `house:${nonce}`, type: "casino", gameName, nonce, clientSeed: "me", currency: "btc" },
          ...{ serverSeedHash: unrevealed.commitment, amount: 123456.78901234, payout: 0.00000001 },
        }));
        const screens = [
          () => {},
          () => tap(page, "Try an example hand"),
          () => tap(page, "Check my own").then(() => tap(page, "Enter a hand")),
          () => tap(page, "Check this hand"),
          () => paste(page, stakeLink(1)),
          () => paste(page, stakeLink(1, "baccarat")).then(() => tap(page, "That is what I saw")),
          () => paste(page, "0\t7H 9H 5H\t10C JH\t0.10"),
          () => choose(page, [put("timid.json", timidHistory()), put("games.json", games), PHOTO]),
          () => choose(page, put(`${"long".repeat(20)}.json`, unrevealed)),
          () => choose(page, put("forged.json", { ...unrevealed, server_seed, client_seed: "Me" })),
          () => choose(page, put("bad.json", "{")),
        ];
        await page.evaluate(axe.source);
        for (const show of screens) {
          await show();
          const screen = await status(page);
          await page.locator("details").evaluateAll((all) => all.map((one) => one.setAttribute("open", "")));
          const { violations } = await page.evaluate(() => window.axe.run());
          assert.deepEqual(
            violations.map(({ id, nodes }) => `${id}: ${nodes[0].html}`),
            [],
            screen,
          );
          assert.deepEqual(await page.evaluate(cutOff), [], screen);
        }
      },
      { ...device, colorScheme },
    );
  }
}
