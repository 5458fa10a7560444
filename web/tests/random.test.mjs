// Random use of the page. Every verdict must be the one that a fresh page gives for only what is on show.

import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { basename } from "node:path";
import { ADDRESS } from "../browser.mjs";
import {
  choose,
  chooseBy,
  dealt,
  EXAMPLE_ROUND,
  LIQD,
  OWN_PROFILE,
  onPage,
  opened,
  PHOTO,
  paste,
  put,
  SHEET,
  sha256,
  stakeLink,
  status,
  unfold,
} from "./support.mjs";

const SEEDS = (process.env.BJVERIFY_SEEDS ?? "1 2 3").split(" ").map(Number);
const STEPS = 60;

const stake = dealt("--profile stake --shoes 6");
const { rules, ...paired } = dealt("--profile shuffle --rule deal=pairs --shoes 6");
const FILES = [
  EXAMPLE_ROUND,
  OWN_PROFILE,
  PHOTO,
  put("sheet.csv", SHEET),
  put("odd.csv", SHEET.replace("Profit", "Gewinn")),
  put("stake.json", stake),
  put("hidden.json", { ...stake, server_seed: undefined, rounds: stake.rounds.slice(1) }),
  put("paired.json", paired),
  put("own.json", dealt(`--profile ${OWN_PROFILE} --shoes 3`)),
];

function handLink(profile, { nonce, hands, dealer }, more = {}) {
  const seeds = { profile, "server-seed": "demo", commitment: stake.commitment, "client-seed": "me" };
  const cards = { nonce, hand: hands.map((hand) => hand.cards.join(" ")).join(" / "), dealer: dealer.join(" ") };
  return `#${new URLSearchParams({ ...seeds, ...cards, ...more, mode: "hand" })}`;
}

const PASTES = [
  stakeLink(1),
  stakeLink(2, "baccarat"),
  stakeLink(3, "baccarat"),
  sha256("demo"),
  handLink("shuffle", paired.rounds[0]),
  handLink("stake", stake.rounds[1], { stake: "20.68", payout: "41.35" }),
  `Casino: LIQD\nServer seed: ${LIQD.server_seed}\nClient seed: ${LIQD.client_seed}\nNonce: 0`,
  "nothing of use",
];
const TYPED = {
  profile: ["liqd", "stake", "shuffle", ""],
  "server-seed": ["demo", LIQD.server_seed, ""],
  commitment: [stake.commitment, LIQD.commitment, ""],
  "client-seed": ["me", LIQD.client_seed],
  nonce: ["0", "1", "2"],
  hand: ["7H 9H 5H", ""],
  dealer: ["10C JH", ""],
  stake: ["20.68", "1"],
  payout: ["41.35", "2", "0"],
  "column.Gewinn": ["net", "ignore"],
};
/** These open a dialog or save a file, and change no check. */
const IDLE_BUTTONS = "[data-picks], [data-saves], [data-copies], [data-link], .keypad button";

/** The minimal standard generator of Park and Miller. */
function picker(seed) {
  let state = seed * 7919;
  return (items) => {
    state = (state * 48271) % 2147483647;
    return items[state % items.length];
  };
}

async function act(page, pick) {
  await unfold(page, "main");
  const press = async (selector) => {
    const button = pick(await page.locator(selector).filter({ visible: true }).all());
    const name = await button?.textContent();
    await button?.press("Enter");
    return `press ${name}`;
  };
  const type = async () => {
    const names = Object.keys(TYPED).map((name) => `form [name="${name}"]`);
    const field = pick(await page.locator(`${names}, form [name^="server-seed."]`).all());
    const name = await field?.getAttribute("name");
    const value = pick(TYPED[name] ?? ["demo", "other"]);
    await (name === "profile" || name === "column.Gewinn" ? field.selectOption(value) : field?.fill(value));
    return `type ${name}=${value}`;
  };
  const give = async (input) => {
    const files = [pick(FILES), ...pick([[], [], [pick(FILES)]])];
    const isThere = input === "#records" || (await page.getByRole("button", { name: "Add files" }).count()) > 0;
    await page.locator(isThere ? input : "#records").setInputFiles([...new Set(files)]);
    return `${input} ${files.map((file) => basename(file))}`;
  };
  const submit = () => press("#form [type=submit], .felt .primary");
  const answer = () => press(`:is(#questions, .felt, #applied) button:not(${IDLE_BUTTONS})`);
  const actions = [
    ...[type, type, type, submit, submit, submit, answer, answer, answer],
    () => press(`:is(main, header) button:not(${IDLE_BUTTONS})`),
    () => press("#others button"),
    () => give("#records"),
    () => give("#more-files"),
    ...Array(2).fill(async () => {
      const text = pick(PASTES);
      await paste(page, text);
      return `paste ${text}`;
    }),
    async () => {
      await page.evaluate(() => history.state !== null && navigation.canGoBack && navigation.back().finished);
      return "back";
    },
    ...pick([
      [],
      [],
      [
        async () =>
          page
            .reload()
            .then(() => page.locator("#examples button").first().waitFor({ state: "attached" }))
            .then(() => "reload"),
      ],
    ]),
  ];
  return pick(actions)();
}

