// The checks of this tab. Each owns all that it was given, and has its own entry in the browser's history.

import { byId } from "./dom.ts";
import type { Answer, Values } from "./messages.ts";

export interface Check {
  id: string;
  values: Values;
  files: File[];
  /** Whether the values as they stand are to have a result. An edit takes that back. */
  isSubmitted: boolean;
  answer?: Answer;
  /** Says what was left out of its files or its pasted text. */
  notice: string;
  list: { filter: string; search: string; count: number };
}

type Stored = Pick<Check, "id" | "values" | "isSubmitted">;

const STORAGE_KEY = "bjverify";
/** A longer pasted text could fill the storage, and leave no room for a typed hand. */
const LONGEST_STORED = 100_000;
export const HANDS_AT_FIRST = 10;

/** What a new check starts with: nothing, or the profile that the page was built with. */
export const BLANK = JSON.parse(byId("blank", HTMLScriptElement).text) as Values;

let checks: Check[] = [];
let onShow = create(BLANK);

function create(values: Values): Check {
  const list = { filter: "All", search: "", count: HANDS_AT_FIRST };
  return { id: Math.random().toString(36), values: { ...values }, files: [], isSubmitted: false, notice: "", list };
}

export function current(): Check {
  return onShow;
}

export function hasBegun(check: Check): boolean {
  return Boolean(check.values.mode);
}

/** The latest first. */
export function others(): Check[] {
  return checks.filter((check) => check !== onShow && hasBegun(check)).reverse();
}

/** The check replaces a start screen in the history, so that Back finds the check before. The tab's first screen stays. */
export function goTo(check: Check, replacesEntry = !hasBegun(onShow) && history.state !== null): void {
  checks = checks.filter((other) => other !== check && hasBegun(other)).concat(check);
  onShow = check;
  const address = location.href.split("#")[0];
  history[replacesEntry ? "replaceState" : "pushState"](check.id, "", address);
  store();
}

export function start(values: Values, replacesEntry?: boolean): void {
  goTo(create(values), replacesEntry);
}

/** Follows the browser's Back and Forward. */
export function followHistory(): void {
  onShow = checks.find((check) => check.id === history.state) ?? create(BLANK);
  store();
}

export function erase(): Check {
  const erased = onShow;
  checks = checks.filter((check) => check !== erased);
  start(BLANK, true);
  return erased;
}

/** Files cannot be stored, so a check that has any lasts only until a reload. */
export function store(): void {
  const isKept = ({ values, files }: Check): boolean =>
    Boolean(values.mode) &&
    files.length === 0 &&
    values.origin !== "example" &&
    (values.record ?? "").length < LONGEST_STORED;
  const kept: Stored[] = checks.filter(isKept).map(({ id, values, isSubmitted }) => ({ id, values, isSubmitted }));
  try {
    sessionStorage.setItem(STORAGE_KEY, JSON.stringify({ kept, onShow: onShow.id }));
  } catch {
    // The browser bars storage, so a hand lasts only until a reload.
  }
}

export function restore(): void {
  try {
    const stored = JSON.parse(sessionStorage.getItem(STORAGE_KEY) ?? "") as { kept: Stored[]; onShow: string };
    checks = stored.kept.map((check) => ({ ...create(check.values), ...check }));
    onShow = checks.find((check) => check.id === (history.state ?? stored.onShow)) ?? onShow;
  } catch {
    // Nothing is stored.
  }
  if (hasBegun(onShow) && !location.hash) {
    goTo(onShow, true);
  }
}
