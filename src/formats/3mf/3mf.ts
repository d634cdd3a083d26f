// 3MF: a zip archive whose root part lists build items, each an object of triangles or of other objects.
import { sum } from '../../base/arrays.js';
import { MeshkindError } from '../../base/errors.js';
import { checkMeshSize } from '../../mesh/mesh.js';
import { ownName } from '../../mesh/names.js';
import {
  checkNesting,
  compose,
  type Geometry,
  IDENTITY,
  MAX_INSTANCES,
  type Placement,
  Scene,
  tooManyInstances,
} from '../../mesh/scene.js';
import { type ArchiveEntry, isZip, openArchiveBytes } from '../packing.js';
import { type Format, type Reading, unescaped } from '../source.js';
import { type ModelPart, type Reference, readModelPart } from './model-file.js';
import { readModifiers, withoutModifiers, withoutRuns } from './modifiers.js';
import { readTags } from './tags.js';

/** An object with its references followed, and the totals of all that it expands to. */
interface Tree {
  name?: string;
  geometry?: Geometry;
  children: { tree: Tree; placement: Placement }[];
  instances: number;
  triangles: number;
}

type Entries = Map<string, ArchiveEntry>;

const USUAL_ROOT = '3D/3dmodel.model';

/** Part names ignore case, and may be percent-encoded on either side. */
function partKey(name: string): string {
  return unescaped(name.replace(/^\/+/, '')).toLowerCase();
}

async function rootPartName(entries: Entries): Promise<string> {
  const models = [...entries.keys()].filter((name) => name.endsWith('.model'));
  if (models.length === 1 && models[0] === partKey(USUAL_ROOT)) return USUAL_ROOT;
  let root = models.length > 0 ? USUAL_ROOT : undefined;
  await readTags('_rels/.rels', entries.get('_rels/.rels')?.chunks() ?? [], {
    tag({ attributes: { Type, Target } }) {
      if (Type?.endsWith('/3dmodel') && Target) root = Target;
    },
  });
  if (root) return root;
  throw new MeshkindError(
    'UNKNOWN_FORMAT',
    'this is a zip archive, not one mesh; unpack it, and give the meshes in it',
  );
}

function treeOf(geometry: Geometry | undefined, children: Tree['children'], name?: string): Tree {
  const instances = 1 + sum(children.map(({ tree }) => tree.instances));
  const triangles = (geometry?.indices.length ?? 0) / 3 + sum(children.map(({ tree }) => tree.triangles));
  if (instances > MAX_INSTANCES) throw tooManyInstances();
  checkMeshSize(0, triangles);
  return { name, geometry, children, instances, triangles };
}

/** The build as one tree. Each object is resolved once, so limits are met before anything is expanded. */
async function resolveBuild(entries: Entries): Promise<{ build: Tree; unit: number }> {
  const parts = new Map<string, ModelPart>();
  const partNamed = async (name: string) => {
    const key = partKey(name);
    const entry = entries.get(key);
    if (!entry) throw new MeshkindError('MALFORMED', `the 3MF package lacks its part ${name}; export it again`);
    const part = parts.get(key) ?? (await readModelPart(name, entry.chunks()));
    parts.set(key, part);
    return part;
  };
  const rootName = await rootPartName(entries);
  const root = await partNamed(rootName);
  const modifiers = await readModifiers(entries);
  const trees = new Map<object, Tree>();

  const follow = async (references: Reference[], from: string, depth: number): Promise<Tree['children']> => {
    checkNesting(depth);
    const children = [];
    for (const { id, part: name = from, placement } of references) {
      const part = await partNamed(name);
      const object = part.objects.get(id);
      if (!object) throw new MeshkindError('MALFORMED', `${name} has no object ${id}; export the file again`);
      if (object.isAside) continue;
      const [volumes, runs, listedName] =
        part === root ? [modifiers.volumes.get(id), modifiers.runs.get(id), modifiers.names.get(id)] : [];
      const tree =
        trees.get(object) ??
        treeOf(
          object.geometry && runs ? withoutRuns(object.geometry, runs) : object.geometry,
          await follow(withoutModifiers(object.components, volumes), name, depth + 1),
          ownName(listedName) ?? ownName(object.name),
        );
      trees.set(object, tree);
      children.push({ tree, placement });
    }
    return children;
  };
  return { build: treeOf(undefined, await follow(root.items, rootName, 0)), unit: root.unit };
}

/** Where the parts are the build `byItem`, an item's name goes before those of its components. */
function place(scene: Scene, tree: Tree, placement: Placement, outer: { name?: string; byItem: boolean }): void {
  const name = outer.byItem ? (outer.name ?? tree.name) : (tree.name ?? outer.name);
  if (tree.geometry) scene.add(tree.geometry, placement, name);
  for (const child of tree.children) place(scene, child.tree, compose(placement, child.placement), { ...outer, name });
}

async function readPackage(bytes: Uint8Array): Promise<Reading> {
  const archive = await openArchiveBytes(bytes);
  const entries = new Map([...archive].map(([name, entry]) => [partKey(name), entry]));
  const { build, unit } = await resolveBuild(entries);
  if (build.triangles === 0 && [...entries.keys()].some((name) => name.endsWith('.gcode')))
    throw new MeshkindError(
      'NO_SURFACE',
      "this is a sliced plate, which holds G-code and no model; give the slicer's project instead",
    );
  const scene = new Scene();
  const items = build.children.map(({ tree }) => tree.triangles).filter(Boolean);
  place(scene, build, IDENTITY, { byItem: items.length > 1 });
  return { mesh: scene.flatten(), unit, items, names: scene.names };
}

export const threeMf: Format = {
  name: '3MF',
  extensions: ['.3mf'],
  recognises: isZip,
  read: async (input) => readPackage(await input.rest()),
};
