// Takes in pasted text, links and files. The engine says what each is, and whether it belongs to the check on show.

import * as engine from "../../target/web/engine/bjverify.js";
import * as checks from "./checks.ts";
import { byId, messageOf, show } from "./dom.ts";
import * as form from "./form.ts";
import type { Arrival, Values } from "./messages.ts";
import * as screen from "./screen.ts";

/** Enough of a file to tell what it is. */
const START_BYTES = 1 << 16;
/** A keyboard that completes words puts in no more than this at once. */
const LONGEST_WORD = 30;

const box = byId("box", HTMLTextAreaElement);

export function fillBox(text: string): void {
  box.value = text;
  show("read-box", text !== "");
}

function arrive({ values, is_new, is_ready, notice }: Arrival, replacesEntry?: boolean): void {
  const check = checks.current();
  if (is_new) {
    checks.start(values, replacesEntry);
  } else {
    Object.assign(check, { values, isSubmitted: false, answer: undefined });
  }
  checks.current().notice = notice;
  fillBox("");
  if (is_ready) {
    screen.submit();
  } else {
    screen.turnTo();
  }
}

function takeText(text: string): void {
  let arrival: Arrival;
  try {
    arrival = JSON.parse(engine.pasted(text, JSON.stringify(form.valuesAndBlanks()), JSON.stringify(checks.BLANK)));
  } catch (error) {
    if (!checks.hasBegun(checks.current())) {
      fillBox(text);
    }
    screen.refuse(`The pasted text was not used: ${messageOf(error)}`);
    return;
  }
  arrive(arrival);
}

/** Returns whether the page's address had a link in it. */
export function takeLink(): boolean {
  const fragment = location.hash.slice(1);
  if (!fragment.includes("=")) {
    return false;
  }
  try {
    arrive(JSON.parse(engine.linked(fragment, JSON.stringify(checks.BLANK))) as Arrival, true);
  } catch (error) {
    checks.start(checks.BLANK, true);
    screen.turnTo();
    screen.refuse(messageOf(error));
  }
  return true;
}

interface SortedFiles {
  records: File[];
  profile?: { name: string; bytes: Uint8Array };
  /** Why each of the others cannot be used. */
  refusals: string[];
}

async function bytesOf(file: File, most?: number): Promise<Uint8Array> {
  const bytes = await file
    .slice(0, most)
    .arrayBuffer()
    .catch(() => {
      throw new Error(`${file.name} cannot be read; for a folder, choose the files in it`);
    });
  return new Uint8Array(bytes);
}

async function sort(files: File[], areProfiles: boolean): Promise<SortedFiles> {
  const sorted: SortedFiles = { records: [], refusals: [] };
  const starts = await Promise.allSettled(files.map((file) => bytesOf(file, START_BYTES)));
  for (const [at, file] of files.entries()) {
    try {
      const start = starts[at];
      if (start?.status !== "fulfilled") {
        throw start?.reason;
      } else if (!engine.is_profile(file.name, start.value) && !areProfiles) {
        sorted.records.push(file);
      } else if (sorted.profile) {
        throw new Error(`${file.name} is a second profile, and a check takes one`);
      } else {
        sorted.profile = { name: file.name, bytes: await bytesOf(file) };
      }
    } catch (error) {
      sorted.refusals.push(messageOf(error));
    }
  }
  return sorted;
}

/** In order of name, as the program reads a folder. A new file replaces one of the same name. */
function addRecords(check: checks.Check, records: File[]): string[] {
  const isReplaced = (old: File): boolean => records.some((file) => file.name === old.name);
  const replaced = check.files.filter(isReplaced).map((file) => `${file.name} replaced the file of that name.`);
  const all = [...check.files.filter((old) => !isReplaced(old)), ...records];
  check.files = all.sort((one, other) => (one.name < other.name ? -1 : 1));
  check.values = { ...check.values, mode: "files" };
  return replaced;
}

