// A library knows a file by its folder's real path, so that a link to the folder leads to the same labels.
import { lstatSync, realpathSync, statSync } from 'node:fs';
import { basename, dirname, join, resolve } from 'node:path';
import { INSIDE } from '../../inputs/archives.js';
import { splitPartName } from '../../inputs/items.js';

/** An archive is a folder on the way to its files, with this after its name. */
const ARCHIVE_MARK = INSIDE.slice(0, -1);

/** It remembers each folder that it has looked up, so keep one for no longer than a call. */
export class RealPaths {
  /** Where the links lead that were met on the way to a file. */
  private readonly linkedFolders = new Set<string>();
  private readonly folders = new Map<string, string>();

  /** Folders that do not exist, and those in an archive, stay as they are. */
  ofFolder(folder: string): string {
    let real = this.folders.get(folder);
    if (real === undefined) {
      const parent = dirname(folder);
      real = parent === folder ? resolve(folder) : join(this.ofFolder(parent), basename(folder));
      try {
        if (lstatSync(real).isSymbolicLink()) {
          real = realpathSync(real);
          this.linkedFolders.add(real);
        }
      } catch {}
      this.folders.set(folder, real);
    }
    return real;
  }

  /** A link to a file keeps its own name: it is a mesh of the folder that it is in. */
  ofFile(path: string): string {
    return join(this.ofFolder(dirname(path)), basename(path));
  }

  /** The real folders that a reading of `roots` has covered, with those that links in them lead to, and its files. */
  locate<Item extends { path: string }>(roots: string[], items: Item[]) {
    const realRoots = roots.map((root) => this.of(root));
    this.linkedFolders.clear();
    const files = new Map(items.map((item) => [this.ofFile(item.path), item]));
    return { roots: new Set([...realRoots, ...this.linkedFolders]), files };
  }

  /** Tells whether a library's path is one of these meshes, or lies in one of these files or folders. None means all. */
  scopeOf(named: string[]): (path: string) => boolean {
    const roots = new Set(named.map((path) => this.of(path)));
    return (path) => roots.size === 0 || isUnder(path, roots);
  }

  /** For a path that the user named, which may be either. */
  of(path: string): string {
    try {
      if (statSync(path).isDirectory()) return this.ofFolder(path);
    } catch {}
    return this.ofFile(path);
  }
}

/** A mesh's path, its file's, and those of the folders and archives on the way to it. */
export function* pathsTo(mesh: string): Generator<string> {
  yield splitPartName(mesh).file;
  for (let path = mesh; ; path = dirname(path)) {
    yield path;
    if (path.endsWith(ARCHIVE_MARK)) yield path.slice(0, -ARCHIVE_MARK.length);
    if (dirname(path) === path) return;
  }
}

/** Whether any of those is one of the roots. */
export function isUnder(path: string, roots: Set<string>): boolean {
  for (const outer of pathsTo(path)) if (roots.has(outer)) return true;
  return false;
}
