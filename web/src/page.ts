// What each tap and edit does. All that is said of a hand comes from the engine, in src/web.

import { examples, whose_profile } from "../../target/web/engine/bjverify.js";
import * as checks from "./checks.ts";
import { byId, element, fill, keepingInPlace } from "./dom.ts";
import { ignoreSecondTaps } from "./double-tap.ts";
import { startEngine } from "./engine.ts";
import * as form from "./form.ts";
import * as hands from "./hands.ts";
import * as intake from "./intake.ts";
import type { Values } from "./messages.ts";
import * as screen from "./screen.ts";
import * as selfTest from "./self-test.ts";
import * as share from "./share.ts";

/** `then` is as src/web/buttons.rs writes it. */
function followUp(then: string | undefined, button: HTMLElement): void {
  if (then === "check") {
    screen.submit();
    return;
  }
  screen.withdraw(false);
  if (then === "tap") {
    const text = button.textContent;
    form.redraw(["felt", "submit"]);
    checks.store();
    const buttons = [...form.element.querySelectorAll<HTMLElement>(".felt .buttons button")];
    (buttons.find((next) => next.textContent === text) ?? buttons[0])?.focus();
  } else {
    screen.draw();
  }
}

function startCheck(values: Values): void {
  checks.start(values);
  intake.fillBox("");
  screen.turnTo();
}

function offerToPutBack(words: string, undo: () => void): void {
  const button = element("button", "plain", "Put it back");
  button.addEventListener("click", undo);
  screen.notify(words, " ", button);
}

function clear(): void {
  const erased = checks.erase();
  intake.fillBox("");
  screen.turnTo();
  if (checks.hasBegun(erased)) {
    offerToPutBack("That check is erased.", () => {
      checks.goTo(erased);
      screen.turnTo();
    });
  }
}

/** `file` is its place in the list, or else the name of the field that holds a pasted text. */
function removeInput(check: checks.Check, file: string, name: string): void {
  const { files, values } = check;
  Object.assign(check, { files: files.filter((_, at) => String(at) !== file), notice: "" });
  const text = values[file];
  check.values = text ? { ...values, [file]: "" } : values;
  screen.submit();
  offerToPutBack(`${name} is removed.`, () => {
    check.files = files;
    check.values = text ? { ...check.values, [file]: text } : check.values;
    screen.submit();
  });
}

const ACTIONS: Record<string, () => void> = {
  "new-check": () => startCheck(checks.BLANK),
  "type-hand": () => startCheck({ ...checks.current().values, mode: "hand" }),
  clear,
  cancel: screen.cancel,
  "more-hands": hands.showMore,
  "save-page": share.savePage,
  "self-test": () => selfTest.run([]),
};

function onClick({ target }: MouseEvent): void {
  const button = target instanceof Element ? target.closest("button") : null;
  if (!button) {
    return;
  }
  const [data, check] = [button.dataset, checks.current()];
  if (button.closest(".keypad")) {
    form.press(button);
  } else if (data.sets) {
    check.values = { ...check.values, ...(JSON.parse(data.sets) as Values) };
    followUp(data.then, button);
  } else if (data.starts) {
    const values = JSON.parse(data.starts) as Values;
    startCheck(values.mode ? values : checks.BLANK);
    followUp(data.then, button);
  } else if (data.removesFile) {
    removeInput(check, data.removesFile, button.previousSibling?.textContent ?? "");
  } else if (data.unfolds) {
    form.reveal(byId(data.unfolds, HTMLElement).querySelector("summary") ?? button);
  } else if (data.picks) {
    byId(data.picks, HTMLElement).click();
  } else if (data.saves) {
    const text = button.closest("#test-result") ? selfTest.savedText(data.saves) : check.answer?.saves[data.saves];
    share.save(data.saves, text ?? "");
  } else if (data.copies) {
    share.copyMessage(data.copies);
  } else if (data.link) {
    share.copyLink(data.link);
  } else {
    ACTIONS[button.id]?.();
  }
}

function onInput({ target }: Event): void {
  if (target instanceof HTMLInputElement && target.closest("#hands")) {
    hands.noteChoice(target);
  } else if (form.isField(target) && target.form) {
    keepingInPlace(target, () => {
      form.noteEdit(target);
      screen.withdraw(target.form !== form.element);
    });
    checks.store();
  }
}

/** A seed's field wraps, but Enter ends it as it does any other. */
function onKeyDown(event: KeyboardEvent): void {
  if (event.key === "Enter" && event.target instanceof HTMLTextAreaElement && "oneLine" in event.target.dataset) {
    event.preventDefault();
    event.target.form?.requestSubmit();
  }
}

function onSubmit(event: SubmitEvent): void {
  event.preventDefault();
  screen.submit();
}

/** The browser tells of a new link in the address in the same way as of Back and Forward. */
function onHistory(): void {
  if (!intake.takeLink()) {
    checks.followHistory();
    screen.turnTo();
  }
}

async function start(): Promise<void> {
  try {
    await startEngine();
  } catch {
    screen.refuse("This browser cannot run the check. Update it, or allow WebAssembly in its settings.");
    return;
  }
  fill("examples", examples());
  fill("whose-profile", whose_profile(JSON.stringify(checks.BLANK)));
  ignoreSecondTaps();
  document.addEventListener("click", onClick);
  document.addEventListener("input", onInput);
  document.addEventListener("keydown", onKeyDown);
  document.addEventListener("submit", onSubmit);
  window.addEventListener("popstate", onHistory);
  checks.restore();
  if (!intake.takeLink()) {
    screen.draw();
  }
  intake.listen();
  intake.onChosen("vector-files", selfTest.run);
}

void start();
