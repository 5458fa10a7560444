// Puts the engine, the scripts and the styles into index.html, under a policy that allows nothing else.

import { createHash } from "node:crypto";
import { readFileSync, writeFileSync } from "node:fs";
import { gzipSync } from "node:zlib";
import { buildSync } from "esbuild";

const MOST_BYTES = 3_000_000;
const PAGE = "target/web/bjverify.html";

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

const style = text("src/report/html/style.css") + text("web/page.css");
const script = bundle("web/src/page.ts");
const engine = gzipSync(readFileSync("target/web/engine/bjverify_bg.wasm"), { level: 9 });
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
  `<script id="worker" type="text/plain">${bundle("web/src/worker.ts")}</script>`,
  `<script id="engine" type="text/plain">${engine.toString("base64")}</script>`,
  `<script>${script}</script>`,
];
const page = text("web/index.html")
  .replace("%POLICY%", policy.join("; "))
  .replace("%VERSION%", /^version = "(.*)"/m.exec(text("Cargo.toml"))?.[1] ?? "")
  .replace("<!-- STYLE -->", () => `<style>${style}</style>`)
  .replace("<!-- SCRIPTS -->", () => scripts.join("\n"));

const bytes = Buffer.byteLength(page);
if (bytes > MOST_BYTES) {
  throw new Error(`the page has ${bytes} bytes, and may have ${MOST_BYTES}`);
}
writeFileSync(PAGE, page);
console.log(`${PAGE}: ${bytes} bytes`);
