// USD of one layer, as phones' scanners write it. three.js parses the layer. Its own scene builder would show hidden and
// proxy meshes and skip what it does not know, so the prims are walked here, and a scene that needs composing is refused.
import { decoders } from '#decoders';
import { MeshkindError } from '../../base/errors.js';
import { MeshBuilder } from '../../mesh/builder.js';
import { checkNesting, type Geometry, IDENTITY, type Placement, Scene } from '../../mesh/scene.js';
import { MILLIMETRES } from '../../mesh/units.js';
import { isZip, openArchiveBytes } from '../packing.js';
import { ByteReader, decodeText, type Format, malformed, type Reading, truncated } from '../source.js';
import { primPlacement } from './transform.js';

const CRATE = 'PXR-USDC';
/** A binary layer's number for a prim that is defined, and not only overridden or a class. */
const DEFINED = 0;
const USUAL_METRES = 0.01;
const COMPOSING_FIELDS = [
  'references',
  'payload',
  'inherits',
  'inheritPaths',
  'specializes',
  'subLayers',
  'variantSelection',
];
/** The parser of text passes over these without a word. */
const COMPOSING_TEXT =
  /^\s*(subLayers\s*=|active\s*=\s*false|((prepend|append|add)\s+)?(payload|inherits|specializes)\s*=)/m;
const WITHOUT_SURFACE = /^(Material|Shader|NodeGraph)$/;
const UNREAD_PRIM = /^(PointInstancer|SkelRoot|Cube|Sphere|Cylinder|Cone|Capsule|Plane|NurbsPatch)(_1)?$/;

function unread(what: string): MeshkindError {
  return new MeshkindError('UNKNOWN_FORMAT', `it uses USD's ${what}, which meshkind does not read; export it as GLB`);
}

async function parseLayer(bytes: Uint8Array): Promise<UsdLayer> {
  const { USDAParser, USDCParser } = await decoders.usd();
  if (decodeText(bytes.subarray(0, CRATE.length)) === CRATE)
    return new USDCParser().parseData(new Uint8Array(bytes).buffer);
  const text = decodeText(bytes);
  if (!text.startsWith('#usda'))
    throw new MeshkindError('UNKNOWN_FORMAT', 'it does not start as USD does; export it again');
  if (COMPOSING_TEXT.test(text)) throw unread('layers or references');
  if (!text.trimEnd().endsWith('}')) throw truncated('inside a prim');
  return new USDAParser().parseData(text);
}

function geometryOf(points: ArrayLike<number>, counts: ArrayLike<number>, corners: ArrayLike<number>): Geometry {
  const builder = new MeshBuilder();
  for (let at = 0; at < points.length; at += 3) builder.addVertex(points[at], points[at + 1], points[at + 2]);
  for (let face = 0, start = 0; face < counts.length; start += counts[face++])
    builder.addFace(corners, start, counts[face]);
  return builder.geometry();
}

function readLayer({ specsByPath: specs }: UsdLayer): Reading {
  const scene = new Scene();
  const visit = (path: string, parent: Placement, depth: number) => {
    checkNesting(depth);
    const fields = specs[path]?.fields ?? {};
    const attribute = (name: string) => {
      const { default: value, timeSamples } = specs[`${path}.${name}`]?.fields ?? {};
      return value ?? (timeSamples as { values: unknown[] } | undefined)?.values[0] ?? fields[name];
    };
    const numbers = (name: string) => {
      const value = attribute(name) ?? [];
      return (typeof value === 'number' ? [value] : value) as ArrayLike<number>;
    };
    const type = `${fields.typeName}`;
    const isShown =
      attribute('visibility') !== 'invisible' && !['proxy', 'guide'].includes(attribute('purpose') as string);
    if (!isShown || fields.active === false || (fields.specifier ?? DEFINED) !== DEFINED || WITHOUT_SURFACE.test(type))
      return;
    if (COMPOSING_FIELDS.some((name) => name in fields)) throw unread('layers or references');
    if (UNREAD_PRIM.test(type)) throw unread(type);

    const placement = primPlacement(parent, (attribute('xformOpOrder') ?? []) as string[], (name) =>
      Array.from(numbers(name)),
    );
    if (type === 'Mesh')
      scene.add(
        geometryOf(numbers('points'), numbers('faceVertexCounts'), numbers('faceVertexIndices')),
        placement,
        path.split('/').at(-1),
      );
    for (const child of (fields.primChildren ?? []) as string[])
      visit(`${path === '/' ? '' : path}/${child}`, placement, depth + 1);
  };
  visit('/', IDENTITY, 0);
  const metres = Number(specs['/']?.fields.metersPerUnit);
  return { mesh: scene.flatten(), names: scene.names, unit: MILLIMETRES.m * (metres > 0 ? metres : USUAL_METRES) };
}

/** A package's first file is its root layer. */
async function readUsd(bytes: Uint8Array): Promise<Reading> {
  const [root] = isZip(bytes) ? (await openArchiveBytes(bytes)).values() : [];
  return readLayer(await parseLayer(root ? await new ByteReader(root).rest() : bytes));
}

/** Where a zip archive's first file has the length of its name, and the name. */
const [NAME_LENGTH_AT, NAME_AT] = [26, 30];

export const usd: Format = {
  name: 'USD',
  extensions: ['.usdz', '.usdc', '.usda', '.usd'],
  recognises: (head) =>
    isZip(head)
      ? /\.usd[ac]?$/i.test(decodeText(head.subarray(NAME_AT, NAME_AT + head[NAME_LENGTH_AT])))
      : [CRATE, '#usda'].some((start) => decodeText(head).startsWith(start)),
  read: async (input) => readUsd(await input.rest()).catch(malformed('USD')),
};
