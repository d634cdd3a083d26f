import { type BigIntStats, existsSync, readdirSync, realpathSync, statSync } from 'node:fs';
import { dirname, resolve, sep } from 'node:path';
import { MeshkindError, skipped } from '../../base/errors.js';
import { INSIDE, isArchiveName, isClutter, nestedArchive } from '../../formats/archive-names.js';
import { hasMeshExtension, hasSharedExtension, holdsPoints } from '../../formats/read.js';
import { fileError } from '../file-error.js';
import { archiveAt, splitArchivePath } from './archives.js';
import type { FileLocation, Found, FoundFiles } from './items.js';
import { fileChunks } from './sources.js';

const HEAD_CHUNK_BYTES = 1 << 15;

export function locationOf(
  file: string,
  root: string,
  { dev, ino, size, mtimeNs, ctimeNs }: BigIntStats,
): FileLocation {
  // Some network drives number no files.
  return { file, root, identity: ino ? `${dev} ${ino}` : resolve(file), stamp: `${size} ${mtimeNs} ${ctimeNs}` };
}

/** `prefix` picks one file or folder of the archive. */
async function inArchive(file: string, prefix: string, root: string, outer: string[]): Promise<Found[]> {
  const place = locationOf(file, root, statSync(file, { bigint: true }));
  const start = prefix.split('/').filter(Boolean);
  const entries = [...(await archiveAt(file))].sort(([a], [b]) => (a < b ? -1 : 1));
  const clouds = new Set<string>();
  for (const [name, entry] of entries)
    if (name.startsWith(start.join('/')) && (await holdsPoints({ name, ...entry }))) clouds.add(name);
  return entries.flatMap(([entry, { size }]): Found[] => {
    const names = entry.split('/');
    const inner = names.slice(start.length);
    if (start.some((name, depth) => names[depth] !== name) || inner.some(isClutter)) return [];
    const [path, folders] = [file + INSIDE + entry, [...outer, ...inner.slice(0, -1)]];
    if (isArchiveName(entry)) return [{ ...skipped(path, nestedArchive()), folders }];
    return inner.length === 0 || hasMeshExtension(entry) || clouds.has(entry)
      ? [{ path, size, place: { ...place, entry }, folders }]
      : [];
  });
}

async function inFile(path: string, stats: BigIntStats, root: string, folders: string[]): Promise<Found[]> {
  if (!stats.isFile()) throw new MeshkindError('UNREADABLE', 'not an ordinary file; save the mesh to a file first');
  return isArchiveName(path)
    ? inArchive(path, '', root, folders)
    : [{ path, size: Number(stats.size), place: locationOf(path, root, stats), folders }];
}

/** A table or an array in a folder counts only if it holds points. */
async function isCloudFile(path: string, stats: BigIntStats): Promise<boolean> {
  const chunks = () => fileChunks(path, () => Buffer.allocUnsafe(HEAD_CHUNK_BYTES));
  return stats.isFile() && holdsPoints({ name: path, size: Number(stats.size), chunks });
}

async function walk(
  path: string,
  root: string,
  folders: string[],
  ancestors: string[],
  findings: FoundFiles,
): Promise<void> {
  const { dev, ino } = statSync(path, { bigint: true });
  const identity = ino ? `${dev} ${ino}` : realpathSync(path);
  if (ancestors.includes(identity)) return;
  findings.folders.push(folders);
  for (const entry of readdirSync(path, { withFileTypes: true }).sort((a, b) => (a.name < b.name ? -1 : 1))) {
    const isWanted = hasMeshExtension(entry.name) || isArchiveName(entry.name);
    if (isClutter(entry.name) || (entry.isFile() && !isWanted && !hasSharedExtension(entry.name))) continue;
    // Not `join`, which would tidy a path that should stay as given.
    const inner = path.endsWith(sep) ? path + entry.name : path + sep + entry.name;
    try {
      const stats = statSync(inner, { bigint: true });
      if (stats.isDirectory()) await walk(inner, root, [...folders, entry.name], [...ancestors, identity], findings);
      else if (isWanted || (await isCloudFile(inner, stats)))
        for (const found of await inFile(inner, stats, root, folders)) findings.meshes.push(found);
    } catch (error) {
      // Node decodes such a name with replacement marks, and the result names no file.
      const cause = entry.name.includes('\ufffd')
        ? new MeshkindError('UNREADABLE', 'its name is not UTF-8; rename it')
        : fileError(error, 'read');
      if (isWanted || entry.isDirectory()) findings.meshes.push({ ...skipped(inner, cause), folders });
    }
  }
}

/** The meshes at or under a path, in an order that is the same on every machine. Links are followed, loops once. */
export async function findMeshes(path: string): Promise<FoundFiles> {
  const { file, entry } = splitArchivePath(path);
  if (entry !== undefined && !existsSync(path))
    return { meshes: await inArchive(file, entry, dirname(file), []), folders: [] };
  const stats = statSync(path, { bigint: true });
  if (!stats.isDirectory()) return { meshes: await inFile(path, stats, dirname(path), []), folders: [] };
  const findings: FoundFiles = { meshes: [], folders: [] };
  await walk(path, path, [], [], findings);
  return findings;
}
