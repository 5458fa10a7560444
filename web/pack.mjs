// Puts the engine, the scripts and the styles into index.html, under a policy that allows nothing else.
// Usage: node web/pack.mjs [--profile FILE] [--output FILE], with paths from the folder in $CALLED_FROM.

import { createHash } from "node:crypto";
import { readFileSync, writeFileSync } from "node:fs";
import { resolve } from "node:path";
import { parseArgs } from "node:util";
import { gzipSync } from "node:zlib";
import { buildSync } from "esbuild";
import { initSync, with_profile } from "../target/web/engine/bjverify.js";
import { encode } from "./src/base85.mjs";

const MOST_BYTES = 3_000_000;

const flags = parseArgs({ options: { profile: { type: "string" }, output: { type: "string" } } }).values;
const from = process.env.CALLED_FROM ?? ".";
const output = flags.output ? resolve(from, flags.output) : "target/web/bjverify.html";
const wasm = readFileSync("target/web/engine/bjverify_bg.wasm");

/** @param {string} path */
function text(path) {
  return readFileSync(path, "utf8");
}

/**
 * Not minified, so that a sceptic can read the page's source.
 * @param {string} entry
 */
function bundle(entry) {
  const { outputFiles } = buildSync({
    entryPoints: [entry],
    bundle: true,
    write: false,
    target: "es2022",
    charset: "utf8",
  });
  const script = outputFiles[0]?.text ?? "";
  if (/<\/script|<!--/i.test(script)) {
    throw new Error(`${entry} would end its script element early`);
  }
  return script;
}

/** @param {string} source */
function allowed(source) {
  return `'sha256-${createHash("sha256").update(source).digest("base64")}'`;
}

/** The values that each new check starts with. The page's own engine reads the profile, so a bad one stops the build. */
function blank() {
  if (!flags.profile) {
    return "{}";
  }
  try {
    initSync({ module: wasm });
    return with_profile("{}", flags.profile, readFileSync(resolve(from, flags.profile))).replaceAll("<", "\\u003c");
  } catch (error) {
    console.error(`error: ${error instanceof Error ? error.message : error}`);
    process.exit(2);
  }
}

const style = text("src/report/html/style.css") + text("web/page.css");
const script = bundle("web/src/page.ts");
const engine = gzipSync(wasm, { level: 9 });
const policy = [
  "default-src 'none'",
  `script-src ${allowed(script)} 'wasm-unsafe-eval'`,
  `style-src ${allowed(style)}`,
  "worker-src blob:",
  "img-src data:",
  "base-uri 'none'",
  "form-action 'none'",
];
const scripts = [
  `<script id="blank" type="application/json">${blank()}</script>`,
  `<script id="worker" type="text/plain">${bundle("web/src/worker.ts")}</script>`,
  `<script id="engine" type="text/plain">${encode(engine)}</script>`,
  `<script>${script}</script>`,
];
// A browser drops the space outside the head and the body. Without it, the page can save itself byte for byte.
const page = text("web/index.html")
  .replace(/^.*?<head>/s, (start) => start.replace(/>\s+</g, "><"))
  .replace(/(?<=<!-- SCRIPTS -->).*/s, "</body></html>")
  .replace("%POLICY%", policy.join("; "))
  .replace("%VERSION%", /^version = "(.*)"/m.exec(text("Cargo.toml"))?.[1] ?? "")
  .replace("<!-- STYLE -->", () => `<style>${style}</style>`)
  .replace("<!-- SCRIPTS -->", () => scripts.join("\n"));

const bytes = Buffer.byteLength(page);
if (bytes > MOST_BYTES) {
  throw new Error(`the page has ${bytes} bytes, and may have ${MOST_BYTES}`);
}
writeFileSync(output, page);
console.log(`${output}: ${bytes} bytes`);
