// Turns lines of ASCII text into numbers. Every text format shares it, so they share its tolerance too:
// any line ending, tabs, `#` comments, blank lines, continued lines and decimal commas.
import { array, View } from './memory';

const TAB: u8 = 9;
const LINE_FEED: u8 = 10;
const RETURN: u8 = 13;
const SPACE: u8 = 32;
const HASH: u8 = 35;
const PLUS: u8 = 43;
const COMMA: u8 = 44;
const MINUS: u8 = 45;
const POINT: u8 = 46;
const SLASH: u8 = 47;
const ZERO: u8 = 48;
const BACKSLASH: u8 = 92;
const LETTER_E: u8 = 101;
const LOWER_CASE: u8 = 32;
const DOS_END_OF_FILE: u8 = 26;

/** Beyond this the digits gathered so far could overflow, and more would not change a float64. */
const MANTISSA_LIMIT: u64 = 10_000_000_000;
const POWER_COUNT = 309;
const POWERS = changetype<View<f64>>(memory.data(8 * POWER_COUNT));
const SHIFTS = changetype<View<u32>>(
  memory.data<u32>([1, 10, 100, 1000, 10_000, 100_000, 1_000_000, 10_000_000, 100_000_000]),
);
for (let power = 0; power < POWER_COUNT; power++) POWERS[power] = power === 0 ? 1 : POWERS[power - 1] * 10;

/** Eight bytes, with '0'..'9' mapped to 0..9. */
function digitsAt(text: View<u8>, at: i32): u64 {
  return load<u64>(changetype<usize>(text.from(at))) ^ 0x3030303030303030;
}

/** How many of the eight are digits before the first that is not. No branch, since lengths are unpredictable. */
function leadingDigits(digits: u64): i32 {
  return i32(ctz(((digits + 0x7676767676767676) | digits) & 0x8080808080808080)) >> 3;
}

/** The value of the first `count` (1 to 8) digits, by adding neighbours in three rounds. */
function digitsValue(digits: u64, count: i32): u64 {
  let value = digits << u64(64 - 8 * count);
  value = ((value * (10 * 0x100 + 1)) >> 8) & 0x00ff00ff00ff00ff;
  value = ((value * (100 * 0x10000 + 1)) >> 16) & 0x0000ffff0000ffff;
  return (value * (10_000 * 0x100000000 + 1)) >> 32;
}

function isDigit(byte: u8): bool {
  return u32(byte - ZERO) < 10;
}

function isLineEnd(byte: u8): bool {
  return byte === LINE_FEED || byte === RETURN;
}

function skipBlanks(text: View<u8>, at: i32): i32 {
  while (text[at] === SPACE || text[at] === TAB) at++;
  return at;
}

function afterLineEnd(text: View<u8>, at: i32): i32 {
  return at + (text[at] === RETURN && text[at + 1] === LINE_FEED ? 2 : 1);
}

/** Where the first line break at or after `at` is, looking at sixteen bytes at a time. */
function findLineEnd(text: View<u8>, at: i32): i32 {
  let found = 0;
  for (; found === 0; at += 16) {
    const bytes = text.vector(at);
    found = i8x16.bitmask(v128.or(i8x16.eq(bytes, i8x16.splat(LINE_FEED)), i8x16.eq(bytes, i8x16.splat(RETURN))));
  }
  return at - 16 + ctz(found);
}

/** The length of the word at `at`, up to 16. */
function wordLength(text: View<u8>, at: i32): i32 {
  return ctz(i8x16.bitmask(i8x16.le_u(text.vector(at), i8x16.splat(SPACE))) | 0x10000);
}

/** The first four bytes of a word, in lower case. */
function keywordAt(text: View<u8>, at: i32): i32 {
  const letters = load<i32>(changetype<usize>(text.from(at))) | (i32(LOWER_CASE) * 0x01010101);
  return letters & (-1 >>> (32 - 8 * min(4, wordLength(text, at))));
}

