// Rewrites a table's text so that each cell is one token for `LineReader`.
import { ByteReader } from '../source.js';
import type { TextLayout } from './text-layout.js';

const [QUOTE, SPACE, HASH, LINE_FEED, RETURN, FILLER] = new TextEncoder().encode('" #\n\r_');

/** Gives a function for the text's chunks, in order. Blanks inside a cell, and empty cells, become underscores. */
function cellWriter({ delimiter, keepsEmptyCells }: TextLayout): (chunk: Uint8Array) => Uint8Array {
  const separator = delimiter?.charCodeAt(0) ?? SPACE;
  let isQuoted = false;
  let isEmpty = true;
  // These are written only if more text follows them in the cell, or in the line.
  let hasBlank = false;
  let emptyCells = 0;
  return (chunk) => {
    const text = new Uint8Array(2 * (chunk.length + emptyCells) + 1);
    let length = 0;
    for (let at = 0; at < chunk.length; at++) {
      const byte = chunk[at];
      if (byte === LINE_FEED || byte === RETURN) {
        text[length++] = byte;
        isEmpty = true;
        isQuoted = false;
        hasBlank = false;
        emptyCells = 0;
      } else if (byte === QUOTE) {
        isQuoted = !isQuoted;
      } else if (!isQuoted && (separator === SPACE ? byte <= SPACE : byte === separator)) {
        if (!isEmpty) text[length++] = SPACE;
        else if (keepsEmptyCells) emptyCells++;
        isEmpty = true;
        hasBlank = false;
      } else if (byte <= SPACE) {
        hasBlank = !isEmpty;
      } else {
        for (; emptyCells > 0; emptyCells--) {
          text[length++] = FILLER;
          text[length++] = SPACE;
        }
        if (hasBlank && byte !== HASH) text[length++] = FILLER;
        text[length++] = byte;
        // Most bytes are inside a number, and this loop is twice as fast for them.
        while (at + 1 < chunk.length && chunk[at + 1] > HASH && chunk[at + 1] !== separator)
          text[length++] = chunk[++at];
        isEmpty = false;
        hasBlank = false;
      }
    }
    return text.subarray(0, length);
  };
}

/** The rest of the input, rewritten. `head` is its start. */
export function withTokenCells(input: ByteReader, layout: TextLayout, head: Uint8Array): ByteReader {
  if (!layout.delimiter && !head.includes(QUOTE)) return input;
  const write = cellWriter(layout);
  async function* chunks() {
    while (await input.fill(1)) {
      const { bytes } = input;
      input.consume(bytes.length);
      const text = write(bytes);
      rewritten.remaining += text.length - bytes.length;
      yield text;
    }
  }
  const rewritten: ByteReader = new ByteReader({ size: input.remaining, chunks });
  return rewritten;
}
