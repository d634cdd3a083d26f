// FBX 6 and 7, as text or binary. Only geometry is read, as it was saved: no animation is played.
import { decoders } from '#decoders';
import { MeshkindError } from '../../base/errors.js';
import { ownName } from '../../mesh/names.js';
import { type Geometry, IDENTITY, type Placement } from '../../mesh/scene.js';
import { MILLIMETRES } from '../../mesh/units.js';
import { ShownMeshes } from '../shown-meshes.js';
import { decodeText, type Format, malformed, type Reading } from '../source.js';
import { binaryVersion, parseBinary } from './binary.js';
import { meshesOf, placeMesh } from './mesh.js';
import { FbxNodes } from './nodes.js';
import { type FbxObject, objectsIn, type Properties, propertiesOf } from './objects.js';
import { childOf, type FbxRecord } from './record.js';
import { parseText } from './text.js';

const BINARY_MARK = 'Kaydara FBX Binary';
const OLDEST_VERSION = 6000;

function checkVersion(version: number): void {
  if (version < OLDEST_VERSION)
    throw new MeshkindError(
      'UNKNOWN_FORMAT',
      `this is FBX ${version / 1000}, and only 6 and later are read; export it again as FBX 7`,
    );
}

async function parse(bytes: Uint8Array): Promise<FbxRecord> {
  if (decodeText(bytes.subarray(0, BINARY_MARK.length)) === BINARY_MARK) {
    checkVersion(binaryVersion(bytes));
    return parseBinary(bytes, (await decoders.zlib()).unzlibSync);
  }
  const head = decodeText(bytes.subarray(0, 1024));
  if (!/; FBX \d|FBXHeaderExtension:|^\s*(Objects|Definitions):/m.test(head))
    throw new MeshkindError(
      'UNKNOWN_FORMAT',
      'it is named as FBX, but does not start as one; check what kind of file it is',
    );
  checkVersion(Number(/FBXVersion:\s*(\d{4})/.exec(head)?.[1] ?? 1000 * Number(/; FBX (\d\.\d)/.exec(head)?.[1])));
  return parseText(bytes);
}

/** Turns the file's up axis to y, and its front to z. A left-handed file is thereby mirrored, as its viewers show it. */
function axesOf(settings: Properties): Placement {
  const axes = ['CoordAxis', 'UpAxis', 'FrontAxis'].map((name) => ({
    axis: settings.get(name)?.[0],
    sign: (settings.get(`${name}Sign`)?.[0] ?? 1) < 0 ? -1 : 1,
  }));
  if (![0, 1, 2].every((wanted) => axes.some(({ axis }) => axis === wanted))) return IDENTITY;
  return IDENTITY.map((usual, at) => (at % 4 === 3 ? usual : axes[at % 4].axis === at >> 2 ? axes[at % 4].sign : 0));
}

async function readFbx(bytes: Uint8Array): Promise<Reading> {
  const root = await parse(bytes);
  const objects = objectsIn(root);
  const settings = propertiesOf(childOf(root, 'GlobalSettings') ?? childOf(childOf(root, 'Objects'), 'GlobalSettings'));
  const nodes = new FbxNodes(axesOf(settings));
  const [shown, shared] = [new ShownMeshes(), new Map<FbxObject, Geometry>()];
  const instances = objects.flatMap((model) => (model.isModel ? meshesOf(model).map((mesh) => ({ model, mesh })) : []));
  if (instances.length === 0 && objects.some(({ kind }) => /^(Trim)?Nurb(sSurface)?$|^Patch$/.test(kind)))
    throw new MeshkindError(
      'NO_SURFACE',
      'it has NURBS surfaces and no mesh; convert them to polygons, and export it again',
    );
  for (const { model, mesh } of instances)
    shown.add({
      role: nodes.of(model).role,
      name: ownName(model.name),
      place: () => placeMesh(model, mesh, nodes, shared),
    });
  const scene = shown.scene();
  const [centimetres = 1] = settings.get('UnitScaleFactor') ?? [];
  const unit = MILLIMETRES.cm * (centimetres > 0 && Number.isFinite(centimetres) ? centimetres : 1);
  return { mesh: scene.flatten(), unit, names: scene.names };
}

export const fbx: Format = {
  name: 'FBX',
  extensions: ['.fbx'],
  recognises: (head) => /^(Kaydara FBX Binary|\s*; FBX \d)/.test(decodeText(head)),
  read: async (input) => readFbx(await input.rest()).catch(malformed('FBX')),
};
