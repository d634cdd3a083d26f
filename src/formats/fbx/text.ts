// The text encoding: `Name: value, value { children }`, with comments from a semicolon on.
import { numbersIn } from '../number-list.js';
import { decodeText, truncated } from '../source.js';
import { childOf, type FbxRecord } from './record.js';

const [QUOTE, SEMICOLON, COLON, OPEN, CLOSE, SPACE, LINE_FEED, RETURN] = new TextEncoder().encode('";:{} \n\r');
const IS_SYNTAX = new Uint8Array(256);
for (const byte of [QUOTE, SEMICOLON, COLON, OPEN, CLOSE]) IS_SYNTAX[byte] = 1;
const VALUE = /"([^"]*)"|;[^\r\n]*|([^\s,";]+)/g;

class TextRecord implements FbxRecord {
  readonly children: FbxRecord[] = [];
  /** Where its values end, once that is known. */
  end: number | undefined;

  constructor(
    readonly name: string,
    private readonly bytes: Uint8Array,
    private readonly start: number,
  ) {}

  values(): string[] {
    const tokens = [...decodeText(this.bytes.subarray(this.start, this.end)).matchAll(VALUE)];
    return tokens.flatMap(([, quoted, bare]) => quoted?.replaceAll('&quot;', '"') ?? bare ?? []);
  }

  numbers(): ArrayLike<number> {
    const text = this.bytes.subarray(this.start, this.end);
    // FBX 7 writes `*length { a: numbers }`.
    if (this.children.length > 0 || text.subarray(0, 8).includes('*'.charCodeAt(0)))
      return childOf(this, 'a')?.numbers() ?? [];
    return text.includes(SEMICOLON) ? this.values().map(Number) : numbersIn(text, true);
  }
}

/** Gives a record without a name that holds all others. */
export function parseText(bytes: Uint8Array): FbxRecord {
  let latest = new TextRecord('', bytes, 0);
  const open = [latest];
  for (let at = 0; at < bytes.length; at++) {
    const byte = bytes[at];
    if (IS_SYNTAX[byte] === 0) continue;
    if (byte === QUOTE) {
      at = bytes.indexOf(QUOTE, at + 1);
      if (at < 0) throw truncated('inside a name');
    } else if (byte === SEMICOLON) {
      while (at < bytes.length && bytes[at] !== LINE_FEED && bytes[at] !== RETURN) at++;
    } else if (byte === COLON) {
      let start = at;
      while (bytes[start - 1] > SPACE && IS_SYNTAX[bytes[start - 1]] === 0) start--;
      latest.end ??= start;
      latest = new TextRecord(decodeText(bytes.subarray(start, at)), bytes, at + 1);
      open[open.length - 1].children.push(latest);
    } else {
      latest.end ??= at;
      if (byte === OPEN) open.push(latest);
      else if (open.length > 1) open.pop();
      else throw new Error('a brace closes nothing');
    }
  }
  const isOpening = latest.end === undefined && latest.values().length === 0;
  if (open.length > 1 || isOpening) throw truncated('before its last closing brace');
  return open[0];
}
