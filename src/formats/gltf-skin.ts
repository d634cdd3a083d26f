// glTF 2.0, section 3.7.3: a skinned mesh is placed by its joints alone, and its own node's transform is ignored.
// Exporters rely on that, and keep the file's unit or its quantisation in the inverse bind matrices.
import type { Accessor, Primitive, Skin } from '@gltf-transform/core';
import { compose, IDENTITY, type Placement } from '../mesh/scene.js';
import { SkinnedVertices } from '../mesh/skin.js';

const INFLUENCES = 4;

/** Takes each joint's vertices from the mesh's space to the scene's. */
export function jointPlacements(skin: Skin): Placement[] {
  const binds = skin.getInverseBindMatrices();
  return skin
    .listJoints()
    .map((joint, index) => compose(joint.getWorldMatrix(), binds?.getElement(index, [] as number[]) ?? IDENTITY));
}

/** The positions in the pose that the file was saved in, or nothing if the primitive has no weights. */
export function posed(primitive: Primitive, rest: ArrayLike<number>, joints: Placement[]): Float64Array | undefined {
  const sets: [Accessor, Accessor][] = [];
  for (;;) {
    const [numbers, weights] = ['JOINTS', 'WEIGHTS'].map((name) => primitive.getAttribute(`${name}_${sets.length}`));
    if (!numbers || !weights) break;
    sets.push([numbers, weights]);
  }
  if (sets.length === 0) return undefined;
  const skinned = new SkinnedVertices(rest);
  // Dividing by a vertex's total also decodes weights that are stored as whole numbers.
  for (const [numbers, weights] of sets.map((set) => set.map((accessor) => accessor.getArray() ?? []))) {
    for (let at = 0; at < (INFLUENCES * rest.length) / 3; at++)
      skinned.add(Math.floor(at / INFLUENCES), joints[numbers[at]], weights[at]);
  }
  // Viewers hang a vertex with no weight on the first joint.
  return skinned.finish(joints[0]);
}
