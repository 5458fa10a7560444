// What a result asks, and how it is answered.

import assert from "node:assert/strict";
import { ADDRESS } from "../browser.mjs";
import {
  answerSeeds,
  asked,
  asTyped,
  choose,
  copied,
  dealt,
  enterHand,
  enterSeeds,
  field,
  fill,
  LIQD,
  LIQD_SEEDS,
  OWN_PROFILE,
  onPage,
  opened,
  paste,
  put,
  SEEN,
  SHEET,
  saved,
  says,
  status,
  tap,
} from "./support.mjs";

onPage("a sheet as Windows saves it asks for all that it lacks at once", async (page) => {
  await choose(page, put("hands.csv", Buffer.from(`\ufeff${SHEET}`, "utf16le")));
  await says(page, /^INCOMPLETE/);
  await answerSeeds(page);
  await says(page, /^PASS.*paid correctly/);
});

onPage("rows with no headings get a menu over each column, beside the missing seeds", async (page) => {
  await paste(page, "0\t7H 9H 5H\t10C JH\t0.10\t0.20\n");
  await says(page, /^ERROR .*what your sheet's columns hold/);
  assert.deepEqual(await page.locator(".column li").allInnerTexts(), ["0", "7H 9H 5H", "10C JH", "0.10", "0.20"]);
  for (const [at, label] of ["Nonce", "My cards", "Dealer's cards", "First bet", "Payout, with the bet"].entries()) {
    await asked(page, `Column “No. ${at + 1}”`).selectOption({ label });
  }
  await answerSeeds(page);
  await says(page, /^PASS.*paid correctly/);
});

onPage("every meaning that a menu offers is one that the reader knows", async (page) => {
  await choose(page, put("odd.csv", "Nonce,My cards,Dealer,Odd\n0,7H 9H 5H,10C JH,5\n"));
  await status(page);
  const meanings = await asked(page, "Column “Odd”")
    .locator("option")
    .evaluateAll((all) => all.map((it) => it.value));
  await fill(page, {
    Columns: meanings
      .slice(1)
      .map((meaning) => `Odd=${meaning}`)
      .concat("Odd=ignore")
      .join("\n"),
  });
  await tap(page, "Check the files");
  await says(page, /^INCOMPLETE/);
});

onPage("each missing seed has a field, and one that does not match is marked", async (page) => {
  const pairs = ["one", "two"].map((seed) => ({ ...dealt("--profile stake --shoes 4", seed), server_seed: undefined }));
  await choose(page, put("unrevealed.json", pairs));
  await says(page, /^INCOMPLETE/);
  const panel = await page.locator("#questions").innerText();
  assert.ok(pairs.every(({ commitment }) => panel.includes(commitment)));
  await asked(page, "Server seed").nth(0).fill("one");
  await asked(page, "Server seed").nth(1).fill("three");
  await tap(page, "Check again");
  await says(page, /^INCOMPLETE/);
  assert.equal(await asked(page, "Server seed").getAttribute("aria-invalid"), "true");
  await asked(page, "Server seed").fill("two");
  await tap(page, "Check again");
  await says(page, /^PASS All 8 blackjack hands/);
});

onPage("an error marks its field, and what was typed is kept", async (page) => {
  const marked = () => page.locator("[aria-invalid=true]").evaluateAll((all) => all.map((field) => field.name));
  await enterHand(page, { "Your cards": "7H 9H", "Server seed": LIQD.server_seed });
  await tap(page, "Check this hand");
  await says(page, /^ERROR/);
  assert.deepEqual(await marked(), ["profile", "client-seed", "dealer"]);
  await fill(page, { Casino: "liqd", ...LIQD_SEEDS, ...SEEN, Nonce: "0" });
  assert.deepEqual(await marked(), []);
  for (const [label, name, slip] of [
    ["Dealer's cards", "dealer", "10C 1X"],
    ["Hashed server seed", "commitment", "948e"],
    ["Server seed", "server-seed", "6dca"],
    ["Payout", "payout", "lots"],
  ]) {
    const right = await field(page, label).inputValue();
    await fill(page, { [label]: slip });
    await tap(page, "Check this hand");
    await says(page, /^ERROR/);
    assert.deepEqual(await marked(), [name]);
    assert.equal(await page.evaluate(() => document.activeElement.value), slip);
    await fill(page, { [label]: right });
  }
  await tap(page, "Check this hand");
  await says(page, /^PASS/);
});

onPage("a question has a button for each answer, which is for that hand alone", async (page) => {
  await enterSeeds(page);
  await fill(page, { "Your cards": "795", "Dealer's cards": "10 ?", "Your bet": "20.68", Payout: "41.35" });
  await tap(page, "Check this hand");
  await says(page, /^INCOMPLETE.*The payout is right only if the amounts were rounded/);
  await tap(page, "Rounded");
  await says(page, /^PASS .*You said that the amounts are rounded/s);
  await fill(page, { "Your bet": "20" });
  await fill(page, { "Your bet": "20.68" });
  await tap(page, "Check this hand");
  await tap(page, "Exact");
  await says(page, /^FAIL .*0\.01 too little/s);
});

onPage("an unlisted casino is found from several hands, under its name, and its saved profile loads", async (page) => {
  const { rounds, commitment } = dealt(`--profile ${OWN_PROFILE} --shoes 60`);
  const short = rounds.filter(({ hands, dealer }) => hands.length === 1 && hands[0].cards.length + dealer.length === 4);
  await enterHand(page, { Casino: "other", "Casino's name": "Lucky Otter", ...asTyped(short[0], commitment) });
  await tap(page, "Find how it deals");
  await says(page, /^TOO FEW CARDS/);
  for (const number of [2, 3]) {
    const { nonce, hands, dealer } = short[number];
    await tap(page, "Add another hand");
    await fill(page, {
      [`Nonce, hand ${number}`]: String(nonce),
      [`Your cards, hand ${number}`]: hands[0].cards.join(" "),
      [`Dealer's cards, hand ${number}`]: dealer.join(" "),
    });
  }
  await tap(page, "Find how it deals");
  await says(page, /^FOUND .*12 cards of the 3 hands/);
  const profile = await saved(page, "Save the profile");
  assert.match(profile, /casino = "Lucky Otter".*\{client\}-\{nonce\}-\{counter\}/s);
  await tap(page, "Check with this profile");
  await says(page, /^PASS All 3 blackjack hands/);
  assert.match(await saved(page, "Save the proof"), /at Lucky Otter/);
  await says(await opened(page, await copied(page)), /^PASS All 3/);

  const later = await opened(page, ADDRESS);
  await choose(later, put("found.toml", profile));
  await later.getByText("Lucky Otter").waitFor();
  await enterHand(later, asTyped(rounds[9], commitment));
  await tap(later, "Check this hand");
  await says(later, /^PASS/);
});

onPage("the profile that was found is the one that checks, and not a built-in casino's rules", async (page) => {
  const { profile, rules, ...unnamed } = dealt(
    "--profile duel --rule dealer_hits_soft_17=true --shoes 200",
    "ab".repeat(32),
  );
  await choose(page, put("unnamed.json", unnamed));
  await status(page);
  await fill(page, { Casino: "other" });
  await tap(page, "Find how it deals");
  await says(page, /^FOUND/);
  const found = await saved(page, "Save the profile");
  await tap(page, "Check with this profile");
  await says(page, /^PASS All 200/);
  assert.match(found, /^dealer_hits_soft_17 = true {2}# seen/m);
  assert.equal(await page.locator("#advanced pre").textContent(), found);
});
