// What passes between the page, the engine and its worker.

/** All that was entered for a check, by the names of its fields. */
export type Values = Record<string, string>;

export interface Task {
  kind: "check" | "verdict" | "vectors";
  values: Values;
  /** What a new check starts with. */
  blank: Values;
  files: File[];
}

/** As src/web/answer.rs writes it. */
export interface Answer {
  word: string;
  parts: Record<string, string>;
  saves: Record<string, string>;
  marks: Record<string, string>;
  needs_form: boolean;
  values: Values;
  /** The list of hands, which only the engine can read. */
  hands: Uint8Array;
}

/** As src/web/intake.rs writes it. */
export interface Arrival {
  values: Values;
  is_new: boolean;
  is_ready: boolean;
  notice: string;
}

export interface Progress {
  stage: string;
  done: number;
  /** 0 if it is not known. */
  total: number;
}

export interface ToWorker {
  engine: WebAssembly.Module;
  task: Task;
  /** The bytes of each file that the page has read already. */
  contents: (ArrayBuffer | null)[];
}

export type FromWorker = { progress: Progress } | { answer: Answer } | { crashed: true };
