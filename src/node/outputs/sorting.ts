// Lays meshes out in folders by label. Nothing that exists is ever replaced.
import { existsSync, linkSync, lstatSync, mkdirSync, realpathSync, statSync, symlinkSync } from 'node:fs';
import { constants, copyFile, link, rm, writeFile } from 'node:fs/promises';
import { basename, dirname, join, posix, resolve } from 'node:path';
import { isSkipped, MeshkindError, type Skipped, skipped } from '../../base/errors.js';
import type { Source } from '../../formats/source.js';
import { fileError } from '../file-error.js';
import { companionsOf } from '../inputs/companions.js';
import { expandInput } from '../inputs/expand.js';
import type { FileLocation, MeshItem } from '../inputs/items.js';
import { fileChunks, hashOf, openSource } from '../inputs/sources.js';
import { type Disk, NumberedNames, type PathOf } from './numbered-names.js';
import { partialBeside } from './output-file.js';

export interface SortOptions {
  /** Copy the files instead of linking to them. */
  copy?: boolean;
  /** Say what would be done, and change nothing. */
  dryRun?: boolean;
  onWarning?: (message: string) => void;
}

export interface SortTarget {
  /** Where the mesh is, or would be. */
  target: string;
  /** False if it was there already. */
  added: boolean;
}

const UNKNOWN_FOLDER = '_unknown';
const MAX_NAME_BYTES = 120;
const WINDOWS_DEVICE = /^(con|prn|aux|nul|com\d|lpt\d)(\.|$)/i;
/** How systems say that they allow no such link here. Windows gives EISDIR on FAT drives. */
const NO_SUCH_LINKS = ['EPERM', 'EACCES', 'ENOTSUP', 'ENOSYS', 'EXDEV', 'EISDIR', 'EINVAL', 'EMLINK', 'EIO', 'UNKNOWN'];
const HARD_LINKED = 'Symbolic links cannot be made here, so the files get hard links, which take no more space.';
const COPIED = 'Links cannot be made here, so the files are copied.';

