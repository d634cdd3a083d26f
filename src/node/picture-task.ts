// Draws a mesh's thumbnail, in a child process.

import type { Skipped } from '../base/errors.js';
import { drawMesh } from '../mesh/picture.js';
import { type UpAxis, upAxis } from '../mesh/upright.js';
import { type ReadOptions, readItem, type TaskItem } from './mesh-task.js';

export interface Picture {
  path: string;
  png: Uint8Array;
  /** The axis that is drawn upwards. */
  up: UpAxis;
}

export async function pictureItem(item: TaskItem, options: ReadOptions): Promise<(Picture | Skipped)[]> {
  return (await readItem(item, options)).map((result) => {
    if ('error' in result) return result;
    const up = upAxis(result.mesh, result.format);
    return { path: result.path, png: drawMesh(result.mesh, { up }), up };
  });
}
