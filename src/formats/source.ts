import { MeshkindError } from '../base/errors.js';
import type { Mesh } from '../mesh/mesh.js';
import type { NamedRun } from '../mesh/names.js';

/** Bytes in pieces, since a whole file may be longer than any string or array. */
export type Chunks = AsyncIterable<Uint8Array> | Iterable<Uint8Array>;

export interface Source {
  /** The file's name. Its extension is a hint; the content decides the format. */
  name: string;
  size: number;
  /** Starts from the first byte each time. */
  chunks(): Chunks;
  /** Reads a file that this one refers to, if it lies where the user has let us look. */
  sibling?(name: string): Promise<Uint8Array>;
}

export interface Reading {
  mesh: Mesh;
  /** Millimetres in the file's unit of length, if it states one. */
  unit?: number;
  /** The number of faces of each item that the file lists, in order. */
  items?: number[];
  /** Whether each item lacks a face that could not be tessellated. A value past them is for the file as a whole. */
  gaps?: boolean[];
  /** What the file calls its faces, in order. */
  names?: NamedRun[];
}

/** macOS and its archives decompose accents, and a file's own text usually does not, so both forms are tried. */
export async function readBeside(sibling: NonNullable<Source['sibling']>, name: string): Promise<Uint8Array> {
  const [, ...others] = new Set([name, name.normalize('NFC'), name.normalize('NFD')]);
  return sibling(name).catch(async (error) => {
    for (const other of error.code === 'NOT_FOUND' ? others : []) {
      const bytes = await sibling(other).catch(() => undefined);
      if (bytes) return bytes;
    }
    throw error;
  });
}

export const MAX_FILE_BYTES = 2 ** 33;
/** For the formats that are held in memory whole. */
export const MAX_WHOLE_BYTES = 2 ** 31;

export function checkFileSize(size: number, limit = MAX_FILE_BYTES): void {
  if (size > limit)
    throw new MeshkindError('TOO_LARGE', `the file is past the limit of ${limit / 2 ** 30} GB; simplify it first`);
}

const QUOTED_LENGTH = 60;

/** Whether decoded bytes are text that a message may show. */
export function isReadable(text: string): boolean {
  return !/[^\P{Cc}\t\r\n]|\ufffd/u.test(text);
}

/** The start of a file's text for a message, or words in its place. */
export function quoted(text: string): string {
  const start = text.slice(0, QUOTED_LENGTH);
  return isReadable(start) ? JSON.stringify(start) : 'binary data';
}

/** Rethrows whatever a library threw on a bad file as a named error. */
export function malformed(format: string): (error: unknown) => never {
  return (error) => {
    if (error instanceof MeshkindError) throw error;
    const detail = error instanceof Error && isReadable(error.message) ? ` (${error.message.slice(0, 200)})` : '';
    throw new MeshkindError('MALFORMED', `this ${format} file is damaged${detail}; download or export it again`);
  };
}

export interface Format {
  name: string;
  extensions: string[];
  /** Extensions that other kinds of file have too. In a folder, such a file counts only if its start `holds` a shape. */
  shared?: { extensions: string[]; holds(head: Uint8Array): boolean };
  /** Whether a file with this start, after any byte-order mark, and this size is surely of the format. */
  recognises(head: Uint8Array, size: number): boolean;
  read(input: ByteReader, source: Source): Promise<Reading>;
}

export function truncated(what: string): MeshkindError {
  return new MeshkindError('TRUNCATED', `the file ends early, ${what}; download or export it again`);
}

/** A source of the same text in UTF-8, given one that starts with UTF-16's byte-order mark. */
export async function fromUtf16(source: Source, encoding: 'utf-16le' | 'utf-16be'): Promise<Source> {
  checkFileSize(source.size, MAX_WHOLE_BYTES);
  const [decoder, encoder] = [new TextDecoder(encoding), new TextEncoder()];
  const chunks: Uint8Array[] = [];
  for await (const chunk of source.chunks()) chunks.push(encoder.encode(decoder.decode(chunk, { stream: true })));
  return { ...source, size: chunks.reduce((total, { length }) => total + length, 0), chunks: () => chunks };
}

export function decodeText(bytes: Uint8Array): string {
  return new TextDecoder().decode(bytes);
}

/** Exporters write spaces and percent signs both escaped and bare, so a stray percent sign stays. */
export function unescaped(uri: string): string {
  return uri.replace(/(%[\da-f]{2})+/gi, (escaped) => new URLSearchParams(`a=${escaped}`).get('a') ?? '');
}

/** A moving window on a source. */
export class ByteReader {
  /** The bytes that have arrived and are not yet consumed. */
  bytes: Uint8Array = new Uint8Array(0);
  /** How many bytes of the source are not yet consumed. */
  remaining: number;
  private readonly chunks: AsyncIterator<Uint8Array> | Iterator<Uint8Array>;

  constructor(source: Pick<Source, 'size' | 'chunks'>) {
    const chunks = source.chunks();
    this.remaining = source.size;
    this.chunks = Symbol.asyncIterator in chunks ? chunks[Symbol.asyncIterator]() : chunks[Symbol.iterator]();
  }

  /** Waits until `bytes` holds at least `length`, and says whether the source was long enough. */
  async fill(length: number): Promise<boolean> {
    while (this.bytes.length < length) {
      const { done, value } = await this.chunks.next();
      if (done) return false;
      if (this.bytes.length === 0) {
        this.bytes = new Uint8Array(value.buffer, value.byteOffset, value.length);
      } else {
        const joined = new Uint8Array(this.bytes.length + value.length);
        joined.set(this.bytes);
        joined.set(value, this.bytes.length);
        this.bytes = joined;
      }
    }
    return true;
  }

  /** All that is left, as one array. */
  async rest(): Promise<Uint8Array> {
    checkFileSize(this.remaining, MAX_WHOLE_BYTES);
    await this.fill(1);
    let whole = this.bytes;
    if (whole.length < this.remaining) {
      whole = new Uint8Array(this.remaining);
      for (let filled = 0; filled < whole.length; filled = whole.length - this.remaining) {
        if (!(await this.fill(1))) throw truncated('before its stated size');
        whole.set(this.bytes.subarray(0, this.remaining), filled);
        this.consume(Math.min(this.bytes.length, this.remaining));
      }
    }
    await this.finish();
    return whole;
  }

  consume(length: number): void {
    this.bytes = this.bytes.subarray(length);
    this.remaining -= length;
  }

  dataView(): DataView {
    return new DataView(this.bytes.buffer, this.bytes.byteOffset, this.bytes.length);
  }

  /** Reads on to the end, where a packed source checks its checksum. */
  async finish(): Promise<void> {
    while (!(await this.chunks.next()).done);
  }

  /** Lets the source close its file. */
  async close(): Promise<void> {
    await this.chunks.return?.();
  }
}
