import { View } from '../memory';

export const TAB: u8 = 9;
export const LINE_FEED: u8 = 10;
export const RETURN: u8 = 13;
export const SPACE: u8 = 32;
export const HASH: u8 = 35;
export const PLUS: u8 = 43;
export const COMMA: u8 = 44;
export const MINUS: u8 = 45;
export const POINT: u8 = 46;
export const SLASH: u8 = 47;
export const ZERO: u8 = 48;
export const BACKSLASH: u8 = 92;
export const LETTER_E: u8 = 101;
export const LOWER_CASE: u8 = 32;
export const DOS_END_OF_FILE: u8 = 26;

export function isDigit(byte: u8): bool {
  return u32(byte - ZERO) < 10;
}

export function isLineEnd(byte: u8): bool {
  return byte === LINE_FEED || byte === RETURN;
}

export function skipBlanks(text: View<u8>, at: i32): i32 {
  while (text[at] === SPACE || text[at] === TAB) at++;
  return at;
}

export function afterLineEnd(text: View<u8>, at: i32): i32 {
  return at + (text[at] === RETURN && text[at + 1] === LINE_FEED ? 2 : 1);
}

/** Where the first line break at or after `at` is, looking at sixteen bytes at a time. */
export function findLineEnd(text: View<u8>, at: i32): i32 {
  let found = 0;
  for (; found === 0; at += 16) {
    const bytes = text.vector(at);
    found = i8x16.bitmask(v128.or(i8x16.eq(bytes, i8x16.splat(LINE_FEED)), i8x16.eq(bytes, i8x16.splat(RETURN))));
  }
  return at - 16 + ctz(found);
}

/** The length of the word at `at`, up to 16. */
export function wordLength(text: View<u8>, at: i32): i32 {
  return ctz(i8x16.bitmask(i8x16.le_u(text.vector(at), i8x16.splat(SPACE))) | 0x10000);
}

export function sixteenGaps(text: View<u8>, at: i32): u64 {
  return u64(i8x16.bitmask(i8x16.le_u(text.vector(at), i8x16.splat(SPACE))));
}

/** A bit for each of the next 48 bytes that is no part of a word. */
export function gapsFrom(text: View<u8>, at: i32): u64 {
  return sixteenGaps(text, at) | (sixteenGaps(text, at + 16) << 16) | (sixteenGaps(text, at + 32) << 32);
}
