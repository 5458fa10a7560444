// What leaves the page: saved files, and text on the clipboard.

import { byId } from "./dom.ts";

/** Taken before the script changes anything, so it has nothing of the user's. The browser's own Save takes the page as it is then. */
const SOURCE = `<!DOCTYPE html>${document.documentElement.outerHTML}`;

export function save(name: string, text: string): void {
  const link = document.createElement("a");
  link.href = URL.createObjectURL(new Blob([text], { type: "application/octet-stream" }));
  link.download = name;
  link.click();
  setTimeout(() => URL.revokeObjectURL(link.href), 60_000);
}

export function savePage(): void {
  save("bjverify.html", SOURCE);
}

/** The text is shown too, since a browser may refuse the clipboard. */
async function copy(text: string, remark: string): Promise<void> {
  byId("copied", HTMLElement).replaceChildren(byId("copy-box", HTMLTemplateElement).content.cloneNode(true));
  const field = Object.assign(byId("copied-text", HTMLTextAreaElement), { value: text });
  const note = byId("copied-note", HTMLElement);
  field.focus();
  field.select();
  try {
    await navigator.clipboard.writeText(text);
    note.textContent = `Copied. ${remark}`;
  } catch {
    note.textContent = `Copy it from here. ${remark}`;
  }
}

export function copyMessage(message: string): void {
  void copy(message, "Paste it into the casino's support chat, or a forum.");
}

export function copyLink(fragment: string): void {
  const onDisk = " It names this file's place on your device. Others can paste it into their own copy of this page.";
  const remark = `It contains this hand and its seeds.${location.protocol === "file:" ? onDisk : ""}`;
  void copy(`${location.href.split(/[?#]/)[0]}#${fragment}`, remark);
}
