// Turns lines of ASCII text into numbers. Every text format shares it, so they share its tolerance too:
// any line ending, tabs, `#` comments, blank lines, continued lines and decimal commas.

import { array, View } from '../memory';
import {
  afterLineEnd,
  BACKSLASH,
  DOS_END_OF_FILE,
  findLineEnd,
  gapsFrom,
  HASH,
  isLineEnd,
  LINE_FEED,
  LOWER_CASE,
  SPACE,
  skipBlanks,
  TAB,
  wordLength,
  ZERO,
} from './characters';
import { readNumber, readPlainNumber } from './numbers';

/** The first four bytes of a word, in lower case. */
function keywordAt(text: View<u8>, at: i32): i32 {
  const letters = load<i32>(changetype<usize>(text.from(at))) | (i32(LOWER_CASE) * 0x01010101);
  return letters & (-1 >>> (32 - 8 * min(4, wordLength(text, at))));
}

/**
 * Reads up to `maxLines` lines that hold a token. A line that touches the end is left for the next call unless
 * `isLast`. Returns the number of lines read, the address of the values, and then four integers a line: its first
 * value, its keyword, its first byte and the line breaks before it. A closing record says where reading stopped.
 */
export function tokenize(text: View<u8>, length: i32, isLast: bool, maxLines: i32): View<i32> {
  const values = array<f64>(length / 2 + 2);
  const result = array<i32>(2 + 4 * (min(maxLines, length / 2) + 2));
  let record = result.from(2);
  let lineCount = 0;
  let valueCount = 0;
  let breaks = 0;
  let at = 0;
  text[length] = LINE_FEED;
  text[length + 1] = LINE_FEED;
  while (true) {
    record[0] = valueCount;
    record[1] = 0;
    record[2] = min(at, length);
    record[3] = breaks;
    if (at >= length || lineCount === maxLines) break;
    if (text[at] === SPACE) at += ctz(~i8x16.bitmask(i8x16.eq(text.vector(at), i8x16.splat(SPACE))));
    while (true) {
      // Most tokens are plain numbers, one space apart. With their ends known beforehand, none waits for the last.
      const first = at;
      for (let gaps: u64 = text[at] > ZERO + 9 ? 0 : gapsFrom(text, at); gaps !== 0; gaps &= gaps - 1) {
        const end = first + i32(ctz(gaps));
        if (!readPlainNumber(text, at, end, values.from(valueCount))) break;
        valueCount++;
        at = end;
        if (text[end] !== SPACE) break;
        at++;
      }
      const byte = text[at];
      if (byte === SPACE || byte === TAB || byte === DOS_END_OF_FILE || byte === 0) {
        at++;
      } else if (isLineEnd(byte)) {
        break;
      } else if (byte === HASH) {
        at = findLineEnd(text, at);
      } else if (byte === BACKSLASH && isLineEnd(text[skipBlanks(text, at + 1)])) {
        at = min(afterLineEnd(text, skipBlanks(text, at + 1)), length);
        breaks++;
      } else if (byte > ZERO + 9 && valueCount === record[0]) {
        record[1] = keywordAt(text, at);
        values[valueCount++] = NaN;
        while (text[at] > SPACE) at += wordLength(text, at);
        if (text[at] === SPACE) at++;
      } else {
        at = readNumber(text, at, values.from(valueCount++));
        if (text[at] === SPACE) at++;
      }
    }
    at = afterLineEnd(text, at);
    if (at > length && !isLast) break;
    breaks++;
    if (valueCount > record[0]) {
      lineCount++;
      record = record.from(4);
    }
  }
  result[0] = lineCount;
  result[1] = i32(changetype<usize>(values));
  return result;
}
