// One mesh of a model, with its morphs and its skin as they were saved.
import { MeshBuilder } from '../../mesh/builder.js';
import { blendDualQuaternions } from '../../mesh/dual-quaternion-skin.js';
import { composeAll } from '../../mesh/placements.js';
import { compose, type Geometry, IDENTITY, type Placement } from '../../mesh/scene.js';
import { SkinnedVertices } from '../../mesh/skin.js';
import { type FbxNodes, geometricTransform } from './nodes.js';
import type { FbxObject } from './objects.js';
import { childOf, type FbxRecord, numbersOf } from './record.js';

const FULL_PERCENT = 100;

/** A channel passes through its shapes, each at its own percentage, and is at rest at 0. Past its ends it goes on. */
function shapeWeights(percent: number, keys: { shape?: FbxRecord; percent: number }[]): [FbxRecord, number][] {
  const stops = [{ percent: 0 }, ...keys].sort((a, b) => a.percent - b.percent) as typeof keys;
  const next = stops.findIndex((stop, at) => at > 0 && (stop.percent >= percent || at === stops.length - 1));
  if (percent === 0 || next < 0) return [];
  const [low, high] = [stops[next - 1], stops[next]];
  const share = high.percent > low.percent ? (percent - low.percent) / (high.percent - low.percent) : 1;
  return [low, high].flatMap(({ shape }, isHigh) => (shape ? [[shape, isHigh ? share : 1 - share]] : []));
}

function weightedShapes(model: FbxObject, mesh: FbxObject): [FbxRecord, number][] {
  // Version 6 keeps each shape in its mesh, and its percentage in a property of the same name.
  const inner = mesh.record.children.filter(({ name }) => name === 'Shape');
  const channels = mesh.sourcesOfKind('BlendShape').flatMap((each) => each.sourcesOfKind('BlendShapeChannel'));
  return [
    ...inner.flatMap((shape) => {
      const [name] = shape.values();
      return shapeWeights(mesh.number(name, model.number(name, 0)), [{ shape, percent: FULL_PERCENT }]);
    }),
    ...channels.flatMap((channel) => {
      const percents = numbersOf(channel.record, 'FullWeights');
      const shapes = channel.sourcesOfKind('Shape');
      // Blender writes a weight for each vertex there instead.
      const hasKeys = percents.length === shapes.length;
      return shapeWeights(
        channel.number('DeformPercent', numbersOf(channel.record, 'DeformPercent')[0] ?? 0),
        shapes.map(({ record }, at) => ({ shape: record, percent: hasKeys ? percents[at] : FULL_PERCENT })),
      );
    }),
  ];
}

function morphed(model: FbxObject, mesh: FbxObject): Float64Array {
  const positions = Float64Array.from(numbersOf(mesh.record, 'Vertices'));
  for (const [shape, weight] of weightedShapes(model, mesh)) {
    const [vertices, offsets] = [numbersOf(shape, 'Indexes'), numbersOf(shape, 'Vertices')];
    for (let at = 0; at < Math.min(offsets.length, 3 * vertices.length); at++)
      positions[3 * vertices[Math.floor(at / 3)] + (at % 3)] += weight * offsets[at];
  }
  return positions;
}

/** How far each vertex follows dual quaternions rather than a linear blend, if any does. */
function dualShares({ record }: FbxObject, vertexCount: number): Float64Array | undefined {
  const [type] = childOf(record, 'SkinningType')?.values() ?? [];
  if (type !== 'DualQuaternion' && type !== 'Blend') return undefined;
  const shares = new Float64Array(vertexCount).fill(type === 'Blend' ? 0 : 1);
  const [vertices, weights] = [numbersOf(record, 'Indexes'), numbersOf(record, 'BlendWeights')];
  for (let at = 0; at < weights.length; at++) shares[vertices[at]] = weights[at];
  return shares;
}

function skinned(rest: Float64Array, skin: FbxObject, model: FbxObject, nodes: FbxNodes): Float64Array {
  const geometric = geometricTransform(model);
  const influences = skin.sourcesOfKind('Cluster').flatMap(({ record, sources }) => {
    const bone = sources.find((source) => source.isModel);
    // In the file this takes the model's space to the bone's, as they were bound.
    const binding = Array.from(numbersOf(record, 'Transform'));
    if (!bone || binding.length !== IDENTITY.length) return [];
    const joint = composeAll(nodes.of(bone).world, binding, geometric);
    return { joint, vertices: numbersOf(record, 'Indexes'), weights: numbersOf(record, 'Weights') };
  });
  const linear = new SkinnedVertices(rest);
  for (const { joint, vertices, weights } of influences)
    for (let at = 0; at < vertices.length; at++) linear.add(vertices[at], joint, weights[at]);
  const positions = linear.finish(compose(nodes.of(model).world, geometric));
  const shares = dualShares(skin, Math.ceil(rest.length / 3));
  if (shares) blendDualQuaternions(positions, rest, influences, shares);
  return positions;
}

/** A polygon's last corner is written as its complement. */
function geometryOf(positions: Float64Array, mesh: FbxObject): Geometry {
  const builder = new MeshBuilder();
  if (positions.length % 3 !== 0 || !builder.addVertices(positions)) throw new Error('a vertex is not three numbers');
  const corners = Float64Array.from(numbersOf(mesh.record, 'PolygonVertexIndex'));
  for (let start = 0, at = 0; at < corners.length; at++) {
    const isLast = corners[at] < 0;
    if (isLast) corners[at] = -1 - corners[at];
    else if (at < corners.length - 1) continue;
    builder.addFace(corners, start, at + 1 - start);
    start = at + 1;
  }
  return builder.geometry();
}

/** Version 6 keeps a mesh in its model, unless several share it. */
export function meshesOf(model: FbxObject): FbxObject[] {
  const attributes = model.sources.filter((source) => !source.isModel);
  return [...new Set([model, ...attributes])].filter(({ record }) => childOf(record, 'PolygonVertexIndex'));
}

/** `shared` holds the meshes that have been built, for their other instances. */
export function placeMesh(
  model: FbxObject,
  mesh: FbxObject,
  nodes: FbxNodes,
  shared: Map<FbxObject, Geometry>,
): { geometry: Geometry; placement: Placement } {
  const [skin] = [mesh, model].flatMap((owner) => owner.sourcesOfKind('Skin'));
  if (skin)
    return { geometry: geometryOf(skinned(morphed(model, mesh), skin, model, nodes), mesh), placement: IDENTITY };
  const geometry = shared.get(mesh) ?? geometryOf(morphed(model, mesh), mesh);
  shared.set(mesh, geometry);
  return { geometry, placement: compose(nodes.of(model).world, geometricTransform(model)) };
}
