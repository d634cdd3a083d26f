// glTF 2 and GLB. Only geometry is read, and no texture is opened.
import type { Accessor, GLTF, Node, Primitive } from '@gltf-transform/core';
import type { InstancedMesh } from '@gltf-transform/extensions';
import { decoders } from '#decoders';
import { range } from '../base/arrays.js';
import { MeshkindError } from '../base/errors.js';
import { checkMeshSize, consecutive } from '../mesh/mesh.js';
import { ownName } from '../mesh/names.js';
import {
  checkNesting,
  compose,
  type Geometry,
  IDENTITY,
  MAX_INSTANCES,
  type Placement,
  Scene,
  tooManyInstances,
} from '../mesh/scene.js';
import { MILLIMETRES } from '../mesh/units.js';
import { FAN, loadGltf, POINTS, STRIP, TRIANGLES } from './gltf-document.js';
import { morphed } from './gltf-morph.js';
import { jointPlacements, posed } from './gltf-skin.js';
import { decodeText, type Format, malformed, type Reading, type Source } from './source.js';

function numbersOf(
  accessor: Accessor,
  decode: (value: number, type: GLTF.AccessorComponentType) => number,
): ArrayLike<number> {
  const values = accessor.getArray() ?? [];
  const type = accessor.getComponentType();
  return accessor.getNormalized() ? new Float32Array(values).map((value) => decode(value, type)) : values;
}

function triangleIndices(primitive: Primitive, vertexCount: number): ArrayLike<number> {
  const mode = primitive.getMode();
  if (mode < TRIANGLES) return [];
  const listed = (primitive.getIndices()?.getArray() as Uint32Array | null) ?? consecutive(vertexCount);
  if (mode === TRIANGLES) return listed.subarray(0, listed.length - (listed.length % 3));
  checkMeshSize(0, listed.length - 2);
  return new Uint32Array(3 * Math.max(0, listed.length - 2)).map((_, corner) => {
    const [face, k] = [Math.floor(corner / 3), corner % 3];
    if (mode === FAN) return listed[k === 0 ? 0 : face + k];
    // Every second triangle of a strip runs the other way.
    return listed[face + (mode === STRIP && face % 2 ? 2 - k : k)];
  });
}

async function readGltf(bytes: Uint8Array, sibling: Source['sibling']): Promise<Reading> {
  const { MathUtils } = await decoders.gltf();
  const root = (await loadGltf(bytes, sibling)).getRoot();
  const scene = new Scene();
  const decode = (accessor: Accessor) => numbersOf(accessor, MathUtils.decodeNormalizedInt);
  const geometries = new Map<Primitive, Geometry>();

  const geometryOf = (primitive: Primitive): Geometry | undefined => {
    const accessor = primitive.getAttribute('POSITION');
    if (!accessor || (primitive.getMode() > POINTS && primitive.getMode() < TRIANGLES)) return undefined;
    if (accessor.getType() !== 'VEC3')
      throw new MeshkindError('MALFORMED', 'its positions are not three-dimensional; export it again');
    const normals = primitive.getMode() === POINTS && primitive.getAttribute('NORMAL');
    const geometry = geometries.get(primitive) ?? {
      ...(normals && { normals: decode(normals) }),
      positions: decode(accessor),
      indices: triangleIndices(primitive, accessor.getCount()),
    };
    geometries.set(primitive, geometry);
    return geometry;
  };
  const morphedGeometry = (primitive: Primitive, weights: number[]): Geometry | undefined => {
    const geometry = geometryOf(primitive);
    return geometry && { ...geometry, positions: morphed(primitive, geometry.positions, weights, decode) };
  };
  const instancesOf = (node: Node): Placement[] => {
    const instanced = node.getExtension<InstancedMesh>('EXT_mesh_gpu_instancing');
    if (!instanced) return [IDENTITY];
    const count = instanced.listAttributes()[0]?.getCount() ?? 0;
    if (count > MAX_INSTANCES) throw tooManyInstances();
    const part = <T extends number[]>(name: string, index: number, usual: T) =>
      instanced.getAttribute(name)?.getElement(index, usual) ?? usual;
    return range(count).map((k) =>
      MathUtils.compose(
        part('TRANSLATION', k, [0, 0, 0]),
        part('ROTATION', k, [0, 0, 0, 1]),
        part('SCALE', k, [1, 1, 1]),
        [...IDENTITY] as never,
      ),
    );
  };
  const visit = (node: Node, parent: Placement, depth: number, outerName?: string): void => {
    checkNesting(depth);
    const name = ownName(node.getName()) ?? ownName(node.getMesh()?.getName()) ?? outerName;
    const placement = compose(parent, (node.getExtras().matrix as Placement | undefined) ?? node.getMatrix());
    const skin = node.getSkin();
    const joints = skin && jointPlacements(skin);
    const own: Geometry[] = [];
    const weights = node.getWeights().length > 0 ? node.getWeights() : (node.getMesh()?.getWeights() ?? []);
    for (const primitive of node.getMesh()?.listPrimitives() ?? []) {
      const geometry = morphedGeometry(primitive, weights);
      const positions = geometry && joints && posed(primitive, geometry.positions, joints);
      if (positions) scene.add({ ...geometry, positions }, IDENTITY, name);
      else if (geometry) own.push(geometry);
    }
    for (const instance of instancesOf(node))
      for (const geometry of own) scene.add(geometry, compose(placement, instance), name);
    for (const child of node.listChildren()) visit(child, placement, depth + 1, name);
  };

  const shown = root.getDefaultScene() ?? root.listScenes()[0];
  for (const node of shown?.listChildren() ?? root.listNodes().filter((each) => !each.getParentNode()))
    visit(node, IDENTITY, 0);
  // A file with no nodes is a library of meshes.
  for (const mesh of root.listNodes().length > 0 ? [] : root.listMeshes())
    for (const geometry of mesh.listPrimitives().map((primitive) => morphedGeometry(primitive, mesh.getWeights())))
      if (geometry) scene.add(geometry, IDENTITY, mesh.getName());
  return { mesh: scene.flatten(), unit: MILLIMETRES.m, names: scene.names };
}

export const gltf: Format = {
  name: 'glTF',
  extensions: ['.gltf', '.glb'],
  recognises: (head) =>
    /^(glTF.\0|\s*\{\s*"(asset|accessors|buffers|bufferViews|extensions\w*|meshes|nodes|scenes?)")/.test(
      decodeText(head),
    ),
  read: async (input, { sibling }) => readGltf(await input.rest(), sibling).catch(malformed('glTF')),
};
