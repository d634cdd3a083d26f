// What a page may give as a mesh, and its form on the way to the worker.
import { MeshkindError } from '../base/errors.js';
import { type ShapeArrays, shapeArraysIn } from '../mesh/cloud.js';

/** A `File` or `Blob`, a file's bytes, or triangles. `name` stands for the path in results. */
export type MeshInput =
  Blob | ArrayBuffer | Uint8Array | { bytes: Uint8Array; name?: string } | (ShapeArrays & { name?: string });

/** It has a `blob` or `arrays`. A blob crosses to the worker without a copy. */
export interface Item {
  path: string;
  /** Whether it was chosen with its folder, where files that are no meshes are passed over. */
  isInFolder?: boolean;
  blob?: Blob;
  arrays?: ShapeArrays;
}

export function blobOf(data: unknown): Blob | undefined {
  if (data instanceof Blob) return data;
  return data instanceof Uint8Array || data instanceof ArrayBuffer ? new Blob([data as BlobPart]) : undefined;
}

/** `position` names an input that has no name. */
export function itemOf(input: MeshInput, position: number): Item {
  const { webkitRelativePath, name = `mesh ${position}`, bytes = input } = Object(input);
  const [path, blob] = [webkitRelativePath || name, blobOf(input instanceof Blob ? input : bytes)];
  if (blob) return { path, blob, isInFolder: Boolean(webkitRelativePath) };
  const arrays = shapeArraysIn(input);
  if (arrays) return { path, arrays };
  throw new MeshkindError(
    'BAD_OPTION',
    `input ${position} must be a File, a Blob, bytes, {bytes}, {positions, indices} or {points}`,
  );
}

/** What comes with a mesh when its files are chosen together. */
export const COMPANION = /\.(bin|mtl|png|jpe?g|webp|ktx2|tga|bmp|tiff?|dds)$/i;
/** The files in which another may keep its geometry. */
export const REFERRED = /\.(bin|ste?p|p21)$/i;

/** Sets the meshes among several files apart from the buffers, which a glTF file or a STEP assembly may refer to, and drops textures. */
export function sortInputs(inputs: MeshInput | MeshInput[] | FileList): { meshes: Item[]; buffers: Item[] } {
  const isList = Array.isArray(inputs) || inputs instanceof FileList;
  const items = (isList ? Array.from<MeshInput>(inputs) : [inputs]).map(itemOf);
  const isCompanion = ({ path }: Item) => items.length > 1 && COMPANION.test(path);
  return {
    meshes: items.filter((item) => !isCompanion(item)),
    buffers: items.filter(({ path }) => REFERRED.test(path)),
  };
}