/** Reads the commonest kind of number, such as -12.345678 before a space or a line break; gives −1 for any other. */
function readPlainDecimal(text: View<u8>, at: i32, target: View<f64>): i32 {
  const negative = i32(text[at] === MINUS);
  const whole = digitsAt(text, at + negative);
  const wholeCount = leadingDigits(whole);
  const point = at + negative + wholeCount;
  if (wholeCount === 0 || text[point] !== POINT) return -1;
  const fraction = digitsAt(text, point + 1);
  const count = leadingDigits(fraction);
  const end = point + 1 + count;
  if (count === 0 || text[end] > SPACE) return -1;
  const mantissa = i64(digitsValue(whole, wholeCount) * SHIFTS[count] + digitsValue(fraction, count));
  target[0] = f64(select(-mantissa, mantissa, negative)) / POWERS[count];
  return end;
}

/** Stores the token at `at` as a number, or NaN if it is a word, and returns where the token ends. */
function readToken(text: View<u8>, at: i32, target: View<f64>): i32 {
  const negative = text[at] === MINUS;
  at += i32(negative) | i32(text[at] === PLUS);
  let mantissa: u64 = 0;
  let exponent = 0;
  let digitCount = 0;
  let inFraction = false;
  while (true) {
    const digits = digitsAt(text, at);
    const count = leadingDigits(digits);
    if (count > 0) {
      if (mantissa < MANTISSA_LIMIT) mantissa = mantissa * SHIFTS[count] + digitsValue(digits, count);
      else exponent += count;
      if (inFraction) exponent -= count;
      digitCount += count;
      at += count;
      if (count === 8) continue;
    }
    if (inFraction || !(text[at] === POINT || (text[at] === COMMA && isDigit(text[at + 1])))) break;
    inFraction = true;
    at++;
  }
  if ((text[at] | LOWER_CASE) === LETTER_E) {
    const sign = text[++at] === MINUS ? -1 : 1;
    if (text[at] === MINUS || text[at] === PLUS) at++;
    if (!isDigit(text[at])) digitCount = 0;
    let written = 0;
    for (; isDigit(text[at]); at++) written = min(written * 10 + text[at] - ZERO, 9999);
    exponent += sign * written;
  }

  const next = text[at];
  if (next > SPACE || digitCount === 0) {
    if (digitCount === 0 || !(next === HASH || next === BACKSLASH)) {
      // An OBJ corner, 7/8/9, counts as its first number; "1.5, " as 1.5.
      if (!(next === SLASH || (next === COMMA && text[at + 1] <= SPACE))) digitCount = 0;
      while (text[at] > SPACE && !(digitCount > 0 && (text[at] === BACKSLASH || text[at] === HASH))) at++;
    }
  }
  const power = POWERS[min(abs(exponent), POWER_COUNT - 1)];
  const magnitude = exponent < 0 ? f64(i64(mantissa)) / power : f64(i64(mantissa)) * power;
  target[0] = digitCount === 0 ? NaN : magnitude * f64(1 - 2 * i32(negative));
  return at;
}

/**
 * Reads up to `maxLines` lines that hold a token. A line that touches the end is left for the next call unless
 * `isLast`. Returns the number of lines read, the address of the values, and then four integers a line: its first
 * value, its keyword, its first byte and the line breaks before it. A closing record says where reading stopped.
 * Unless `only` is 0, a line that starts with any other keyword is not read past it.
 */
export function tokenize(text: View<u8>, length: i32, isLast: bool, maxLines: i32, only: i32): View<i32> {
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
      // Most tokens are short whole numbers. This path's branches let the next token start before this one is done.
      const digits = digitsAt(text, at);
      const count = leadingDigits(digits);
      const after = text[at + count];
      if (count > 0 && (after === SPACE || isLineEnd(after))) {
        values[valueCount++] = f64(i32(digitsValue(digits, count)));
        at += count;
        if (after !== SPACE) break;
        at++;
        continue;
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
        const key = keywordAt(text, at);
        record[1] = key;
        values[valueCount++] = NaN;
        if (only !== 0 && key !== only) {
          at = findLineEnd(text, at);
          break;
        }
        while (text[at] > SPACE) at += wordLength(text, at);
        if (text[at] === SPACE) at++;
      } else {
        const target = values.from(valueCount++);
        const end = readPlainDecimal(text, at, target);
        at = end >= 0 ? end : max(at + 1, readToken(text, at, target));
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
