// Tests the page on known answers. The result has a place of its own, away from any hand's verdict.

import { byId, fill } from "./dom.ts";
import { CRASHED, startTask } from "./engine.ts";

let stopTask: (() => void) | undefined;
let saves: Record<string, string> = {};

export function savedText(name: string): string | undefined {
  return saves[name];
}

/** With no files it uses the built-in answers. */
export function run(files: File[]): void {
  const place = byId("test-result", HTMLElement);
  stopTask?.();
  place.textContent = "Testing…";
  stopTask = startTask(
    { kind: "vectors", values: {}, blank: {}, files },
    {
      answer(answer) {
        saves = answer?.saves ?? {};
        place.textContent = CRASHED;
        if (answer) {
          fill("test-result", `${answer.parts.status}${answer.parts.detail ?? ""}`);
        }
      },
    },
  );
}
