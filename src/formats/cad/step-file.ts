// The entities of a STEP file (ISO 10303-21). One pass finds them, and each is parsed only when it is asked for.

import { MeshkindError } from '../../base/errors.js';
import { append } from '../../base/multimap.js';
import { checkNesting } from '../../mesh/scene.js';

/** A number, a string, an enumeration with its dots, a reference, a list, or null for `$` and `*`. */
export type StepValue = number | string | { id: number } | StepValue[] | null;

export interface StepEntity {
  id: number;
  /** The attributes of each of its types. A simple entity has one. */
  records: Map<string, StepValue[]>;
}

const START = /\s*(?:\/\*[\s\S]*?\*\/\s*)*#(\d+)\s*=\s*(\w*)/y;
const STOP = /[;']|\/\*/g;
const TOKEN = /\s*(?:\/\*[\s\S]*?\*\/\s*)*(?:([-+\d][-+.\dE]*)|#(\d+)|([A-Z_!][\w-]*)|(\.\w+\.|"\w*")|(.))/isy;
const ESCAPE = /''|\\\\|\\X\\([\dA-F]{2})|\\X2\\((?:[\dA-F]{4})+)\\X0\\|\\S\\(.)/gi;

function unescapedString(text: string): string {
  return text.replace(/[\r\n]/g, '').replace(ESCAPE, (whole, byte, words, shifted) => {
    if (shifted) return String.fromCharCode(shifted.charCodeAt(0) + 128);
    const codes: string[] | undefined = byte ? [byte] : words?.match(/.{4}/g);
    return codes ? codes.map((code) => String.fromCharCode(Number.parseInt(code, 16))).join('') : whole[0];
  });
}

export class StepFile {
  private readonly starts = new Map<number, number>();
  private readonly idsByType = new Map<string, number[]>();
  /** Parsing goes on from here. */
  private at = 0;

  constructor(private readonly text: string) {
    for (let at = 0; at < text.length; at = this.endOf(at)) {
      START.lastIndex = at;
      const [, id, type] = START.exec(text) ?? [];
      if (id === undefined) continue;
      this.starts.set(Number(id), START.lastIndex - type.length);
      append(this.idsByType, type.toUpperCase(), Number(id));
    }
  }

  /** All before its first entity. */
  get header(): string {
    return /^[\s\S]*?\bDATA\s*;/i.exec(this.text)?.[0] ?? '';
  }

  /** The simple entities of the types that match, each with its attributes, in the file's order by type. */
  all(types: RegExp): { id: number; values: StepValue[] }[] {
    return [...this.idsByType]
      .filter(([type]) => types.test(type))
      .flatMap(([, ids]) => ids.map((id) => ({ id, values: this.values({ id }) })));
  }

  /** The type of a simple entity, without parsing it. */
  typeOf(reference: StepValue): string {
    const start = this.starts.get(idOf(reference));
    return start === undefined ? '' : (/^\w*/.exec(this.text.slice(start, start + 80))?.[0].toUpperCase() ?? '');
  }

  /** It has no records if the value is no reference to an entity. */
  entity(reference: StepValue): StepEntity {
    const id = idOf(reference);
    const records = new Map<string, StepValue[]>();
    this.at = this.starts.get(id) ?? this.text.length;
    for (let token = this.next(); token && token[5] !== ';'; token = this.next())
      if (token[3] && this.next()?.[5] === '(') records.set(token[3].toUpperCase(), this.list(0));
    return { id, records };
  }

  /** A simple entity's attributes, or those that a complex one has as this type. */
  values(reference: StepValue, type?: string): StepValue[] {
    const { records } = this.entity(reference);
    return (records.size === 1 ? [...records.values()][0] : records.get(type ?? '')) ?? [];
  }

  /** The statements of these entities and of all that they refer to, in turn. */
  statementsUnder(...roots: number[]): string[] {
    const ids = new Set(roots);
    const statements: string[] = [];
    for (const id of ids) {
      const start = this.starts.get(id);
      if (start === undefined) continue;
      const statement = this.text.slice(start, this.endOf(start));
      statements.push(`#${id}=${statement}`);
      for (const [, other] of statement.matchAll(/'[^']*'|#(\d+)/g)) if (other) ids.add(Number(other));
    }
    return statements;
  }

  get lastId(): number {
    let last = 0;
    for (const id of this.starts.keys()) last = Math.max(last, id);
    return last;
  }

  /** Just past the next semicolon outside a string or comment. */
  private endOf(start: number): number {
    const { text } = this;
    STOP.lastIndex = start;
    for (let stop = STOP.exec(text); stop; stop = STOP.exec(text)) {
      if (stop[0] === ';') return STOP.lastIndex;
      const closing = stop[0] === "'" ? "'" : '*/';
      const end = text.indexOf(closing, STOP.lastIndex);
      if (end < 0) break;
      STOP.lastIndex = end + closing.length;
    }
    return text.length;
  }

  private next(): RegExpExecArray | null {
    TOKEN.lastIndex = this.at;
    const token = TOKEN.exec(this.text);
    this.at = token ? TOKEN.lastIndex : this.text.length;
    return token;
  }

  private string(): string {
    const { text, at: start } = this;
    let end = text.indexOf("'", start);
    while (end >= 0 && text[end + 1] === "'") end = text.indexOf("'", end + 2);
    this.at = end < 0 ? text.length : end + 1;
    return unescapedString(text.slice(start, end));
  }

  /** A typed value, such as `LENGTH_MEASURE(25.4)`, comes out as a list of one. */
  private list(depth: number): StepValue[] {
    checkNesting(depth);
    const values: StepValue[] = [];
    for (let token = this.next(); token && token[5] !== ';'; token = this.next()) {
      const [, number, id, , word, mark] = token;
      if (mark === ')') return values;
      if (number) values.push(Number(number));
      else if (id) values.push({ id: Number(id) });
      else if (word) values.push(word.toUpperCase());
      else if (mark === '(') values.push(this.list(depth + 1));
      else if (mark === "'") values.push(this.string());
      else if (mark === '$' || mark === '*') values.push(null);
    }
    throw new MeshkindError('MALFORMED', 'one of its STEP entities lacks a closing bracket; export it again');
  }
}

/** NaN for a value that is no reference. */
export function idOf(value: StepValue | undefined): number {
  return (value as { id?: number } | null | undefined)?.id ?? Number.NaN;
}

export function listOf(value: StepValue | undefined): StepValue[] {
  return Array.isArray(value) ? value : [];
}
