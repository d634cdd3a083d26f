// Keeps descriptors on disk once there are many, so that no command needs them all in memory.
import { randomUUID } from 'node:crypto';
import { closeSync, openSync, readSync, unlinkSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { spans } from '../../base/arrays.js';
import type { StoredDescription, Values, ValuesOnDisk } from '../../descriptors/descriptors.js';
import { fileError } from '../file-error.js';

/** About 9,000 fingerprints. */
const MEMORY_BYTES = 1 << 26;

const closer = new FinalizationRegistry(closeSync);

export class Spool {
  private file: number | undefined;
  private heldBytes = 0;
  private fileBytes = 0;

  constructor(private readonly memoryBytes = MEMORY_BYTES) {}

  /** Gives the first few back as they are, and a way to read each of the others. */
  keep(values: Values): Values | ValuesOnDisk {
    this.heldBytes += values.byteLength;
    if (this.heldBytes <= this.memoryBytes) return values;
    const onDisk = this.reader(values.constructor as Int8ArrayConstructor, values.length, this.fileBytes);
    try {
      this.file ??= this.open();
      writeFileSync(this.file, values);
    } catch (error) {
      throw fileError(error, 'write', `descriptors in the temporary folder ${tmpdir()}`);
    }
    this.fileBytes += values.byteLength;
    return onDisk;
  }

  private reader(type: Int8ArrayConstructor, total: number, position: number): ValuesOnDisk {
    return {
      length: total,
      read: (start = 0, end = total) => {
        const values = new type(end - start);
        readSync(this.file as number, values, 0, values.byteLength, position + start * type.BYTES_PER_ELEMENT);
        return values;
      },
    };
  }

  /** The file has no name, so it is gone however the process ends. */
  private open(): number {
    const path = join(tmpdir(), `meshkind-${randomUUID()}`);
    const file = openSync(path, 'wx+', 0o600);
    unlinkSync(path);
    closer.register(this, file);
    return file;
  }
}

function slice(values: Values | ValuesOnDisk, [start, end]: number[]): Values | ValuesOnDisk {
  if (ArrayBuffer.isView(values)) return values.subarray(start, end);
  return { length: end - start, read: (from = 0, to = end - start) => values.read(start + from, start + to) };
}

/** Cuts each mesh's values into rows of one length, without reading them. */
export function rowsOf<Mesh extends StoredDescription>(meshes: Mesh[], length: number): Mesh[] {
  return meshes.flatMap((mesh) =>
    spans(mesh.values.length, length).map((span) => ({ ...mesh, values: slice(mesh.values, span) })),
  );
}
