import { isSkipped, MeshkindError } from '../base/errors.js';
import type { Mesh } from '../mesh/mesh.js';
import { expandInput, type MeshInput } from '../node/inputs.js';
import { collect, processMeshes, type RunOptions } from './run.js';

/**
 * Reads one file's triangles as they are, without cleaning.
 *
 * ```ts
 * const { positions, indices, origin } = await readMesh('hand.ply');
 * ```
 */
export async function readMesh(input: MeshInput, options: RunOptions = {}): Promise<Mesh> {
  const items = expandInput(input, 0);
  if (items.length !== 1) throw new MeshkindError('BAD_OPTION', `${input} holds ${items.length} meshes; name one`);
  const [result] = await collect(processMeshes<{ mesh: Mesh }>(items, { kind: 'read' }, options));
  if (isSkipped(result)) throw new MeshkindError(result.error.code, `${result.path}: ${result.error.message}`);
  return result.mesh;
}