/** A name that is one visible folder or file on every system. */
function safeName(text: string): string {
  const letters = [...text.replace(/[\p{Cc}\p{Bidi_Control}<>:"/\\|?*]/gu, '_').replace(/^[.\s]|[.\s]$/g, '_')];
  while (Buffer.byteLength(letters.join('')) > MAX_NAME_BYTES) letters.splice(letters.length >> 1, 1);
  return (WINDOWS_DEVICE.test(text) ? '_' : '') + letters.join('');
}

/** A folder name for each class, and for unknown shapes under `null`. No two differ only in case. */
export function folderNames(classes: string[]): Map<string | null, string> {
  const names = new Map<string | null, string>([[null, UNKNOWN_FOLDER]]);
  const taken = new Set([UNKNOWN_FOLDER]);
  for (const label of classes) {
    let name = safeName(label);
    for (let number = 2; taken.has(name.toLowerCase()); number++) name = `${safeName(label)} (${number})`;
    taken.add(name.toLowerCase());
    names.set(label, name);
  }
  return names;
}

async function holdsSame(path: string, source: Source): Promise<boolean> {
  if (!statSync(path, { throwIfNoEntry: false })?.isFile() || statSync(path).size !== source.size) return false;
  return (await hashOf(fileChunks(path))) === (await hashOf(source.chunks()));
}

/** The file appears whole or not at all, and only if the name is free. */
async function createFile(path: string, source: Source): Promise<void> {
  const partial = partialBeside(path);
  try {
    await writeFile(partial, source.chunks(), { flag: 'wx' });
    // A hard link fails on an existing name, where a rename would replace it. Not every file system has them.
    await link(partial, path).catch((error) =>
      error.code === 'EEXIST' ? Promise.reject(error) : copyFile(partial, path, constants.COPYFILE_EXCL),
    );
  } finally {
    await rm(partial, { force: true });
  }
}

interface BundleFile {
  /** Its path from a folder that holds all of a mesh's files. */
  name: string;
  source: Source;
  /** The file to link to. */
  origin?: string;
}

/** A mesh's own file, and then its companions. */
async function bundleOf(item: MeshItem, { file, entry }: FileLocation): Promise<BundleFile[]> {
  const source = await openSource(item);
  const companions = [...(await companionsOf(source))];
  const climb = Math.max(0, ...companions.map(([name]) => name.split('/').filter((step) => step === '..').length));
  const inner = Array(climb).fill('mesh').join('/');
  const origin = (name: string) => (entry === undefined ? resolve(dirname(file), name) : undefined);
  return [
    {
      name: posix.join(inner, entry === undefined ? basename(file) : safeName(posix.basename(entry))),
      source,
      origin: origin(basename(file)),
    },
    ...companions.map(([name, bytes]) => ({
      name: posix.join(inner, name),
      source: { name, size: bytes.length, chunks: () => [bytes] },
      origin: origin(name),
    })),
  ];
}

export class Sorter implements Disk {
  /** What a dry run has put where, so that it names targets as a real run would. */
  private readonly planned = new Map<string, string>();
  /** For each name that was found taken. */
  private readonly namesakes = new Map<string, NumberedNames>();

  private readonly notes = new Set<string>();

  constructor(private readonly options: SortOptions) {}

  /** A mesh that cannot be read or placed is skipped. */
  async sort<Mesh extends { path: string }>(
    mesh: Mesh,
    item: MeshItem,
    folder: string,
  ): Promise<(Mesh & SortTarget) | Skipped> {
    return this.place(item, folder).then(
      (placed) => ({ ...mesh, ...placed }),
      (error) => (error instanceof MeshkindError ? skipped(mesh.path, error) : Promise.reject(error)),
    );
  }

  /** A mesh with companions gets a folder of its own, since two meshes' textures often share a name. */
  private async place(item: MeshItem, folder: string): Promise<SortTarget> {
    const files = await bundleOf(item, item.place as FileLocation);
    const [, stem, extension] = /^(.+?)((?:\.[^.]*)?(?:\.gz)?)$/is.exec(posix.basename(files[0].name)) as string[];
    const isAlone = files.length === 1;
    const pathOf = (number: number, inner: string) => {
      const name = number === 1 ? stem : `${stem} (${number})`;
      return isAlone ? join(folder, name + extension) : join(folder, name, inner);
    };
    try {
      let placed = await this.placeAt(files, 1, pathOf);
      const numbers = this.numbersFor(files, pathOf);
      while (!placed) placed = await this.placeAt(files, (await numbers.next()).value, pathOf);
      return placed;
    } catch (error) {
      throw fileError(error, 'write', `into ${folder}`);
    }
  }

  /** Does nothing if one of the paths holds something else. */
  private async placeAt(files: BundleFile[], number: number, pathOf: PathOf): Promise<SortTarget | undefined> {
    const targets = files.map(({ name }) => pathOf(number, name));
    const isFree = targets.map((target) => !this.isTaken(target));
    for (const [k, { source, origin }] of files.entries())
      if (!isFree[k] && !(await this.holds(targets[k], source, origin))) return undefined;
    for (const [k, { source, origin }] of files.entries()) if (isFree[k]) await this.create(targets[k], source, origin);
    return { target: targets[0], added: isFree.includes(true) };
  }

  isTaken(path: string): boolean {
    return this.planned.has(path) || lstatSync(path, { throwIfNoEntry: false }) !== undefined;
  }

  async contentAt(path: string): Promise<string> {
    const onDisk = async () => (statSync(path).isFile() ? hashOf(fileChunks(path)) : '');
    return this.planned.get(path) ?? onDisk().catch(() => '');
  }

  private async *numbersFor(files: BundleFile[], pathOf: PathOf): AsyncGenerator<number> {
    const plain = pathOf(1, files[0].name);
    const names = this.namesakes.get(plain) ?? new NumberedNames(pathOf, this);
    this.namesakes.set(plain, names);
    const contents = [];
    for (const { name, source } of files) contents.push({ name, content: await hashOf(source.chunks()) });
    yield* names.numbersFor(contents);
  }

  private async holds(target: string, source: Source, origin?: string): Promise<boolean> {
    if (this.planned.has(target)) return this.planned.get(target) === (await hashOf(source.chunks()));
    return (
      (origin !== undefined && existsSync(target) && realpathSync(target) === realpathSync(origin)) ||
      holdsSame(target, source)
    );
  }

  private async create(target: string, source: Source, origin?: string): Promise<void> {
    if (this.options.dryRun) {
      this.planned.set(target, await hashOf(source.chunks()));
      return;
    }
    mkdirSync(dirname(target), { recursive: true });
    if (!origin || this.options.copy || !this.link(origin, target)) await createFile(target, source);
  }

  /** Windows lets few users make symbolic links, and some drives hold no links of either kind. */
  private link(origin: string, target: string): boolean {
    const fallBack = (error: unknown, note: string) => {
      if (!NO_SUCH_LINKS.includes((error as NodeJS.ErrnoException).code ?? '')) throw error;
      return note;
    };
    let note: string;
    try {
      symlinkSync(origin, target);
      return true;
    } catch (error) {
      note = fallBack(error, HARD_LINKED);
    }
    try {
      linkSync(realpathSync(origin), target);
    } catch (error) {
      note = fallBack(error, COPIED);
    }
    if (!this.notes.has(note)) this.options.onWarning?.(note);
    this.notes.add(note);
    return note === HARD_LINKED;
  }
}

/** Lays out meshes that are known by path, as a library's are, in a folder for each label. */
export async function* sortByLabel<Mesh extends { path: string; label: string }>(
  meshes: Mesh[],
  folder: string,
  options: SortOptions,
): AsyncGenerator<(Mesh & SortTarget) | Skipped> {
  const names = folderNames([...new Set(meshes.map(({ label }) => label))]);
  const sorter = new Sorter(options);
  for (const mesh of meshes) {
    const [item] = await expandInput(mesh.path, 0);
    yield isSkipped(item) ? item : await sorter.sort(mesh, item, join(folder, names.get(mesh.label) as string));
  }
}
