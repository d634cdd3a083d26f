// Decimal numbers from ASCII, eight digits at a time.

import { View } from '../memory';
import {
  BACKSLASH,
  COMMA,
  HASH,
  isDigit,
  LETTER_E,
  LOWER_CASE,
  MINUS,
  PLUS,
  POINT,
  SLASH,
  SPACE,
  ZERO,
} from './characters';

/** Beyond this the digits gathered so far could overflow, and more would not change a float64. */
const MANTISSA_LIMIT: u64 = 10_000_000_000;
const POWER_COUNT = 309;
const POWERS = changetype<View<f64>>(memory.data(8 * POWER_COUNT));
const SHIFTS = changetype<View<u32>>(
  memory.data<u32>([1, 10, 100, 1000, 10_000, 100_000, 1_000_000, 10_000_000, 100_000_000]),
);
for (let power = 0; power < POWER_COUNT; power++) POWERS[power] = power === 0 ? 1 : POWERS[power - 1] * 10;

/** Eight bytes, with '0'..'9' mapped to 0..9. */
export function digitsAt(text: View<u8>, at: i32): u64 {
  return load<u64>(changetype<usize>(text.from(at))) ^ 0x3030303030303030;
}

/** How many of the eight are digits before the first that is not. No branch, since lengths are unpredictable. */
export function leadingDigits(digits: u64): i32 {
  return i32(ctz(((digits + 0x7676767676767676) | digits) & 0x8080808080808080)) >> 3;
}

/** The value of the first `count` (1 to 8) digits, by adding neighbours in three rounds. */
export function digitsValue(digits: u64, count: i32): u64 {
  let value = digits << u64(64 - 8 * count);
  value = ((value * (10 * 0x100 + 1)) >> 8) & 0x00ff00ff00ff00ff;
  value = ((value * (100 * 0x10000 + 1)) >> 16) & 0x0000ffff0000ffff;
  return (value * (10_000 * 0x100000000 + 1)) >> 32;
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
  target[0] = f64(mantissa * i64(1 - 2 * negative)) / POWERS[count];
  return end;
}

/** Reads the word from `at` to `end` if it is a short whole number or a plain decimal. */
export function readPlainNumber(text: View<u8>, at: i32, end: i32, target: View<f64>): bool {
  const digits = digitsAt(text, at);
  const count = leadingDigits(digits);
  if (at + count !== end) return readPlainDecimal(text, at, target) === end;
  target[0] = f64(i32(digitsValue(digits, count)));
  return count > 0;
}

/** Any other token: exponents, long digits, decimal commas and words. */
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

/** Stores the token at `at` as a number, or NaN if it is a word, and returns where the token ends. */
export function readNumber(text: View<u8>, at: i32, target: View<f64>): i32 {
  const end = readPlainDecimal(text, at, target);
  return end >= 0 ? end : max(at + 1, readToken(text, at, target));
}

/** Sixteen bytes from place n on keep the last n lanes of a vector. */
const TAILS = changetype<View<u8>>(memory.data(32));
TAILS.from(16).fillBytes(0xff, 16);
/** Vectors that are loaded, since V8 would build a constant anew at each use. */
const ZEROS = changetype<View<u8>>(memory.data(16)).fillBytes(ZERO, 16);
const POINTS = changetype<View<u8>>(memory.data(16)).fillBytes(POINT, 16);
const NINES = changetype<View<u8>>(memory.data(16)).fillBytes(9, 16);
const TENS = changetype<View<i16>>(memory.data<i16>([2561, 2561, 2561, 2561, 2561, 2561, 2561, 2561]));
const HUNDREDS = changetype<View<i16>>(memory.data<i16>([100, 1, 100, 1, 100, 1, 100, 1]));
const MYRIADS = changetype<View<i16>>(memory.data<i16>([10_000, 1, 10_000, 1, 10_000, 1, 10_000, 1]));

/** As `readNumber` for a word whose end is known, which lets a plain decimal be read at once. False for no number. */
export function readWord(text: View<u8>, start: i32, end: i32, target: View<f64>): bool {
  const negative = i32(text[start] === MINUS);
  const count = end - start - negative - 1;
  const last = text.vector(end - 16);
  const decimals = clz(i8x16.bitmask(i8x16.eq(last, POINTS.vector(0)))) - 16;
  if (count < 16 && u32((decimals - 1) | (count - decimals - 1)) < 8) {
    // What stands before the point moves up into its place.
    const joined = v128.bitselect(last, text.vector(end - 17), TAILS.vector(decimals));
    const digits = v128.and(i8x16.sub(joined, ZEROS.vector(0)), TAILS.vector(count));
    if (!v128.any_true(i8x16.sub_sat_u(digits, NINES.vector(0)))) {
      const fours = i32x4.dot_i16x8_s(i16x8.shr_u(i16x8.mul(digits, TENS.vector(0)), 8), HUNDREDS.vector(0));
      const eights = i32x4.dot_i16x8_s(i16x8.narrow_i32x4_s(fours, fours), MYRIADS.vector(0));
      const mantissa = i64(i32x4.extract_lane(eights, 0)) * 100_000_000 + i32x4.extract_lane(eights, 1);
      target[0] = f64(mantissa * i64(1 - 2 * negative)) / POWERS[decimals];
      return true;
    }
  }
  return end > start && readNumber(text, start, target) === end && !F64.isNaN(target[0]);
}
