import { readdirSync, type Stats, statSync } from 'node:fs';
import { sep } from 'node:path';
import { MeshkindError, type Skipped } from '../base/errors.js';
import { hasMeshExtension } from '../formats/read.js';
import type { MeshArrays } from '../mesh/mesh.js';
import { fileError } from './files.js';

/** A path to a file or a folder, a file's bytes, or triangles. `name` stands for the path in results. */
export type MeshInput = string | Uint8Array | { bytes: Uint8Array; name?: string } | (MeshArrays & { name?: string });

/** One mesh to work on. With neither `bytes` nor `arrays`, it is the file at `path`. */
export interface MeshItem {
  path: string;
  /** In bytes. */
  size: number;
  bytes?: Uint8Array;
  arrays?: MeshArrays;
}

/** What a folder holds, with the names of the folders between it and the file. */
export type Found = (MeshItem | Skipped) & { folders: string[] };

export function skipped(path: string, { code, message }: MeshkindError): Skipped {
  return { path, error: { code, message } };
}

function isClutter(name: string): boolean {
  return name.startsWith('.') || name === '__MACOSX';
}

function fileItem(path: string, stats: Stats): MeshItem | Skipped {
  if (stats.isFile()) return { path, size: stats.size };
  return skipped(path, new MeshkindError('UNREADABLE', 'not an ordinary file; save the mesh to a file first'));
}

function* walk(path: string, folders: string[], ancestors: string[]): Generator<Found> {
  const { dev, ino } = statSync(path, { bigint: true });
  const identity = `${dev} ${ino}`;
  if (ancestors.includes(identity)) return;
  for (const entry of readdirSync(path, { withFileTypes: true }).sort((a, b) => (a.name < b.name ? -1 : 1))) {
    const isMesh = hasMeshExtension(entry.name);
    if (isClutter(entry.name) || (entry.isFile() && !isMesh)) continue;
    // Not `join`, which would tidy a path that should stay as given.
    const inner = path.endsWith(sep) ? path + entry.name : path + sep + entry.name;
    try {
      const stats = statSync(inner);
      if (stats.isDirectory()) yield* walk(inner, [...folders, entry.name], [...ancestors, identity]);
      else if (isMesh) yield { ...fileItem(inner, stats), folders };
    } catch (error) {
      if (isMesh || entry.isDirectory()) yield { ...skipped(inner, fileError(error, 'read')), folders };
    }
  }
}

/** The meshes under a folder, in an order that is the same on every machine. Links are followed, loops once. */
export function findMeshes(folder: string): Found[] {
  return [...walk(folder, [], [])];
}

function expandPath(path: string): (MeshItem | Skipped)[] {
  try {
    const stats = statSync(path);
    if (!stats.isDirectory()) return [fileItem(path, stats)];
    const found = findMeshes(path).map(({ folders: _, ...item }) => item);
    if (found.length === 0) throw new MeshkindError('NOT_FOUND', 'this folder holds no mesh files; check the path');
    return found;
  } catch (error) {
    return [skipped(path, fileError(error, 'read'))];
  }
}

/** The meshes that one input stands for. `position` names one that has no name. */
export function expandInput(input: MeshInput, position: number): (MeshItem | Skipped)[] {
  if (typeof input === 'string') return expandPath(input);
  const given = input instanceof Uint8Array ? { bytes: input, name: undefined } : input;
  const path = given?.name ?? `mesh ${position}`;
  if (given && 'bytes' in given && given.bytes instanceof Uint8Array)
    return [{ path, size: given.bytes.length, bytes: given.bytes }];
  if (given && 'positions' in given && given.positions?.length >= 0) {
    const { positions, indices } = given;
    return [{ path, size: 4 * (positions.length + (indices?.length ?? 0)), arrays: { positions, indices } }];
  }
  throw new MeshkindError(
    'BAD_OPTION',
    `input ${position} must be a path, a Uint8Array, {bytes} or {positions, indices}`,
  );
}

export function expandInputs(inputs: MeshInput | MeshInput[]): (MeshItem | Skipped)[] {
  return (Array.isArray(inputs) ? inputs : [inputs]).flatMap(expandInput);
}
