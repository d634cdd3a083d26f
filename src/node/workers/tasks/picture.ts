// Draws a mesh's thumbnail.

import type { Skipped } from '../../../base/errors.js';
import type { ReadOptions } from '../../../formats/meshes.js';
import { drawMesh } from '../../../mesh/picture.js';
import { type UpAxis, upAxis } from '../../../mesh/upright.js';
import { drawable } from '../../../points/splats.js';
import type { MeshItem } from '../../inputs/items.js';
import { readItem } from './read.js';

export interface Picture {
  path: string;
  png: Uint8Array;
  /** The axis that is drawn upwards. */
  up: UpAxis;
}

export async function pictureItem(item: MeshItem, options: ReadOptions): Promise<(Picture | Skipped)[]> {
  return (await readItem(item, options)).map((result) => {
    if ('error' in result) return result;
    const mesh = drawable(result.mesh);
    const up = upAxis(mesh, result.format);
    return { path: result.path, png: drawMesh(mesh, { up }), up };
  });
}
