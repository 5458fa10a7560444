// Bytes as text that is safe inside a script element. Base64 would make the page 6% larger, and take it over its limit.
// Four bytes become five letters, as in Ascii85, but no letter is "<".

const FIRST_LETTER = 40;
const LESS_THAN = 60;

/** @param {Uint8Array} bytes */
export function encode(bytes) {
  const padded = new Uint8Array(bytes.length + 3);
  padded.set(bytes);
  const words = new DataView(padded.buffer);
  const letters = new Uint8Array(Math.ceil((bytes.length * 5) / 4));
  for (let at = 0; at < letters.length; at++) {
    const digit = Math.floor(words.getUint32(4 * Math.floor(at / 5)) / 85 ** (4 - (at % 5))) % 85;
    letters[at] = FIRST_LETTER + digit + (FIRST_LETTER + digit >= LESS_THAN ? 1 : 0);
  }
  return new TextDecoder().decode(letters);
}

/** @param {string} text */
export function decode(text) {
  const words = new DataView(new ArrayBuffer(4 * Math.ceil(text.length / 5)));
  for (let start = 0; start < text.length; start += 5) {
    let word = 0;
    for (let at = start; at < start + 5; at++) {
      // The letters that the last word lacks count as the highest, which leaves its own bytes right.
      const letter = at < text.length ? text.charCodeAt(at) : FIRST_LETTER + 85;
      word = word * 85 + letter - FIRST_LETTER - (letter > LESS_THAN ? 1 : 0);
    }
    words.setUint32((start / 5) * 4, word);
  }
  return new Uint8Array(words.buffer, 0, Math.floor((text.length * 4) / 5));
}
