// The faces of OFF and text PLY, in the form that nearly all have: "3 a b c". They are most of such a file.
import { array, View } from '../memory';
import { LINE_FEED, RETURN, SPACE, ZERO } from './characters';
import { digitsAt, digitsValue } from './numbers';

/** "3 ", as two bytes read together. */
const LINE_START: u16 = 0x2033;
const SHORTEST_LINE = 8;

function feedsIn(bytes: v128): i32 {
  return i8x16.bitmask(i8x16.eq(bytes, i8x16.splat(LINE_FEED)));
}

function digitsIn(bytes: v128): i32 {
  return i8x16.bitmask(i8x16.lt_u(i8x16.sub(bytes, i8x16.splat(ZERO)), i8x16.splat(10)));
}

function numberAt(line: View<u8>, start: i32, end: i32): i32 {
  return i32(digitsValue(digitsAt(line, start), end - start));
}

/**
 * Reads such lines until another kind comes, or `maxLines`, or the end. Returns the number of lines, the number of
 * bytes that they took, and then their corners.
 */
export function readTriangles(text: View<u8>, length: i32, maxLines: i32): View<i32> {
  const result = array<i32>(2 + 3 * min(maxLines, length / SHORTEST_LINE));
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
    if (third !== end) {
      const afterSpace = third + i32(line[third] === SPACE);
      if (afterSpace + i32(line[afterSpace] === RETURN) !== end) break;
    }
    corners[0] = numberAt(line, 2, first);
    corners[1] = numberAt(line, first + 1, second);
    corners[2] = numberAt(line, second + 1, third);
    at += end + 1;
  }
  result[0] = lines;
  result[1] = at;
  return result;
}