/** Dropped records start a check of their own. A profile alone joins the check on show, unless that needs none. */
function startsCheck({ records }: SortedFiles): boolean {
  const check = checks.current();
  const needsNoProfile = check.answer?.word === "pass" || check.values.origin === "example";
  return records.length > 0 || needsNoProfile;
}

async function takeFiles(files: File[], use: "start" | "add" | "profile"): Promise<void> {
  const sorted = await screen.whileReading(sort(files, use === "profile"));
  const { records, profile, refusals } = sorted;
  const isNew = use === "start" && startsCheck(sorted);
  let values = isNew && checks.hasBegun(checks.current()) ? checks.BLANK : checks.current().values;
  let fault = "";
  try {
    if (profile) {
      values = JSON.parse(engine.with_profile(JSON.stringify(values), profile.name, profile.bytes)) as Values;
    }
  } catch (error) {
    fault = messageOf(error);
  }
  if (records.length === 0 && (fault || !profile)) {
    screen.refuse([fault, ...refusals].filter(Boolean).join(". "));
    return;
  }
  if (isNew) {
    checks.start(values);
  }
  const check = checks.current();
  check.values = values;
  const replaced = records.length > 0 ? addRecords(check, records) : [];
  check.notice = [...refusals.map((why) => `Left out: ${why}.`), ...replaced].join(" ");
  if (fault) {
    // Without its profile, an honest history could fail.
    screen.withdraw(false);
    screen.turnTo();
    screen.refuse(fault);
  } else if (check.values.mode === "files" || check.isSubmitted) {
    screen.submit();
  } else {
    screen.turnTo();
  }
}

export function onChosen(id: string, take: (files: File[]) => unknown): void {
  const input = byId(id, HTMLInputElement);
  const takeChosen = (): void => {
    const files = [...(input.files ?? [])];
    // So that the same file can be chosen again once it is mended.
    input.value = "";
    if (files.length > 0) {
      take(files);
    }
  };
  input.addEventListener("change", takeChosen);
  // Files may have been chosen while the engine was starting.
  takeChosen();
}

/** A link or a whole dialog is no seed, even if it is pasted into a seed's field. */
function isForField(text: string, target: EventTarget | null): boolean {
  const isMoreThanSeed = /:\/\/.*=|seed.*\n.*\S/is.test(text);
  return form.isField(target) && target !== box && !("oneLine" in target.dataset && isMoreThanSeed);
}

/** A spreadsheet puts a picture of its cells beside their text, so text comes first unless it only names the files. */
function takeTransfer(event: Event, transfer: DataTransfer | null): void {
  const [text, files] = [transfer?.getData("text/plain") ?? "", [...(transfer?.files ?? [])]];
  const hasFiles = files.length > 0 && (text === "" || files.some((file) => text.includes(file.name)));
  if (hasFiles || (event.type === "drop" && files.length > 0)) {
    event.preventDefault();
    void takeFiles(files, "start");
  } else if (text && !isForField(text, event.target)) {
    event.preventDefault();
    takeText(text);
  }
}

export function listen(): void {
  const setAwaiting = (isAwaiting: boolean): boolean => document.body.classList.toggle("awaiting", isAwaiting);
  document.addEventListener("paste", (event) => takeTransfer(event, event.clipboardData));
  document.addEventListener("dragover", (event) => {
    event.preventDefault();
    setAwaiting(true);
  });
  document.addEventListener("dragleave", () => setAwaiting(false));
  document.addEventListener("drop", (event) => {
    setAwaiting(false);
    takeTransfer(event, event.dataTransfer);
  });
  box.addEventListener("input", (event) => {
    fillBox(box.value);
    // A phone's keyboard types what is on the clipboard, and sends no paste.
    if (event instanceof InputEvent && !event.isComposing && (event.data ?? "").length > LONGEST_WORD) {
      takeText(box.value);
    }
  });
  byId("read-box", HTMLElement).addEventListener("click", () => takeText(box.value));
  onChosen("records", (files) => takeFiles(files, "start"));
  onChosen("more-files", (files) => takeFiles(files, "add"));
  onChosen("profile-file", (files) => takeFiles(files, "profile"));
}
