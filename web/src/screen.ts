// Shows the current check, and runs it. What is on the screen follows from that check alone.

import * as checks from "./checks.ts";
import { byId, element, fill, show } from "./dom.ts";
import { CRASHED, startTask } from "./engine.ts";
import * as form from "./form.ts";
import * as hands from "./hands.ts";
import type { Answer, Progress, Task } from "./messages.ts";

const PARTS = ["status", "money-first", "questions", "detail"];
const STAGES: Record<string, string> = {
  bytes: "Reading",
  rounds: "Dealing the hands again",
  schemes: "Trying each known way of dealing",
};

const NO_REVIEW =
  "<p>The browser ran out of memory for the review, so the odds of your cards were not tested. Give fewer files at once.</p>";

const status = byId("status", HTMLElement);

let stopTask: (() => void) | undefined;

function stop(): void {
  stopTask?.();
  stopTask = undefined;
  show("working", false);
}

export function draw(): void {
  const check = checks.current();
  const hasBegun = checks.hasBegun(check);
  stop();
  show("start", !hasBegun);
  show("welcome", !hasBegun);
  show("new-check", hasBegun);
  show("recheck", check.values.mode === "files" && !check.isSubmitted);
  notify(check.notice);
  form.draw();
  drawAnswer(check.answer);
  drawOthers();
  checks.store();
  if (check.isSubmitted && !check.answer) {
    run(check);
  }
}

/** Draws the check from the top of the page, where its verdict or its first field is. */
export function turnTo(): void {
  draw();
  window.scrollTo(0, 0);
}

export function submit(): void {
  const check = checks.current();
  check.isSubmitted = true;
  delete check.answer;
  turnTo();
  byId("result", HTMLElement).focus({ preventScroll: true });
}

function run(check: checks.Check, kind: Task["kind"] = "check"): void {
  status.textContent = "Checking…";
  showProgress({ stage: "", done: 0, total: 0 });
  show("working", true);
  const onAnswer = (answer: Answer | undefined): void => {
    if (answer) {
      if (kind === "verdict") {
        answer.parts.status = `${answer.parts.status}${NO_REVIEW}`;
      }
      finish(check, answer);
    } else if (kind === "check") {
      run(check, "verdict");
    } else {
      giveUp(errorBanner(CRASHED));
    }
  };
  const task = { kind, values: check.values, blank: checks.BLANK, files: check.files };
  stopTask = startTask(task, { progress: showProgress, answer: onAnswer });
}

function finish(check: checks.Check, answer: Answer): void {
  const notice = [...byId("notice", HTMLElement).childNodes];
  const openFolds = [...form.element.querySelectorAll("details[id][open]")].map((fold) => fold.id);
  Object.assign(check, { answer, values: answer.values });
  draw();
  // The user may have been reading these during a long check.
  notify(...notice);
  for (const id of openFolds) {
    document.getElementById(id)?.setAttribute("open", "");
  }
  const marked = form.element.querySelector<HTMLElement>("[aria-invalid]");
  if (marked) {
    form.reveal(marked);
  } else if (answer.needs_form) {
    status.scrollIntoView({ block: "center" });
  }
}

function giveUp(why: Node | string): void {
  checks.current().isSubmitted = false;
  draw();
  status.replaceChildren(why);
}

export function cancel(): void {
  giveUp("Cancelled. Nothing was checked.");
  byId("result", HTMLElement).focus({ preventScroll: true });
}

function drawAnswer(answer: Answer | undefined): void {
  for (const id of PARTS) {
    fill(id, answer?.parts[id] ?? "");
  }
  hands.restore();
}

/** No verdict may stand beside values that it is not about. An error stays, so that it can be read while the user fixes it. */
export function withdraw(keepsQuestions: boolean): void {
  const check = checks.current();
  stop();
  if (check.isSubmitted && check.answer?.word !== "error") {
    status.textContent = "The values have changed, and are not checked yet.";
    fill("money-first", "");
    fill("detail", "");
  }
  if (!keepsQuestions) {
    fill("questions", "");
  }
  check.isSubmitted = false;
  delete check.answer;
}

/** Hides the verdict while something new is read, so that it is not taken for the answer to that. */
export async function whileReading<T>(reading: Promise<T>): Promise<T> {
  const [before, words] = [[...status.childNodes], new Text("Reading…")];
  status.replaceChildren(words);
  const read = await reading;
  words.replaceWith(...before);
  return read;
}

export function notify(...parts: (Node | string)[]): void {
  byId("notice", HTMLElement).replaceChildren(...parts.filter((part) => part !== ""));
}

function errorBanner(message: string): HTMLElement {
  const text = element("div", "", element("p", "", message));
  return element("section", "verdict error", element("strong", "", "ERROR"), " ", text);
}

/** Says why something could not be taken, and leaves the check as it is. */
export function refuse(message: string): void {
  if (checks.current().isSubmitted) {
    notify(`${message}. The check below is as it was.`);
    window.scrollTo(0, 0);
  } else {
    status.replaceChildren(errorBanner(message));
    status.scrollIntoView({ block: "nearest" });
  }
}

function drawOthers(): void {
  const item = (check: checks.Check): HTMLElement => {
    const word = check.answer?.word ?? "";
    const button = element("button", "", form.titleOf(check), " ", element("span", `status ${word}`, word));
    button.addEventListener("click", () => {
      checks.goTo(check);
      turnTo();
    });
    return element("li", "", button);
  };
  byId("other-checks", HTMLElement).replaceChildren(...checks.others().map(item));
  show("others", checks.others().length > 0);
}

function showProgress({ stage, done, total }: Progress): void {
  const bar = byId("progress", HTMLProgressElement);
  byId("stage", HTMLElement).textContent = STAGES[stage] ?? "Starting";
  if (done < total) {
    bar.value = done / total;
  } else {
    bar.removeAttribute("value");
  }
}
