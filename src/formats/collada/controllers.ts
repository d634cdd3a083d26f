// Morphs and skins, as they were saved.
import { composeAll, transpose } from '../../mesh/placements.js';
import { checkNesting, IDENTITY, type Placement } from '../../mesh/scene.js';
import { SkinnedVertices } from '../../mesh/skin.js';
import { type ColladaDocument, elementAt, indexReader, numbersInside, type XmlElement } from './document.js';
import { positionsOf } from './geometry.js';

/** Where the joint of a name stands, if there is one. */
export type JointFinder = (name: string) => Placement | undefined;

/** Where a controller is used: the placement of its node and of the scene's root, and its skeleton. */
export interface Setting {
  node: Placement;
  root: Placement;
  findJoint: JointFinder;
}

function namesIn(source: XmlElement): string[] {
  return source.children.find(({ tag }) => tag.endsWith('_array'))?.text.match(/\S+/g) ?? [];
}

function deformerOf(controller: XmlElement): XmlElement | undefined {
  return elementAt(controller, 'skin') ?? elementAt(controller, 'morph');
}

/** A geometry, and then each controller that acts on it in turn, up to `last`. */
export function chainTo(document: ColladaDocument, last: XmlElement): XmlElement[] {
  const chain = [last];
  while (chain[0].tag === 'controller') {
    checkNesting(chain.length);
    const { source } = deformerOf(chain[0])?.attributes ?? {};
    chain.unshift(document.find(source, ['geometry']) ?? document.resolve(source, ['geometry', 'controller']));
  }
  return chain;
}

function morphed(document: ColladaDocument, morph: XmlElement, base: Float64Array): Float64Array {
  const targets = elementAt(morph, 'targets');
  if (!targets) return base;
  const weights = document.entries(document.source(targets, 'MORPH_WEIGHT'), 1);
  const isRelative = morph.attributes.method === 'RELATIVE';
  const positions = base.slice();
  for (const [index, id] of namesIn(document.source(targets, 'MORPH_TARGET')).entries()) {
    if (!weights[index]) continue;
    const target = positionsOf(document, document.resolve(id, ['geometry']));
    for (let at = 0; at < Math.min(base.length, target.length); at++)
      positions[at] += weights[index] * (isRelative ? target[at] : target[at] - base[at]);
  }
  return positions;
}

/** Its joints place a skinned mesh, and not its node. */
function skinned(document: ColladaDocument, skin: XmlElement, rest: Float64Array, { node, root, findJoint }: Setting) {
  const written = numbersInside(elementAt(skin, 'bind_shape_matrix'));
  const bindShape = written.length === IDENTITY.length ? transpose(written) : IDENTITY;
  const [joints, influences] = [elementAt(skin, 'joints'), elementAt(skin, 'vertex_weights')];
  const worlds = joints && influences ? namesIn(document.source(joints, 'JOINT')).map(findJoint) : [];
  // Without all of its skeleton, a mesh stays as it was bound.
  if (!joints || !influences || worlds.length === 0 || worlds.includes(undefined))
    return { positions: rest, placement: composeAll(node, bindShape) };
  const bindings = document.entries(document.source(joints, 'INV_BIND_MATRIX'), IDENTITY.length);
  const placements = worlds.map((world, joint) =>
    composeAll(world as Placement, transpose(bindings.subarray(joint * IDENTITY.length)), bindShape),
  );
  const weights = document.entries(document.source(influences, 'WEIGHT'), 1);
  const [jointAt, weightAt] = ['JOINT', 'WEIGHT'].map((name) =>
    indexReader(influences, name)(elementAt(influences, 'v')),
  );
  // The joint −1 stands for the bind shape.
  const unbound = composeAll(root, bindShape);
  const posed = new SkinnedVertices(rest);
  let at = 0;
  for (const [vertex, count] of numbersInside(elementAt(influences, 'vcount')).entries())
    for (const end = Math.min(at + count, jointAt.length); at < end; at++)
      posed.add(vertex, placements[jointAt[at]] ?? unbound, weights[weightAt[at]]);
  return { positions: posed.finish(unbound), placement: IDENTITY };
}

/** The positions that a chain gives, and the placement that is left to apply. */
export function deform(document: ColladaDocument, [geometry, ...controllers]: XmlElement[], setting: Setting) {
  let result = { positions: positionsOf(document, geometry), placement: setting.node };
  for (const deformer of controllers.flatMap((controller) => deformerOf(controller) ?? []))
    result =
      deformer.tag === 'skin'
        ? skinned(document, deformer, result.positions, setting)
        : { ...result, positions: morphed(document, deformer, result.positions) };
  return result;
}
