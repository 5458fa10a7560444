// The list of a history's hands. The engine filters it, and draws a few at a time.

import * as engine from "../../target/web/engine/bjverify.js";
import { current, HANDS_AT_FIRST } from "./checks.ts";
import { fill } from "./dom.ts";

const MORE_HANDS = 50;

function draw(): void {
  const { answer, list } = current();
  if (answer) {
    fill("hand-rows", engine.hands(answer.hands, list.filter, list.search, list.count));
  }
}

/** Draws the list, if the result has one, as the user last left it. */
export function restore(): void {
  const { list } = current();
  const search = document.getElementById("hand-search");
  if (search instanceof HTMLInputElement) {
    const filter = document.querySelector<HTMLInputElement>(`#hands [value="${list.filter}"]`);
    list.filter = filter ? list.filter : "All";
    filter?.setAttribute("checked", "");
    search.value = list.search;
    draw();
  }
}

export function noteChoice(input: HTMLInputElement): void {
  const choice = input.type === "radio" ? { filter: input.value } : { search: input.value };
  Object.assign(current().list, choice, { count: HANDS_AT_FIRST });
  draw();
}

export function showMore(): void {
  const shown = current().list.count;
  current().list.count += MORE_HANDS;
  draw();
  document.querySelectorAll<HTMLElement>("#hand-rows summary")[shown]?.focus();
}
