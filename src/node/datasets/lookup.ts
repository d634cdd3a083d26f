// Finds the mesh that a label file means, however the path was written.
import { basename, dirname, isAbsolute, resolve, win32 } from 'node:path';
import type { Found } from '../inputs/find-meshes.js';

/** ShapeNet gives every model the same file name, in a folder named by its id. */
const SHAPENET_FILE = /\/(model|models\/model_normalized)\.obj$/;

function normalised(path: string): string {
  return path
    .normalize()
    .replaceAll('\\', '/')
    .replace(/\/+/g, '/')
    .replace(/^(\.\/)+/, '');
}

function endings(path: string): string[] {
  const names = path.split('/');
  return names.map((_, start) => names.slice(start).join('/'));
}

/** Two are enough to show that a name is ambiguous, and thousands may share it. */
function note(names: Map<string, Found[]>, name: string, mesh: Found): void {
  const [first = mesh, second = mesh] = names.get(name) ?? [];
  names.set(name, first === second ? [first] : [first, second]);
}

export class MeshLookup {
  /** By whole path, and by every ending of it in lower case, with and without the extension. */
  private readonly exact = new Map<string, Found>();
  private readonly loose = new Map<string, Found[]>();
  /** By those endings that hold all of its path in the data set. */
  private readonly complete = new Map<string, Found[]>();

  constructor(
    private readonly root: string,
    meshes: Found[],
  ) {
    for (const mesh of meshes) {
      this.exact.set(normalised(resolve(mesh.path)), mesh);
      const path = normalised(
        `${basename(resolve(root))}/${mesh.path.slice(root.length).replace(/^!/, '')}`,
      ).toLowerCase();
      const forms = [path, path.replace(/\.[^./]+(\.gz)?$/, ''), path.replace(SHAPENET_FILE, '')];
      for (const ending of forms.flatMap(endings)) {
        note(this.loose, ending, mesh);
        if (ending.split('/').length > mesh.folders.length) note(this.complete, ending, mesh);
      }
    }
  }

  /** Two mean that the name is ambiguous. */
  find(listed: string, labelFile: string): Found[] {
    const path = normalised(listed);
    for (const base of [this.root, dirname(labelFile), '.']) {
      const mesh = this.exact.get(normalised(resolve(base, path)));
      if (mesh) return [mesh];
    }
    const whole = this.loose.get(path.toLowerCase());
    if (whole || !(isAbsolute(path) || win32.isAbsolute(path) || path.startsWith('../'))) return whole ?? [];
    // A path from another machine must end with all of a mesh's path in the data set, or it could be a namesake.
    const matches = endings(path.toLowerCase()).map((ending) => this.complete.get(ending));
    return matches.find(Boolean) ?? [];
  }
}
