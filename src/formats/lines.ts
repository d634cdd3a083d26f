import { MeshkindError } from '../base/errors.js';
import { type Address, type Kernels, withKernels } from '../kernels/kernels.js';
import type { MeshBuilder } from '../mesh/builder.js';
import { type ByteReader, decodeText, quoted, truncated } from './source.js';

/** Small enough that a window's text and numbers stay in the processor's cache. */
export const WINDOW_BYTES = 1 << 17;
const HEADER_WINDOW_BYTES = 256;
const MAX_LINE_BYTES = 1 << 24;
const RECORD_LENGTH = 4;

/** The code that `LineReader.keyword` has on a line that starts with this lower-case word. Four letters count. */
export function keyword(word: string): number {
  return [...word.slice(0, 4)].reduce((key, letter, k) => key | (letter.charCodeAt(0) << (8 * k)), 0);
}

/** A short cut past `visit`, for lines that each hold one plain vertex or triangle. */
export interface Table {
  kernel: 'readVertices' | 'readTriangles';
  take(kernels: Kernels, numbers: Address, count: number): void;
}

export function vertexTable(builder: MeshBuilder): Table {
  return { kernel: 'readVertices', take: ({ view }, at, count) => builder.append(view(Float64Array, at, count)) };
}

export function triangleTable(builder: MeshBuilder): Table {
  return { kernel: 'readTriangles', take: ({ view }, at, count) => builder.addTriangles(view(Uint32Array, at, count)) };
}

/** Takes as many of a text's first lines as it can. */
function takeTable(kernels: Kernels, table: Table, text: Address, length: number, limit: number) {
  const result = kernels[table.kernel](text, length, limit);
  const [lines, consumed] = kernels.view(Int32Array, result, 2);
  table.take(kernels, result + 8, 3 * lines);
  return { lines, consumed };
}

/** Visits the lines of a text that are neither blank nor comments. Its fields describe the line being visited. */
export class LineReader {
  /** The line's tokens are `values[start..start + count)`; a word is NaN. */
  values: Float64Array = new Float64Array(0);
  start = 0;
  count = 0;
  keyword = 0;
  private records: Int32Array = new Int32Array(0);
  private record = 0;
  private breaksBefore = 0;

  constructor(private readonly input: ByteReader) {}

  /** Passes over text that was read another way. */
  skip(bytes: number, lineBreaks: number): void {
    this.input.consume(bytes);
    this.breaksBefore += lineBreaks;
  }

  /** Visits up to `limit` lines, and gives the number visited. `visit` must not call a kernel. */
  async each(visit: () => void, limit = Infinity, table?: Table): Promise<number> {
    let visited = 0;
    // A header is read a line at a time, and each reading copies its window.
    let window = limit === 1 ? HEADER_WINDOW_BYTES : WINDOW_BYTES;
    while (visited < limit) {
      const isLast = !(await this.input.fill(window + 1));
      const { lines, consumed } = this.visitWindow(
        this.input.bytes.subarray(0, window),
        isLast,
        limit - visited,
        visit,
        table,
      );
      visited += lines;
      if (isLast) break;
      window = consumed > 0 ? WINDOW_BYTES : 2 * window;
      if (window > MAX_LINE_BYTES) {
        throw new MeshkindError(
          'TOO_LARGE',
          `line ${this.breaksBefore + 1} is past the limit of ${MAX_LINE_BYTES >> 20} MB`,
        );
      }
    }
    return visited;
  }

  /** Visits exactly `count` lines, each of which holds one of `what`. */
  async exactly(count: number, what: string, visit: () => void, table?: Table): Promise<void> {
    const visited = await this.each(visit, count, table);
    if (visited < count) throw truncated(`after ${visited} of its ${count} ${what}`);
  }

  /** The words of the next line of a header, in lower case. */
  async headerWords(): Promise<string[]> {
    let text = '';
    const read = () => {
      text = this.text().replace(/#.*|\\\s*$/gm, '');
    };
    if ((await this.each(read, 1)) === 0) throw truncated('in its header');
    return text.trim().toLowerCase().split(/\s+/);
  }

  /** Refuses the line unless its `count` tokens from `first` on are numbers. */
  expectNumbers(first: number, count: number, what: string): void {
    if (first + count > this.count) throw this.unexpected(what);
    let total = 0;
    for (let at = this.start + first, end = at + count; at < end; at++) total += this.values[at];
    if (Number.isNaN(total)) throw this.unexpected(what);
  }

  unexpected(what: string): MeshkindError {
    const line = this.breaksBefore + this.records[this.record + 3] + 1;
    const end = this.records[this.record + RECORD_LENGTH + 2];
    if (end === this.input.remaining && !/[\r\n]$/.test(this.text())) return truncated(`in line ${line}`);
    const text = quoted(
      this.text()
        .trim()
        .split(/[\r\n]/)[0],
    );
    return new MeshkindError(
      'MALFORMED',
      `line ${line} should hold ${what}, but reads ${text}; mend it or export the file again`,
    );
  }

  /** What follows the line's first word, as it is written. */
  afterKeyword(): string {
    return /^\s*\S+[ \t]*([^\r\n]*)/.exec(this.text())?.[1].replace(/\s#.*/, '') ?? '';
  }

  /** The line as it is written. */
  text(): string {
    return decodeText(
      this.input.bytes.subarray(this.records[this.record + 2], this.records[this.record + RECORD_LENGTH + 2]),
    );
  }

  private visitWindow(text: Uint8Array, isLast: boolean, limit: number, visit: () => void, table?: Table) {
    return withKernels((kernels) => {
      const [address, most] = [kernels.put(text), Math.min(limit, text.length + 1)];
      const plain = table ? takeTable(kernels, table, address, text.length, most) : { lines: 0, consumed: 0 };
      this.skip(plain.consumed, plain.lines);
      const rest = text.length - plain.consumed;
      const result = kernels.tokenize(address + plain.consumed, rest, isLast, most - plain.lines);
      const [lines, valuesAddress] = kernels.view(Int32Array, result, 2);
      const closing = RECORD_LENGTH * lines;
      const records = kernels.view(Int32Array, result + 8, closing + RECORD_LENGTH);
      this.records = records;
      this.values = kernels.view(Float64Array, valuesAddress, records[closing]);
      for (let record = 0; record < closing; record += RECORD_LENGTH) {
        this.record = record;
        this.start = records[record];
        this.count = records[record + RECORD_LENGTH] - records[record];
        this.keyword = records[record + 1];
        visit();
      }
      const consumed = records[closing + 2];
      this.breaksBefore += records[closing + 3];
      this.input.consume(consumed);
      return { lines: plain.lines + lines, consumed: plain.consumed + consumed };
    });
  }
}
