// Runs one task in the engine, and lends it what src/web/host.rs declares.

import { initSync, run } from "../../target/web/engine/bjverify.js";
import type { Answer, FromWorker, Progress, ToWorker } from "./messages.ts";

function tell(message: FromWorker): void {
  self.postMessage(message);
}

function readPiece(file: File | undefined, start: number, end: number): ArrayBuffer {
  if (!file) {
    throw new Error("no such file");
  }
  return new FileReaderSync().readAsArrayBuffer(file.slice(start, end));
}

function hostFor(files: File[], contents: ToWorker["contents"]): object {
  let progress: Progress = { stage: "", done: 0, total: 0 };
  let toldAt = 0;
  return {
    read(file: number, offset: bigint, into: Uint8Array): number {
      const start = Number(offset);
      const end = start + into.length;
      const piece = contents[file]?.slice(start, end) ?? readPiece(files[file], start, end);
      const bytes = new Uint8Array(piece);
      into.set(bytes);
      return bytes.length;
    },
    begin(stage: string, total: bigint): void {
      progress = { stage, done: 0, total: Number(total) };
      tell({ progress });
    },
    advance(done: bigint): void {
      progress.done += Number(done);
      if (performance.now() - toldAt > 50) {
        toldAt = performance.now();
        tell({ progress });
      }
    },
    show(answer: string, hands: Uint8Array): void {
      tell({ answer: { ...(JSON.parse(answer) as Answer), hands } });
    },
  };
}

self.onmessage = ({ data: { engine, task, contents } }: MessageEvent<ToWorker>): void => {
  const files = task.files.map(({ name, size }, index) => ({ index, name, size }));
  Object.assign(self, { host: hostFor(task.files, contents) });
  try {
    initSync({ module: engine });
    run(JSON.stringify({ ...task, files }));
  } catch {
    tell({ crashed: true });
  }
};
