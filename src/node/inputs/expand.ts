// Turns what the user named into the files to work on.
import { existsSync, realpathSync } from 'node:fs';
import { resolve } from 'node:path';
import { sum } from '../../base/arrays.js';
import { isSkipped, MeshkindError, type Skipped, skipped } from '../../base/errors.js';
import { checkFileSize, MAX_WHOLE_BYTES } from '../../formats/source.js';
import { shapeArraysIn } from '../../mesh/cloud.js';
import { fileError } from '../file-error.js';
import { findMeshes } from './find-meshes.js';
import { type MeshInput, type MeshItem, splitPartName } from './items.js';

async function expandPath(path: string): Promise<(MeshItem | Skipped)[]> {
  try {
    const { file, part } = existsSync(path) ? { file: path, part: undefined } : splitPartName(path);
    const found = (await findMeshes(file)).meshes.map(({ folders: _, ...item }) => item);
    if (found.length === 0) throw new MeshkindError('NOT_FOUND', 'it holds no mesh files; check the path');
    return part === undefined ? found : found.map((item) => ({ ...item, path: `${item.path}#${part}`, part }));
  } catch (error) {
    return [skipped(path, fileError(error, 'read'))];
  }
}

async function readBlob(blob: Blob, path: string): Promise<MeshItem | Skipped> {
  try {
    checkFileSize(blob.size, MAX_WHOLE_BYTES);
    return { path, size: blob.size, bytes: new Uint8Array(await blob.arrayBuffer()) };
  } catch (error) {
    return skipped(path, fileError(error, 'read'));
  }
}

/** The files that one input stands for. `position` names one that has no name. */
export async function expandInput(input: MeshInput, position: number): Promise<(MeshItem | Skipped)[]> {
  if (typeof input === 'string') return expandPath(input);
  if (input instanceof Blob) return [await readBlob(input, (input as File).name || `mesh ${position}`)];
  const given = input instanceof Uint8Array ? { bytes: input, name: undefined } : Object(input);
  const { name: path = `mesh ${position}`, bytes } = given;
  if (bytes instanceof Uint8Array) return [{ path, size: bytes.length, bytes }];
  const arrays = shapeArraysIn(given);
  if (arrays) return [{ path, size: 4 * sum(Object.values(arrays).map((array) => array?.length ?? 0)), arrays }];
  throw new MeshkindError(
    'BAD_OPTION',
    `input ${position} must be a path, a Blob, a Uint8Array, {bytes}, {positions, indices} or {points}`,
  );
}

export async function expandInputs(inputs: MeshInput | MeshInput[]): Promise<(MeshItem | Skipped)[]> {
  const items = [];
  for (const [position, input] of (Array.isArray(inputs) ? inputs : [inputs]).entries())
    items.push(await expandInput(input, position));
  return items.flat();
}

/** Two paths to one file count as one. A path with no link in it is preferred, and then the first. */
export function distinctFiles(items: (MeshItem | Skipped)[]): (MeshItem | Skipped)[] {
  const isDirect = ({ place }: MeshItem) => place !== undefined && realpathSync(place.file) === resolve(place.file);
  const keyOf = (item: MeshItem | Skipped) =>
    isSkipped(item) || !item.place ? item : `${item.place.identity} ${item.part} ${item.place.entry}`;
  const chosen = new Map<unknown, MeshItem | Skipped>();
  for (const item of items) {
    const earlier = chosen.get(keyOf(item)) as MeshItem | undefined;
    if (!earlier || (!isDirect(earlier) && isDirect(item as MeshItem))) chosen.set(keyOf(item), item);
  }
  return items.filter((item) => chosen.get(keyOf(item)) === item);
}
