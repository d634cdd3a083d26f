// COLLADA 1.4 and 1.5. Only geometry is read, as it was saved: no image is opened, and no animation is played.
import { ownName } from '../../mesh/names.js';
import { composeAll, rotation, scaling } from '../../mesh/placements.js';
import {
  checkNesting,
  type Geometry,
  IDENTITY,
  MAX_INSTANCES,
  type Placement,
  tooManyInstances,
} from '../../mesh/scene.js';
import { MILLIMETRES } from '../../mesh/units.js';
import { type Role, ShownMeshes } from '../shown-meshes.js';
import { checkFileSize, decodeText, type Format, malformed, type Reading } from '../source.js';
import { chainTo, deform, type JointFinder } from './controllers.js';
import { ColladaDocument, childrenNamed, elementAt, type XmlElement } from './document.js';
import { geometryOf, surfacesOf } from './geometry.js';
import { transformOf } from './transforms.js';

/** The parser takes one string, and V8's are no longer. */
const MAX_BYTES = 2 ** 29;

interface Visit {
  placement: Placement;
  /** Where the tree that holds this node stands: the scene, or an instance of a library's node. */
  root: Placement;
  role: Role;
  name?: string;
  depth: number;
}

/** To metres, with y up. */
function sceneTransform(asset: XmlElement | undefined): Placement {
  const written = Number(elementAt(asset, 'unit')?.attributes.meter?.replace(',', '.'));
  const metres = written > 0 && Number.isFinite(written) ? written : 1;
  const up = elementAt(asset, 'up_axis')?.text.trim();
  const turn = up === 'Z_UP' ? rotation([1, 0, 0], -90) : up === 'X_UP' ? rotation([0, 0, 1], 90) : IDENTITY;
  return composeAll(scaling([metres, metres, metres]), turn);
}

/** COLLADA itself has no hiding, so exporters add it under their own profiles. */
function isHidden(node: XmlElement): boolean {
  return childrenNamed(node, 'extra')
    .flatMap((extra) => childrenNamed(extra, 'technique'))
    .some((technique) => /^\s*(0(\.0*)?|false)\s*$/i.test(elementAt(technique, 'visibility')?.text ?? ''));
}

/** Looks under the instance's skeletons first, and by `sid`, as the standard has it; exporters also use ids and names. */
function jointFinder(
  document: ColladaDocument,
  instance: XmlElement,
  { root }: Visit,
  sceneRoot: Placement,
): JointFinder {
  const skeletons = childrenNamed(instance, 'skeleton').flatMap(({ text }) => document.find(text, ['node']) ?? []);
  const joints = new Map<string | undefined, XmlElement>();
  for (const trees of [skeletons, elementAt(document.root, 'library_visual_scenes')?.children ?? []]) {
    const nodes = new Set(trees);
    for (const node of nodes) for (const child of childrenNamed(node, 'node')) nodes.add(child);
    for (const key of ['sid', 'id', 'name'])
      for (const node of nodes) if (!joints.has(node.attributes[key])) joints.set(node.attributes[key], node);
  }
  const worldOf = (node: XmlElement, depth = 0): Placement => {
    checkNesting(depth);
    if (node.tag !== 'node' || !node.parent) return node.tag === 'library_nodes' ? root : sceneRoot;
    return composeAll(worldOf(node.parent, depth + 1), transformOf(node));
  };
  return (name) => {
    const joint = joints.get(name) ?? document.find(name, ['node']);
    return joint && worldOf(joint);
  };
}

function readScene(document: ColladaDocument): Reading {
  const { root } = document;
  const world = sceneTransform(elementAt(root, 'asset'));
  const [shown, shared] = [new ShownMeshes(), new Map<XmlElement, Geometry>()];
  let visits = 0;

  const addMesh = (target: XmlElement, instance: XmlElement, at: Visit) => {
    const chain = chainTo(document, target);
    if (surfacesOf(chain[0]).length === 0) return;
    const place = () => {
      const known = shared.get(target);
      if (known) return { geometry: known, placement: at.placement };
      const findJoint = chain.length > 1 ? jointFinder(document, instance, at, world) : () => undefined;
      const { positions, placement } = deform(document, chain, { node: at.placement, root: at.root, findJoint });
      const geometry = geometryOf(chain[0], positions);
      if (chain.length === 1) shared.set(target, geometry);
      return { geometry, placement };
    };
    shown.add({ role: at.role, name: at.name ?? ownName(chain[0].attributes.name), place });
  };
  const visit = (node: XmlElement, outer: Visit): void => {
    checkNesting(outer.depth);
    if (++visits > MAX_INSTANCES) throw tooManyInstances();
    const at = {
      root: outer.root,
      placement: composeAll(outer.placement, transformOf(node)),
      role: { isHidden: outer.role.isHidden || isHidden(node) },
      name: ownName(node.attributes.name) ?? outer.name,
      depth: outer.depth + 1,
    };
    for (const child of node.children) {
      const target = (tag: string) => document.resolve(child.attributes.url, [tag]);
      if (child.tag === 'node') visit(child, at);
      else if (child.tag === 'instance_node') visit(target('node'), { ...at, root: at.placement });
      else if (child.tag === 'instance_geometry') addMesh(target('geometry'), child, at);
      else if (child.tag === 'instance_controller') addMesh(target('controller'), child, at);
    }
  };

  const top = { placement: world, root: world, role: {}, depth: 0 };
  const scene =
    document.find(elementAt(root, 'scene', 'instance_visual_scene')?.attributes.url, ['visual_scene']) ??
    elementAt(root, 'library_visual_scenes', 'visual_scene');
  for (const node of childrenNamed(scene, 'node')) visit(node, top);
  // A file with no nodes is a library of meshes.
  const libraries = visits === 0 ? childrenNamed(root, 'library_geometries') : [];
  for (const geometry of libraries.flatMap((library) => childrenNamed(library, 'geometry')))
    addMesh(geometry, geometry, top);
  const surface = shown.scene();
  return { mesh: surface.flatten(), unit: MILLIMETRES.m, names: surface.names };
}

export const dae: Format = {
  name: 'DAE',
  extensions: ['.dae'],
  recognises: (head) => /^\s*<[\s\S]*<COLLADA\s|^\s*<COLLADA\s/.test(decodeText(head)),
  async read(input) {
    checkFileSize(input.remaining, MAX_BYTES);
    return ColladaDocument.parse(await input.rest())
      .then(readScene)
      .catch(malformed('DAE'));
  },
};
