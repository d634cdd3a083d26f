import { copyFileSync, mkdirSync, renameSync, rmSync, writeFileSync } from 'node:fs';
import { dirname, join, relative } from 'node:path';
import { WRITERS } from '../../src/demo/writers.js';
import { index, listLibrary, setLabels } from '../../src/index.js';
import { folderWith } from './files.js';

/** A folder with these files and a library beside it. Every path is relative to the folder. */
export function workspace(files, options = {}) {
  const folder = folderWith(files);
  const library = join(folderWith(), 'library');
  const at = (path) => join(folder, path);
  const target = (path) => {
    mkdirSync(dirname(at(path)), { recursive: true });
    return at(path);
  };
  const entries = async () =>
    Object.fromEntries(
      (await listLibrary(library)).map((entry) => [relative(folder, entry.path) + (entry.missing ? '?' : ''), entry]),
    );
  return {
    folder,
    library,
    at,
    entries,
    index: (...roots) => index((roots.length > 0 ? roots : ['']).map(at), library, { jobs: 1, ...options }),
    label: (labels) =>
      setLabels(
        library,
        Object.entries(labels).map(([path, label]) => ({ path: at(path), label })),
      ),
    /** A missing mesh's path ends with a question mark. */
    labels: async () => Object.fromEntries(Object.entries(await entries()).map(([path, { label }]) => [path, label])),
    save: (path, mesh) => writeFileSync(target(path), WRITERS.stl(mesh)),
    copy: (from, to) => copyFileSync(at(from), target(to)),
    move: (from, to) => renameSync(at(from), target(to)),
    remove: (path) => rmSync(at(path), { recursive: true }),
  };
}
