// Draws the form of the check on show, and carries each edit into that check.

import * as engine from "../../target/web/engine/bjverify.js";
import { type Check, current } from "./checks.ts";
import { byId } from "./dom.ts";
import type { Values } from "./messages.ts";

export type Field = HTMLInputElement | HTMLSelectElement | HTMLTextAreaElement;

export const element = byId("form", HTMLFormElement);

export function isField(target: unknown): target is Field {
  return (
    target instanceof HTMLInputElement || target instanceof HTMLSelectElement || target instanceof HTMLTextAreaElement
  );
}

function allFields(): Field[] {
  return [...document.querySelectorAll("form [name]")].filter(isField);
}

/** As src/web/form.rs reads it. */
function viewOf({ values, files, answer, isSubmitted }: Check): string {
  const marks = answer?.marks ?? {};
  const is_folded = isSubmitted && !answer?.needs_form;
  return JSON.stringify({ values, files: files.map((file) => file.name), marks, is_folded });
}

export function titleOf(check: Check): string {
  return engine.title(viewOf(check));
}

export function draw(): void {
  element.innerHTML = engine.form(viewOf(current()));
}

/** Redraws the regions with these names, or else all, but never the one with `inUse` in it. Open folds stay open. */
export function redraw(names?: string[], inUse?: Element): void {
  const fresh = document.createElement("div");
  fresh.innerHTML = engine.form(viewOf(current()));
  for (const fold of element.querySelectorAll("details[id][open]")) {
    fresh.querySelector(`#${fold.id}`)?.setAttribute("open", "");
  }
  for (const region of fresh.querySelectorAll<HTMLElement>("[data-region]")) {
    const name = region.dataset.region ?? "";
    const old = element.querySelector(`[data-region="${name}"]`);
    // A screen reader reads the cards out whenever they are put in place, so the same ones are left alone.
    if (old && (names?.includes(name) ?? true) && !old.contains(inUse ?? null) && old.innerHTML !== region.innerHTML) {
      old.replaceChildren(...region.childNodes);
    }
  }
}

export function noteEdit(field: Field): void {
  const check = current();
  if ("oneLine" in field.dataset && /[\r\n]/.test(field.value)) {
    field.value = field.value.replace(/[\r\n]/g, "");
  }
  const isUnticked = field instanceof HTMLInputElement && field.type === "checkbox" && !field.checked;
  const text = isUnticked ? "" : field.value;
  const before = check.values;
  check.values = JSON.parse(engine.edited(JSON.stringify(before), field.name, text)) as Values;
  delete check.answer?.marks[field.name];
  // A result may ask for a field that the form has too.
  for (const twin of allFields().filter((other) => other.name === field.name)) {
    twin.removeAttribute("aria-invalid");
    twin.closest(".field")?.querySelector(".fault")?.remove();
    if (twin !== field) {
      twin.value = text;
    }
  }
  for (const outdated of allFields().filter(({ name }) => name in before && !(name in check.values))) {
    outdated.value = "";
  }
  redraw(field instanceof HTMLSelectElement ? undefined : ["felt", "submit", "applied"], field);
}

/** The values, with a blank for each field that is only asked for so far. */
export function valuesAndBlanks(): Values {
  const asked = allFields().filter((field) => field.form !== element);
  return { ...Object.fromEntries(asked.map((field) => [field.name, ""])), ...current().values };
}

export function reveal(target: HTMLElement): void {
  for (let fold = target.closest("details"); fold; fold = fold.parentElement?.closest("details") ?? null) {
    fold.open = true;
  }
  target.focus({ preventScroll: true });
  target.scrollIntoView({ block: "center" });
}

/** A key of a keypad: it adds a word, gives the last card its suit, or takes the last word back. */
export function press(key: HTMLElement): void {
  const field = key.closest(".keyed")?.querySelector("input");
  if (!field) {
    return;
  }
  const { adds, suit } = key.dataset;
  const text = field.value.trimEnd();
  if (adds) {
    field.value = (text + adds).trimStart();
  } else if (suit) {
    field.value = text.replace(/([0-9AJQKT])[CDHS♣♦♥♠]?$/i, `$1${suit}`);
  } else {
    field.value = text.replace(/[\s,]*[^\s,]*$/, "");
  }
  field.dispatchEvent(new Event("input", { bubbles: true }));
}