/** Runs in the page. It reads only what a user can see once the folds are open. */
function onShow() {
  const all = (selector) => [...document.querySelectorAll(`#form ${selector}`)];
  const texts = (selector) => all(selector).map((element) => element.textContent);
  const fields = all("[name]").map((it) => [it.name, it.type === "checkbox" && !it.checked ? "" : it.value]);
  const seats = all(".seat").map((seat) =>
    [...seat.querySelectorAll(".card")].map((card) => card.textContent).join(" "),
  );
  return {
    fields: Object.fromEntries(fields.filter(([, value]) => value !== "")),
    files: all("#file-list").length > 0 ? texts("#file-list .chip span") : undefined,
    applied: texts("#applied .chip span"),
    profile: texts("#advanced pre")[0],
    seats,
    tapped: texts("#tapped")[0],
    isExample: all(".example").length > 0,
  };
}

const APPLIED = {
  "Your table: the player gets two cards before the dealer gets any": ["rule", "deal=pairs"],
  "The amounts are rounded": ["answer", "rounded=yes"],
  "The amounts are exact": ["answer", "rounded=no"],
};

/** A hand goes to the fresh page as a link, and files as files. `undefined` if this test cannot enter them. */
async function freshVerdict(page, { fields, files, applied, profile, seats, tapped }, isConfirmed) {
  const pairs = [...Object.entries(fields), ...applied.map((text) => APPLIED[text])];
  if (pairs.includes(undefined) || (files && pairs.some(([name]) => name === "answer"))) {
    return undefined;
  }
  if (!files) {
    const [first, ...others] = seats;
    const cards =
      fields.game === "baccarat"
        ? { player: first, banker: others[0] }
        : { dealer: first, hand: others.join(" / "), actions: tapped ?? "" };
    pairs.push(...(isConfirmed && first ? Object.entries(cards) : []), ["profile-text", profile ?? ""]);
    pairs.push(["answer", isConfirmed ? "saw-cards=yes" : ""], ["mode", "hand"]);
  }
  const fresh = await opened(page, files ? ADDRESS : `${ADDRESS}#${new URLSearchParams(pairs)}`);
  if (files) {
    await choose(
      fresh,
      files.map((name) => FILES.find((file) => basename(file) === name)),
    );
    await status(fresh);
    await unfold(fresh);
    if (profile) {
      assert.equal(profile, readFileSync(OWN_PROFILE, "utf8"));
      await chooseBy(fresh, "Load a profile file", OWN_PROFILE);
    }
    await enterBesideFiles(fresh, pairs);
  }
  await status(fresh);
  await unfold(fresh);
  await fresh.locator("#form [type=submit]").press("Enter");
  const verdict = await status(fresh);
  await fresh.close();
  return verdict;
}

async function enterBesideFiles(page, pairs) {
  await status(page);
  await unfold(page);
  const lines = {};
  for (const [name, value] of pairs) {
    const [option, key] = name.split(".");
    lines[option] = [...(lines[option] ?? []), option === "column" && key ? `${key}=${value}` : value];
  }
  for (const [name, values] of Object.entries(lines)) {
    const field = page.locator(`#form [name="${name}"]`);
    if (name === "profile") {
      await field.selectOption(values[0]);
    } else {
      await (name === "allow-gaps" ? field.check() : field.fill(values.join("\n")));
    }
  }
}

for (const seed of SEEDS) {
  onPage(`every verdict is a fresh page's, in random run ${seed}`, async (page) => {
    const [pick, steps, compared] = [picker(seed), [], new Set()];
    const withoutOrigin = (text) => text.replace(/The \w+ came with the link\. Compare .*?\. /g, "");
    for (let step = 0; step < STEPS; step++) {
      steps.push(await act(page, pick));
      const [verdict, shown] = [await status(page), await page.evaluate(onShow)];
      const state = JSON.stringify([verdict, shown]);
      if (!/^(PASS|FAIL|INCOMPLETE|FLAG)/.test(verdict) || compared.has(state)) {
        continue;
      }
      if (shown.isExample) {
        assert.match(verdict, /^PASS .*This is an example/s);
        continue;
      }
      const expected = await freshVerdict(page, shown, verdict.includes("relies on your having compared"));
      if (expected) {
        assert.equal(withoutOrigin(verdict), withoutOrigin(expected), `${state}\n${expected}\n${steps.join("\n")}`);
        compared.add(state);
      }
    }
    assert.ok(compared.size >= 5, `only ${compared.size} verdicts were compared`);
  });
}
