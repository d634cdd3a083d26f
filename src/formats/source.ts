import { MeshkindError } from '../base/errors.js';
import type { Mesh } from '../mesh/mesh.js';

/** A file's bytes in pieces, since a whole file may be longer than any string or array. */
export interface Source {
  /** The file's name. Its extension is a hint; the content decides the format. */
  name: string;
  size: number;
  chunks: AsyncIterable<Uint8Array> | Iterable<Uint8Array>;
}

export interface Format {
  name: string;
  extension: string;
  /** Whether a file with this start, after any byte-order mark, and this size is surely of the format. */
  recognises(head: Uint8Array, size: number): boolean;
  read(input: ByteReader): Promise<Mesh>;
}

export function truncated(what: string): MeshkindError {
  return new MeshkindError('TRUNCATED', `the file ends early, ${what}; download or export it again`);
}

export function decodeText(bytes: Uint8Array): string {
  return new TextDecoder().decode(bytes);
}

/** A moving window on a source. */
export class ByteReader {
  /** The bytes that have arrived and are not yet consumed. */
  bytes: Uint8Array = new Uint8Array(0);
  /** How many bytes of the source are not yet consumed. */
  remaining: number;
  private readonly chunks: AsyncIterator<Uint8Array> | Iterator<Uint8Array>;

  constructor({ chunks, size }: Source) {
    this.remaining = size;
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

  consume(length: number): void {
    this.bytes = this.bytes.subarray(length);
    this.remaining -= length;
  }

  dataView(): DataView {
    return new DataView(this.bytes.buffer, this.bytes.byteOffset, this.bytes.length);
  }

  /** Lets the source close its file. */
  async close(): Promise<void> {
    await this.chunks.return?.();
  }
}
