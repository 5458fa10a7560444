/** The element with this id, which must be of this kind. */
export function byId<T extends HTMLElement>(id: string, kind: new () => T): T {
  const found = document.getElementById(id);
  if (!(found instanceof kind)) {
    throw new Error(`the page has no #${id}`);
  }
  return found;
}

/** Only for HTML that the engine wrote, in which all of a user's text is escaped. */
export function fill(id: string, html: string): void {
  byId(id, HTMLElement).innerHTML = html;
}

export function show(id: string, isShown: boolean): void {
  byId(id, HTMLElement).hidden = !isShown;
}

export function element<K extends keyof HTMLElementTagNameMap>(
  tag: K,
  className: string,
  ...children: (Node | string)[]
): HTMLElementTagNameMap[K] {
  const made = Object.assign(document.createElement(tag), { className });
  made.append(...children);
  return made;
}

/** Makes a change to the page without moving `anchor` on the screen. */
export function keepingInPlace(anchor: Element, change: () => void): void {
  const before = anchor.getBoundingClientRect().top;
  change();
  if (anchor.isConnected) {
    window.scrollBy(0, anchor.getBoundingClientRect().top - before);
  }
}

export function messageOf(error: unknown): string {
  return error instanceof Error ? error.message : String(error);
}
