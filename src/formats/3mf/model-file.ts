// One .model part of a 3MF package: the Core specification's sections 3 and 4, and the Production extension's paths.
import { MeshkindError } from '../../base/errors.js';
import { MeshBuilder } from '../../mesh/builder.js';
import { type Geometry, IDENTITY, MAX_INSTANCES, type Placement, tooManyInstances } from '../../mesh/scene.js';
import { MILLIMETRES } from '../../mesh/units.js';
import { type Chunks, quoted, truncated } from '../source.js';
import { readTags, type Tag } from './tags.js';

/** A component or a build item. Ids count within a part; `part` is absent for the part that refers. */
export interface Reference {
  id: string;
  part?: string;
  placement: Placement;
}

export interface ModelObject {
  name?: string;
  geometry?: Geometry;
  components: Reference[];
  /** Supports, and what the file marks as no part of the model. */
  isAside: boolean;
}

export interface ModelPart {
  unit: number;
  objects: Map<string, ModelObject>;
  items: Reference[];
}

const { um, mm, cm, m, ft } = MILLIMETRES;
const UNITS: Record<string, number> = {
  micron: um,
  millimeter: mm,
  centimeter: cm,
  meter: m,
  inch: MILLIMETRES.in,
  foot: ft,
};
/** Tags of the extensions whose shapes are not plain triangles. */
const EXTENSIONS = new Map([
  ['beam', 'beam lattice'],
  ['booleanshape', 'boolean'],
  ['displacementmesh', 'displacement'],
  ['levelset', 'volumetric'],
]);
/** Cura marks its modifiers in an object's own metadata. */
const CURA_MODIFIER = /^cura:(anti_overhang|infill|cutting|support)_mesh$/;

function bad(name: string, what: string): MeshkindError {
  return new MeshkindError('MALFORMED', `${name} has ${what}; export the file again`);
}

function numberOf(text = ''): number {
  return text.trim() === '' ? Number.NaN : Number(text.replace(',', '.'));
}

function referenceOf(name: string, { objectid, path, transform }: Tag['attributes']): Reference {
  if (!transform?.trim()) return { id: objectid, part: path, placement: IDENTITY };
  const numbers = transform.trim().split(/\s+/).map(numberOf);
  if (numbers.length !== 12 || !numbers.every(Number.isFinite)) throw bad(name, `the transform ${quoted(transform)}`);
  return {
    id: objectid,
    part: path,
    placement: [0, 1, 2, 3].flatMap((column) => [...numbers.slice(3 * column, 3 * column + 3), Number(column === 3)]),
  };
}

export async function readModelPart(name: string, chunks: Chunks): Promise<ModelPart> {
  const part: ModelPart = { unit: mm, objects: new Map(), items: [] };
  let object: ModelObject = { components: [], isAside: false };
  // Only inside a mesh, since the slice extension has vertices of its own.
  let builder: MeshBuilder | undefined;
  let setting = '';
  let references = 0;
  let isClosed = false;
  const vertex = (x: number, y: number, z: number) => builder?.addVertex(x, y, z);
  const triangle = (a: number, b: number, c: number) => builder?.addTriangle(a, b, c);

  const tag = ({ name: kind, attributes, textBefore }: Tag) => {
    if (kind === 'vertex') vertex(numberOf(attributes.x), numberOf(attributes.y), numberOf(attributes.z));
    else if (kind === 'triangle') triangle(numberOf(attributes.v1), numberOf(attributes.v2), numberOf(attributes.v3));
    else if (kind === 'mesh') builder = new MeshBuilder();
    else if (kind === '/mesh') [object.geometry, builder] = [builder?.geometry(), undefined];
    else if (kind === 'component' || kind === 'item') {
      if (++references > MAX_INSTANCES) throw tooManyInstances();
      (kind === 'item' ? part.items : object.components).push(referenceOf(name, attributes));
    } else if (kind === 'object') {
      object = {
        name: attributes.name,
        components: [],
        isAside: /^(other|support|solidsupport)$/.test(attributes.type),
      };
      part.objects.set(attributes.id, object);
    } else if (kind === 'metadata' || kind === 'setting') setting = attributes.name ?? `cura:${attributes.key}`;
    else if (kind === '/metadata' || kind === '/setting')
      object.isAside ||= CURA_MODIFIER.test(setting) && /true/i.test(textBefore);
    else if (EXTENSIONS.has(kind)) {
      throw new MeshkindError(
        'UNKNOWN_FORMAT',
        `it uses 3MF's ${EXTENSIONS.get(kind)} extension; export it as a plain mesh`,
      );
    } else if (kind === 'model' && attributes.unit) {
      if (!Object.hasOwn(UNITS, attributes.unit.toLowerCase()))
        throw bad(name, `the unknown unit ${quoted(attributes.unit)}`);
      part.unit = UNITS[attributes.unit.toLowerCase()];
    } else if (kind === '/model') isClosed = true;
  };
  await readTags(name, chunks, { tag, vertex, triangle });
  if (!isClosed) throw truncated(`in ${name}`);
  return part;
}
