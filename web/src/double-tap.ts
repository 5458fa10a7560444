// A tap often changes the screen, so the second half of a double tap would land on something else.

const MOST_MILLISECONDS = 400;
const MOST_PIXELS = 12;

/** Keys, and Hit on the dealt hand, are meant to be tapped twice. */
const REPEATABLE = ".keypad button, .felt button";

let last: { time: number; x: number; y: number; text: string | null } | undefined;

function isSecondTap(event: MouseEvent): boolean {
  if (!last || event.timeStamp - last.time > MOST_MILLISECONDS) {
    return false;
  }
  const isSameKey = event.target instanceof Element && event.target.closest(REPEATABLE)?.textContent === last.text;
  const isNear = event.detail > 1 || Math.hypot(event.clientX - last.x, event.clientY - last.y) < MOST_PIXELS;
  return isNear && !isSameKey;
}

export function ignoreSecondTaps(): void {
  const onClick = (event: MouseEvent): void => {
    // A key press or a script gives a click with no count.
    if (event.detail === 0) {
      return;
    }
    if (isSecondTap(event)) {
      event.preventDefault();
      event.stopPropagation();
      return;
    }
    const button = event.target instanceof Element ? event.target.closest("button") : null;
    last = button ? { time: event.timeStamp, x: event.clientX, y: event.clientY, text: button.textContent } : undefined;
  };
  document.addEventListener("click", onClick, { capture: true });
  // Whoever has typed or pasted since the last tap means the next one.
  for (const type of ["input", "paste"]) {
    document.addEventListener(type, () => {
      last = undefined;
    });
  }
}
