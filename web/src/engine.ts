// The engine lies in this file, gzipped. The page draws its form with it, and each task gets a worker of its own.

import { initSync } from "../../target/web/engine/bjverify.js";
import { decode } from "./base85.mjs";
import { byId } from "./dom.ts";
import type { Answer, FromWorker, Progress, Task, ToWorker } from "./messages.ts";

/** Beyond this, the worker reads the files piece by piece. */
const MOST_BYTES_READ_AHEAD = 128 << 20;

export const CRASHED =
  "The browser stopped the work, most likely for lack of memory. Give fewer files at once, or use the command-line program.";

let engine: WebAssembly.Module;
let workerAddress: string;

export async function startEngine(): Promise<void> {
  const packed = decode(byId("engine", HTMLScriptElement).text);
  const unpacked = new Blob([packed]).stream().pipeThrough(new DecompressionStream("gzip"));
  engine = await WebAssembly.compile(await new Response(unpacked).arrayBuffer());
  initSync({ module: engine });
  workerAddress = URL.createObjectURL(new Blob([byId("worker", HTMLScriptElement).text], { type: "text/javascript" }));
}

export interface Listener {
  progress?(progress: Progress): void;
  /** `undefined` if the worker crashed. */
  answer(answer: Answer | undefined): void;
}

/** Returns a function that stops the task. Ending its worker also frees its memory. */
export function startTask(task: Task, listener: Listener): () => void {
  const worker = new Worker(workerAddress);
  const stop = (): void => {
    worker.onmessage = null;
    worker.terminate();
  };
  const end = (answer?: Answer): void => {
    stop();
    listener.answer(answer);
  };
  worker.onerror = () => end();
  worker.onmessage = ({ data }: MessageEvent<FromWorker>): void => {
    if ("progress" in data) {
      listener.progress?.(data.progress);
    } else {
      end("answer" in data ? data.answer : undefined);
    }
  };
  void assign(worker, task);
  return stop;
}

/** In WebKit, a page on disk can read files but its workers cannot. A file that fails here is the engine's to report. */
async function assign(worker: Worker, task: Task): Promise<void> {
  const bytes = task.files.reduce((sum, file) => sum + file.size, 0);
  const readAhead = bytes <= MOST_BYTES_READ_AHEAD ? task.files : [];
  const contents = await Promise.all(readAhead.map((file) => file.arrayBuffer().catch(() => null)));
  const handedOver = contents.filter((buffer) => buffer !== null);
  worker.postMessage({ engine, task, contents } satisfies ToWorker, handedOver);
}
