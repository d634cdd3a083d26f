// Keeps descriptors on disk once there are many, so that no command needs them all in memory.
import { randomUUID } from 'node:crypto';
import { closeSync, openSync, readSync, unlinkSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { spans } from '../base/arrays.js';
import type { Description, Values } from '../descriptors/descriptors.js';
import { fileError } from './files.js';

/** About 9,000 fingerprints. */
const MEMORY_BYTES = 1 << 26;

const closer = new FinalizationRegistry(closeSync);

export class Spool {
  private file: number | undefined;
  private heldBytes = 0;
  private fileBytes = 0;

  constructor(private readonly memoryBytes = MEMORY_BYTES) {}

  /** Past the first few, `values` becomes a getter that reads from disk, so copying the mesh's fields undoes this. */
  keep<Mesh extends Description>({ values, ...rest }: Mesh): Mesh {
    this.heldBytes += values.byteLength;
    if (this.heldBytes <= this.memoryBytes) return { ...rest, values } as Mesh;
    const get = this.reader(values.constructor as Int8ArrayConstructor, values.length, this.fileBytes);
    try {
      this.file ??= this.open();
      writeFileSync(this.file, values);
    } catch (error) {
      throw fileError(error, 'write', `descriptors in the temporary folder ${tmpdir()}`);
    }
    this.fileBytes += values.byteLength;
    return Object.defineProperty(rest, 'values', { get, enumerable: true }) as Mesh;
  }

  private reader(type: new (length: number) => Values, length: number, position: number): () => Values {
    return () => {
      const values = new type(length);
      readSync(this.file as number, values, 0, values.byteLength, position);
      return values;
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

/** Cuts each mesh's values into rows of one length. Rows that are used in order cost one read of their mesh. */
export function rowsOf<Mesh extends Description>(meshes: Mesh[], length: number) {
  let latest: { mesh: Mesh; values: Values } | undefined;
  const valuesOf = (mesh: Mesh) => {
    if (latest?.mesh !== mesh) latest = { mesh, values: mesh.values };
    return latest.values;
  };
  return meshes.flatMap((mesh) => {
    const { values, ...rest } = mesh;
    return spans(values.length, length).map((span) => ({
      ...rest,
      get values() {
        return valuesOf(mesh).subarray(...span);
      },
    }));
  });
}
