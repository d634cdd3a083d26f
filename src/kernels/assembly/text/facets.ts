// ASCII STL as nearly every exporter writes it. Two thirds of such a file is words, and "vertex" is the only one with
// an x, so this jumps from x to x. It stops at the first facet that is in any way unusual, for the tokenizer to read.

import { array, View } from '../memory';
import { isLineEnd, LINE_FEED, LOWER_CASE, SPACE } from './characters';
import { readNumber } from './numbers';

const LETTER_X: u8 = 120;
/** "vertex " and "endloop", as little-endian words. */
const VERTEX: u64 = 0x20786574726576;
const END_LOOP: u64 = 0x706f6f6c646e65;
const WORD_LENGTH = 7;
const LETTERS_BEFORE_X = 5;
/** Three lines of "vertex 0 0 0". */
const LEAST_FACET_BYTES = 39;

function hasWord(text: View<u8>, at: i32, word: u64): bool {
  return (load<u64>(changetype<usize>(text.from(at))) << 8) >> 8 === word;
}

function findX(text: View<u8>, at: i32): i32 {
  let found = 0;
  for (; found === 0; at += 16)
    found = i8x16.bitmask(i8x16.eq(v128.or(text.vector(at), i8x16.splat(LOWER_CASE)), i8x16.splat(LETTER_X)));
  return at - 16 + ctz(found);
}

/** Skips up to sixteen spaces and line breaks. */
function skipSpace(text: View<u8>, at: i32): i32 {
  return at + ctz(~i8x16.bitmask(i8x16.le_u(text.vector(at), i8x16.splat(SPACE))));
}

function startsLine(text: View<u8>, at: i32): bool {
  while (at > 0 && text[at - 1] <= SPACE && text[at - 1] !== LINE_FEED) at--;
  return at === 0 || text[at - 1] === LINE_FEED;
}

/** Reads the vertex line at `start`, and returns where the next word starts, or −1. */
function readVertex(text: View<u8>, start: i32, target: View<f64>): i32 {
  if (!hasWord(text, start, VERTEX)) return -1;
  let at = start + WORD_LENGTH;
  for (let axis = 0; axis < 3; axis++) {
    while (text[at] === SPACE) at++;
    if (text[at] < SPACE) return -1;
    at = readNumber(text, at, target.from(axis));
  }
  const total = target[0] + target[1] + target[2];
  return total - total === 0 && (isLineEnd(text[at]) || text[at] === SPACE) ? skipSpace(text, at) : -1;
}

function countLineFeeds(text: View<u8>, length: i32): i32 {
  let count = 0;
  let at = 0;
  for (; at + 16 <= length; at += 16) count += popcnt(i8x16.bitmask(i8x16.eq(text.vector(at), i8x16.splat(LINE_FEED))));
  for (; at < length; at++) count += i32(text[at] === LINE_FEED);
  return count;
}

/** Returns the number of facets read, their bytes, the line breaks in those, and the address of their coordinates. */
export function readPlainFacets(text: View<u8>, length: i32): View<i32> {
  const result = array<i32>(4);
  const coordinates = array<f64>(9 * (length / LEAST_FACET_BYTES + 1));
  text[length] = LINE_FEED;
  text[length + 1] = LETTER_X;
  text[length + 2] = LINE_FEED;
  let facets = 0;
  let consumed = 0;
  while (true) {
    // Each line is found from the x before it, and not from the numbers before it, so that their parsing overlaps.
    const first = findX(text, consumed) - LETTERS_BEFORE_X;
    if (first < consumed || first >= length - LEAST_FACET_BYTES || !startsLine(text, first)) break;
    const second = findX(text, first + WORD_LENGTH) - LETTERS_BEFORE_X;
    if (second >= length - WORD_LENGTH) break;
    const third = findX(text, second + WORD_LENGTH) - LETTERS_BEFORE_X;
    const target = coordinates.from(9 * facets);
    if (readVertex(text, first, target) !== second || readVertex(text, second, target.from(3)) !== third) break;
    const end = readVertex(text, third, target.from(6));
    if (end < 0 || end + WORD_LENGTH > length || !hasWord(text, end, END_LOOP)) break;
    consumed = end + WORD_LENGTH;
    facets++;
  }
  result[0] = facets;
  result[1] = consumed;
  result[2] = countLineFeeds(text, consumed);
  result[3] = i32(changetype<usize>(coordinates));
  return result;
}
