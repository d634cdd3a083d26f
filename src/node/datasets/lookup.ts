// Finds the mesh that a label file means, however the path was written.
import { basename, dirname, isAbsolute, resolve, win32 } from 'node:path';
import { MeshkindError, type Skipped, skipped } from '../../base/errors.js';
import { listed, printable } from '../../base/text.js';
import type { Found } from '../inputs/items.js';
import { splitPartName } from '../inputs/items.js';
import type { DatasetFolder, LabelRow } from './listing.js';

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

/** A file, or one part of it, that a row names. */
export interface RowMatch {
  mesh: Found;
  path: string;
  part?: number;
}

export class MeshLookup {
  /** By the very text that the page exports or `--csv` prints, which tells apart names that the others fold. */
  private readonly verbatim = new Map<string, Found[]>();
  /** By whole path, and by every ending of it in lower case, with and without the extension. */
  private readonly exact = new Map<string, Found>();
  private readonly loose = new Map<string, Found[]>();
  /** By those endings that hold all of its path in the data set. */
  private readonly complete = new Map<string, Found[]>();
  private readonly roots: string[];

  constructor(folders: DatasetFolder[]) {
    this.roots = folders.map(({ root }) => root);
    for (const { root, meshes } of folders) for (const mesh of meshes) this.add(root, mesh);
  }

  /** For messages. */
  get place(): string {
    return listed(this.roots);
  }

  private add(root: string, mesh: Found): void {
    const inner = mesh.path.slice(root.length).replace(/^!?\//, '');
    note(this.verbatim, inner, mesh);
    if (printable(mesh.path) !== mesh.path)
      for (const name of [inner, mesh.path, resolve(mesh.path)]) note(this.verbatim, printable(name), mesh);
    this.exact.set(normalised(resolve(mesh.path)), mesh);
    const path = normalised(`${basename(resolve(root))}/${inner}`).toLowerCase();
    const forms = [path, path.replace(/\.[^./]+(\.gz)?$/, ''), path.replace(SHAPENET_FILE, '')];
    for (const ending of forms.flatMap(endings)) {
      note(this.loose, ending, mesh);
      if (ending.split('/').length > mesh.folders.length) note(this.complete, ending, mesh);
    }
  }

  knows(name: string, labelFile: string): boolean {
    return [name, splitPartName(name).file].some((path) => this.find(path, labelFile).length > 0);
  }

  match({ names, where }: LabelRow, labelFile: string): RowMatch | Skipped {
    for (const name of names)
      for (const { file, part } of [{ file: name, part: undefined }, splitPartName(name)]) {
        const [mesh, other] = this.find(file, labelFile);
        if (!mesh) continue;
        if (!other) return { mesh, part, path: part === undefined ? mesh.path : `${mesh.path}#${part}` };
        const why = `${where} could mean ${mesh.path} or ${other.path}; write more of the path`;
        return skipped(name, new MeshkindError('BAD_DATASET', why));
      }
    const name = names.find((each) => /^m\d/.test(each)) ?? names[names.length - 1];
    return skipped(name, new MeshkindError('NOT_FOUND', `${where} names no mesh in ${this.place}; check the path`));
  }

  /** Two mean that the name is ambiguous. */
  private find(name: string, labelFile: string): Found[] {
    const verbatim = this.verbatim.get(name);
    if (verbatim?.length === 1) return verbatim;
    const path = normalised(name);
    const from = (bases: string[]) => [
      ...new Set(bases.flatMap((base) => this.exact.get(normalised(resolve(base, path))) ?? [])),
    ];
    for (const bases of [this.roots, [dirname(labelFile)], ['.']]) {
      const meshes = from(bases);
      if (meshes.length === 1) return meshes;
    }
    const whole = this.loose.get(path.toLowerCase());
    if (whole || !(isAbsolute(path) || win32.isAbsolute(path) || path.startsWith('../'))) return whole ?? [];
    // A path from another machine must end with all of a mesh's path in the data set, or it could be a namesake.
    const matches = endings(path.toLowerCase()).map((ending) => this.complete.get(ending));
    return matches.find(Boolean) ?? [];
  }
}
