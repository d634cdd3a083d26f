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
  /** What the file calls its faces, in order. */
  names?: NamedRun[];
}

export const MAX_FILE_BYTES = 2 ** 33;
/** For the formats that are held in memory whole. */
export const MAX_WHOLE_BYTES = 2 ** 31;

export function checkFileSize(size: number, limit = MAX_FILE_BYTES): void {
  if (size > limit)
    throw new MeshkindError('TOO_LARGE', `the file is past the limit of ${limit / 2 ** 30} GB; simplify it first`);
}

/** Rethrows whatever a library threw on a bad file as a named error. */
export function malformed(format: string): (error: unknown) => never {
  return (error) => {
    if (error instanceof MeshkindError) throw error;
    const detail = error instanceof Error ? ` (${error.message.slice(0, 200)})` : '';
    throw new MeshkindError(
      'MALFORMED',
      `this ${format} file is damaged or cut short${detail}; download or export it again`,
    );
  };
}

export interface Format {
  name: string;
  extensions: string[];
  /** Whether a file with this start, after any byte-order mark, and this size is surely of the format. */
  recognises(head: Uint8Array, size: number): boolean;
  read(input: ByteReader, source: Source): Promise<Reading>;
}

export function truncated(what: string): MeshkindError {
  return new MeshkindError('TRUNCATED', `the file ends early, ${what}; download or export it again`);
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
