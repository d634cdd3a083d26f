// Open CASCADE, which turns the boundary representations of STEP and IGES into triangles.
import type { CadMesh, CadNode } from 'occt-import-js';
import { decoders } from '#decoders';
import { MeshkindError } from '../../base/errors.js';
import { withKernels } from '../../kernels/kernels.js';
import { cleanMesh } from '../../mesh/clean.js';
import { loadMesh } from '../../mesh/loaded.js';
import { createMesh } from '../../mesh/mesh.js';
import { ownName } from '../../mesh/names.js';
import { type Geometry, IDENTITY, type Placement, Scene } from '../../mesh/scene.js';
import { MILLIMETRES } from '../../mesh/units.js';
import { decodeText, type Reading, truncated } from '../source.js';

/** One solid or surface, in millimetres. */
export interface CadBody {
  geometry: Geometry;
  placement: Placement;
  name?: string;
  /** Whether one of its faces gave no triangles. */
  hasGap: boolean;
}

type CadFormat = 'STEP' | 'IGES';

/**
 * Chords stay within a two-thousandth of the part's size, and a circle has about 30 sides. A face that fails at one
 * setting often passes at another, so the others are tried for the bodies that lack one.
 */
const SETTINGS = [
  { linearDeflection: 0.0005, angularDeflection: 0.4 },
  { linearDeflection: 0.001, angularDeflection: 0.5 },
  { linearDeflection: 0.0002, angularDeflection: 0.2 },
  { linearDeflection: 0.003, angularDeflection: 0.7 },
].map((setting) => ({ linearUnit: 'millimeter', linearDeflectionType: 'bounding_box_ratio', ...setting }));

/** Its heap ends at 2 GB, and a file takes six times its size there, or much more if its entities are short. */
const MAX_CAD_BYTES = 300e6;
/** A failure with the heap past this size was for lack of memory. */
const FULL_HEAP = 1.8e9;
/** A heap never shrinks, so one past this size is not kept for the next file. */
const KEPT_HEAP = 5e8;
const TAIL_BYTES = 4096;

let occt: ReturnType<typeof decoders.occt> | undefined;

/** Open CASCADE gives the faces that it has met without a word, so the file's last line is checked first. */
export function checkEnd(format: CadFormat, bytes: Uint8Array, end: RegExp): void {
  if (!end.test(decodeText(bytes.subarray(-TAIL_BYTES)))) throw truncated(`before the closing line of ${format}`);
}

function tooLarge(format: CadFormat): MeshkindError {
  const what = format === 'STEP' ? 'one of its parts' : 'it';
  return new MeshkindError(
    'TOO_LARGE',
    `${what} is past the limit of Open CASCADE's memory, 2 GB; export it as STL or GLB`,
  );
}

async function convert(format: CadFormat, bytes: Uint8Array, settings: object) {
  occt ??= decoders.occt({ print() {}, printErr() {} });
  const library = await occt;
  let result: ReturnType<typeof library.ReadStepFile> | undefined;
  try {
    result = library[format === 'STEP' ? 'ReadStepFile' : 'ReadIgesFile'](bytes, settings);
  } catch {
    // What it throws is an address in its own memory, which says nothing.
  }
  // A failure may leave that memory in any state.
  if (!result?.success || library.HEAP8.length > KEPT_HEAP) occt = undefined;
  if (result?.success) return result;
  if (library.HEAP8.length > FULL_HEAP) throw tooLarge(format);
  throw new MeshkindError('MALFORMED', `Open CASCADE cannot read this ${format} file; export it again`);
}

/** For each mesh's number, the name of the innermost product that holds it. */
function productNames(node: CadNode, outerName?: string, names = new Map<number, string | undefined>()) {
  const name = ownName(node.name) ?? outerName;
  for (const mesh of node.meshes) names.set(mesh, name);
  for (const child of node.children) productNames(child, name, names);
  return names;
}

function isClosed(geometry: Geometry): boolean {
  const mesh = cleanMesh(createMesh(geometry));
  return withKernels((kernels) => {
    const { indices, faces, vertices } = loadMesh(kernels, mesh);
    return (
      kernels.view(Int32Array, kernels.countOpenEdges(kernels.pairEdges(indices, faces, vertices), faces), 1)[0] === 0
    );
  });
}

/** A face without triangles that leaves no hole had no area. */
function bodyOf({ attributes, index, brep_faces: faces }: CadMesh, name?: string): CadBody {
  const geometry = { positions: attributes.position.array, indices: index.array };
  const lacksFace = faces.some(({ first, last }) => last < first);
  return { geometry, placement: IDENTITY, name, hasGap: lacksFace && !(index.array.length > 0 && isClosed(geometry)) };
}

export async function tessellate(format: CadFormat, bytes: Uint8Array): Promise<CadBody[]> {
  if (bytes.length > MAX_CAD_BYTES) throw tooLarge(format);
  const { root, meshes } = await convert(format, bytes, SETTINGS[0]);
  const products = productNames(root);
  let bodies = meshes.map((mesh, number) => bodyOf(mesh, ownName(mesh.name) ?? products.get(number)));
  for (const settings of SETTINGS.slice(1)) {
    if (!bodies.some(({ hasGap }) => hasGap)) break;
    const again = await convert(format, bytes, settings).catch(() => undefined);
    if (again?.meshes.length !== bodies.length) break;
    bodies = bodies.map((body, number) => {
      const other = body.hasGap ? bodyOf(again.meshes[number], body.name) : body;
      return other.hasGap ? body : other;
    });
  }
  return bodies;
}

/** Each body is an item. */
export function readingOf(bodies: CadBody[]): Reading {
  const scene = new Scene();
  const shown = bodies.filter(({ geometry }) => geometry.indices.length > 0);
  for (const { geometry, placement, name } of shown) scene.add(geometry, placement, name);
  const isLost = bodies.some(({ geometry, hasGap }) => hasGap && geometry.indices.length === 0);
  // A face that fails may also come apart from its solid, and leave that open.
  const gaps = [...shown.map(({ geometry, hasGap }) => hasGap || (isLost && !isClosed(geometry))), isLost];
  return {
    mesh: scene.flatten(),
    names: scene.names,
    unit: MILLIMETRES.mm,
    items: shown.map(({ geometry }) => geometry.indices.length / 3),
    gaps,
  };
}
