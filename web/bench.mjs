// Prints the seconds from the choice of a file to its verdict, which comes with the review.
// Usage: node web/bench.mjs FILE VERDICT

import { launch, visit } from "./browser.mjs";

const [file = "", expected = ""] = process.argv.slice(2);
const browser = await launch();
const page = await browser.newPage();
await visit(page);

// Timed inside the page, which leaves out the driver's polling.
const timing = await page.evaluateHandle(() => ({
  seconds: new Promise((resolve) => {
    let chosenAt = 0;
    const noteChoice = () => {
      chosenAt = performance.now();
    };
    const noteVerdict = () => {
      if (document.querySelector("#status .verdict")) {
        resolve((performance.now() - chosenAt) / 1000);
      }
    };
    document.addEventListener("change", noteChoice, { capture: true });
    new MutationObserver(noteVerdict).observe(document.body, { childList: true, subtree: true });
  }),
}));
await page.locator("#records").setInputFiles(file);
const seconds = await timing.evaluate((timing) => timing.seconds);
const verdict = await page.getByRole("status").innerText();
await browser.close();

if (!verdict.startsWith(expected)) {
  throw new Error(`the verdict must be ${expected}, but the page says: ${verdict}`);
}
console.log(seconds);
