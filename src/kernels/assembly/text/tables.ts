// The lines of OFF and text PLY in the form that nearly all have: "x y z" and "3 a b c". Each reader stops at another
// kind of line, at `maxLines` or at the end. It returns the number of lines, the bytes that they took, and their numbers.
import { array, View } from '../memory';
import { gapsFrom, LINE_FEED, RETURN, SPACE, sixteenGaps, ZERO } from './characters';
import { digitsAt, digitsValue, readWord } from './numbers';

/** "3 ", as two bytes read together. */
const LINE_START: u16 = 0x2033;
const SHORTEST_VERTEX = 6;
const SHORTEST_TRIANGLE = 8;

function feedsIn(bytes: v128): i32 {
  return i8x16.bitmask(i8x16.eq(bytes, i8x16.splat(LINE_FEED)));
}

function digitsIn(bytes: v128): i32 {
  return i8x16.bitmask(i8x16.lt_u(i8x16.sub(bytes, i8x16.splat(ZERO)), i8x16.splat(10)));
}

function numberAt(line: View<u8>, start: i32, end: i32): i32 {
  return i32(digitsValue(digitsAt(line, start), end - start));
}

/** Where the line feed is, if at most a space and a carriage return come before it. Otherwise −1. */
function feedAfter(line: View<u8>, at: i32): i32 {
  if (line[at] === LINE_FEED) return at;
  at += i32(line[at] === SPACE);
  at += i32(line[at] === RETURN);
  return line[at] === LINE_FEED ? at : -1;
}

export function readVertices(text: View<u8>, length: i32, maxLines: i32): View<i32> {
  const result = array<i32>(2 + 6 * (min(maxLines, length / SHORTEST_VERTEX) + 1));
  let lines = 0;
  let at = 0;
  for (let vertex = changetype<View<f64>>(result.from(2)); lines < maxLines; lines++, vertex = vertex.from(3)) {
    const line = text.from(at);
    let gaps = gapsFrom(line, 0) | (sixteenGaps(line, 48) << 48);
    const first = i32(ctz(gaps));
    gaps &= gaps - 1;
    const second = i32(ctz(gaps));
    const third = i32(ctz(gaps & (gaps - 1)));
    const end = feedAfter(line, third);
    if (end < 0 || at + end >= length || line[first] !== SPACE || line[second] !== SPACE) break;
    if (!readWord(line, 0, first, vertex) || !readWord(line, first + 1, second, vertex.from(1))) break;
    if (!readWord(line, second + 1, third, vertex.from(2))) break;
    at += end + 1;
  }
  result[0] = lines;
  result[1] = at;
  return result;
}

export function readTriangles(text: View<u8>, length: i32, maxLines: i32): View<i32> {
  const result = array<i32>(2 + 3 * min(maxLines, length / SHORTEST_TRIANGLE));
  let lines = 0;
  let at = 0;
  for (let corners = result.from(2); lines < maxLines; lines++, corners = corners.from(3)) {
    const line = text.from(at);
    const end = ctz(feedsIn(line.vector(0)) | (feedsIn(line.vector(16)) << 16));
    let gaps = ~(digitsIn(line.vector(0)) | (digitsIn(line.vector(16)) << 16) | 3);
    const first = ctz(gaps);
    gaps &= gaps - 1;
    const second = ctz(gaps);
    const third = ctz(gaps & (gaps - 1));
    // Each number has one to eight digits.
    if (u32((first - 3) | (second - first - 2) | (third - second - 2)) >= 8 || at + end >= length) break;
    if (load<u16>(changetype<usize>(line)) !== LINE_START || line[first] !== SPACE || line[second] !== SPACE) break;
    if (third !== end && feedAfter(line, third) !== end) break;
    corners[0] = numberAt(line, 2, first);
    corners[1] = numberAt(line, first + 1, second);
    corners[2] = numberAt(line, second + 1, third);
    at += end + 1;
  }
  result[0] = lines;
  result[1] = at;
  return result;
}
