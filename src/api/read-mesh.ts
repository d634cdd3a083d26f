import { collect } from '../base/async.js';
import { isSkipped, MeshkindError, throwSkipped } from '../base/errors.js';
import type { Cloud } from '../mesh/cloud.js';
import type { MeshInput } from '../node/inputs/items.js';
import type { RunOptions } from '../node/run/options.js';
import { processMeshes } from '../node/run/process-files.js';

/**
 * Reads one file's triangles as they are, without cleaning. A point cloud has no `indices`, and may have `normals`.
 *
 * ```ts
 * const { positions, indices, origin } = await readMesh('hand.ply');
 * ```
 */
export async function readMesh(input: MeshInput, options: RunOptions = {}): Promise<Cloud> {
  const [result, ...others] = await collect(processMeshes([input], { kind: 'read' }, options));
  if (others.length > 0) throw new MeshkindError('BAD_OPTION', `the input holds ${others.length + 1} meshes; name one`);
  if (isSkipped(result)) throwSkipped(result);
  return result.mesh;
}
