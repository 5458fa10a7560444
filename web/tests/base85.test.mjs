import assert from "node:assert/strict";
import { createHash } from "node:crypto";
import { test } from "node:test";
import { decode, encode } from "../src/base85.mjs";

test("bytes of any length come back from text that cannot end a script", () => {
  for (let length = 0; length <= 64; length++) {
    const random = createHash("sha512").update(`${length}`).digest().subarray(0, length);
    for (const bytes of [new Uint8Array(random), new Uint8Array(length), new Uint8Array(length).fill(255)]) {
      assert.match(encode(bytes), /^[(-;=-}]*$/);
      assert.deepEqual(decode(encode(bytes)), bytes);
    }
  }
});
