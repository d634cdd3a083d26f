// STEP. Open CASCADE reads a usual file whole. It knows neither AP242's triangles nor parts in other files, and has too
// little memory for a large assembly, so for those the products are walked here and it is given one solid at a time.
import { MeshkindError } from '../../base/errors.js';
import { checkNesting, compose, IDENTITY, MAX_INSTANCES, tooManyInstances } from '../../mesh/scene.js';
import { isClutter } from '../archive-names.js';
import { gunzipped, isGzip, isZip, openArchiveBytes } from '../packing.js';
import { ByteReader, decodeText, type Format, malformed, readBeside, type Source } from '../source.js';
import { instancesOf, itemsOf, referredFiles, STEP_NAME, type StepInstance } from './step-assembly.js';
import { idOf, StepFile, type StepValue } from './step-file.js';
import { TESSELLATED_BODY, TRIANGULATED, tessellatedGeometry, unitOf } from './step-geometry.js';
import { type CadBody, checkEnd, readingOf, tessellate } from './tessellate.js';

/** The file is held as one string, and none is longer. */
const MAX_STEP_BYTES = 500e6;
/** Past this size Open CASCADE is given the solids apart. */
const WHOLE_BYTES = 40e6;
const NEEDS_WALKING = /TRIANGULATED_|DOCUMENT_FILE/i;
/** The representation that holds each kind of item. */
const BOUNDARY_ITEMS: [RegExp, string][] = [
  [/^FACETED_BREP/, 'FACETED_BREP_SHAPE_REPRESENTATION'],
  [/^(MANIFOLD_SOLID_BREP|BREP_WITH_VOIDS)$/, 'ADVANCED_BREP_SHAPE_REPRESENTATION'],
  [/^(SHELL|FACE)_BASED_SURFACE_MODEL$/, 'MANIFOLD_SURFACE_SHAPE_REPRESENTATION'],
];
/** The name that the standard gives the root of a zipped file. */
const ZIP_ROOT = /^ISO-10303\.p21$/i;

type Beside = Source['sibling'];

function holderOf(file: StepFile, item: StepValue): string | undefined {
  const types = file.typeOf(item) ? [file.typeOf(item)] : [...file.entity(item).records.keys()];
  return BOUNDARY_ITEMS.find(([pattern]) => types.some((type) => pattern.test(type)))?.[1];
}

/** A file of one product, which is this item in its representation's units. */
function fileOfItem(file: StepFile, representation: number, item: StepValue, firstId: number): Uint8Array {
  const context = idOf(file.values({ id: representation }, 'REPRESENTATION')[2]);
  const product = [
    "APPLICATION_CONTEXT('')",
    "PRODUCT_CONTEXT('',@0,'mechanical')",
    "PRODUCT('','','',(@1))",
    "PRODUCT_DEFINITION_FORMATION('','',@2)",
    "PRODUCT_DEFINITION_CONTEXT('part definition',@0,'design')",
    "PRODUCT_DEFINITION('','',@3,@4)",
    "PRODUCT_DEFINITION_SHAPE('','',@5)",
    `${holderOf(file, item)}('',(#${idOf(item)}),#${context})`,
    'SHAPE_DEFINITION_REPRESENTATION(@6,@7)',
  ].map((text, index) => `#${firstId + index}=${text.replace(/@(\d)/g, (_, other) => `#${firstId + Number(other)}`)};`);
  const statements = [
    file.header,
    ...product,
    file.statementsUnder(idOf(item), context).join('\n'),
    'ENDSEC;',
    'END-ISO-10303-21;',
  ];
  return new TextEncoder().encode(statements.join('\n'));
}

/** Reads the files of one assembly, each once. */
class AssemblyReader {
  private readonly files = new Map<string, CadBody[]>();

  constructor(private readonly beside: Beside) {}

  /** `folder` is the file's own, from that of the assembly's root. */
  async bodiesOf(bytes: Uint8Array, folder = '', depth = 0): Promise<CadBody[]> {
    checkNesting(depth);
    if (bytes.length > MAX_STEP_BYTES)
      throw new MeshkindError(
        'TOO_LARGE',
        `it is past the limit of ${MAX_STEP_BYTES / 1e6} MB of STEP; export it as GLB, or its parts apart`,
      );
    checkEnd('STEP', bytes, /END-ISO-10303-21/i);
    const text = decodeText(bytes);
    const isSmall = bytes.length <= WHOLE_BYTES;
    if (isSmall && !NEEDS_WALKING.test(text)) return tessellate('STEP', bytes);

    const file = new StepFile(text);
    const instances = instancesOf(file);
    const items = new Map<number, StepValue[]>();
    for (const shape of new Set(instances.flatMap(({ representations }) => representations)))
      items.set(shape, itemsOf(file, shape));
    const isBoundary = (item: StepValue) => holderOf(file, item) !== undefined;
    const isWhole = isSmall && [...items.values()].some((own) => own.some(isBoundary));
    const bodies = isWhole ? await tessellate('STEP', bytes) : [];
    const [shapes, firstId] = [new Map<number, CadBody[]>(), file.lastId + 1];
    const read = async (shape: number, item: StepValue): Promise<CadBody[]> =>
      isBoundary(item)
        ? tessellate('STEP', fileOfItem(file, shape, item, firstId))
        : [{ geometry: tessellatedGeometry(file, item, unitOf(file, shape)), placement: IDENTITY, hasGap: false }];
    const isTriangles = (item: StepValue) =>
      [TESSELLATED_BODY, TRIANGULATED].some((type) => type.test(file.typeOf(item)));

    for (const instance of instances) {
      const own = instance.representations.flatMap((shape) =>
        (items.get(shape) ?? []).map((item) => ({ shape, item })),
      );
      // A part may have both, and its triangles are then only a view of it.
      const boundaries = own.filter(({ item }) => isBoundary(item));
      const chosen = boundaries.length > 0 ? boundaries : own.filter(({ item }) => isTriangles(item));
      if (boundaries.length > 0 && isWhole) continue;
      for (const { shape, item } of chosen) {
        if (!shapes.has(idOf(item))) shapes.set(idOf(item), await read(shape, item));
        place(bodies, shapes.get(idOf(item)) as CadBody[], instance, instance.name);
      }
      for (const name of chosen.length > 0 ? [] : instance.files)
        place(bodies, await this.referred(name, folder, depth), instance);
    }
    return bodies;
  }

  private async referred(given: string, folder: string, depth: number): Promise<CadBody[]> {
    // Exporters also write the absolute path that a part had on their own machine.
    const name = given.replaceAll('\\', '/').replace(/^([a-z][\w+.-]*:|\/).*\/|^[a-z]:|^\//i, '');
    const path = folder + name;
    if (!this.beside)
      throw new MeshkindError(
        'NOT_FOUND',
        `its part ${name} is a separate file; give the assembly by its path, or export it as one file`,
      );
    const known = this.files.get(path);
    if (known) return known;
    const bytes = await readBeside(this.beside, path);
    const bodies = await (isZip(bytes)
      ? bodiesInZip(bytes, depth + 1)
      : this.bodiesOf(await unpacked(bytes), path.replace(/[^/]*$/, ''), depth + 1)
    ).catch((error) => {
      throw error instanceof MeshkindError && !error.message.startsWith('in its part')
        ? new MeshkindError(error.code, `in its part ${path}, ${error.message}`)
        : error;
    });
    this.files.set(path, bodies);
    return bodies;
  }
}

function place(into: CadBody[], bodies: CadBody[], { name, placement }: StepInstance, ownName?: string): void {
  for (const body of bodies)
    if (
      into.push({ ...body, name: ownName ?? body.name ?? name, placement: compose(placement, body.placement) }) >
      MAX_INSTANCES
    )
      throw tooManyInstances();
}

async function unpacked(bytes: Uint8Array): Promise<Uint8Array> {
  return isGzip(bytes)
    ? new ByteReader(await gunzipped({ name: '', size: bytes.length, chunks: () => [bytes] })).rest()
    : bytes;
}

/** The STEP files that this one takes its parts from, as it writes their names. */
export function stepReferences(text: string): string[] {
  return /DOCUMENT_FILE/i.test(text) ? referredFiles(new StepFile(text)) : [];
}

/** The root is the file that the standard names, or else the one that no other refers to. */
async function bodiesInZip(bytes: Uint8Array, depth = 0): Promise<CadBody[]> {
  const entries = await openArchiveBytes(bytes);
  const beside = async (name: string) => {
    const entry = entries.get(name.replace(/^(\.\/)+/, ''));
    if (!entry)
      throw new MeshkindError('NOT_FOUND', `it refers to ${name}, which is not in the archive; export it again`);
    return new ByteReader(entry).rest();
  };
  const names = [...entries.keys()].filter((name) => STEP_NAME.test(name) && !name.split('/').some(isClutter));
  const baseName = (path: string) => path.replace(/^.*[/\\]/, '');
  let roots = names.some((name) => ZIP_ROOT.test(name)) ? names.filter((name) => ZIP_ROOT.test(name)) : names;
  for (const name of roots.length > 1 ? names : []) {
    const referred = new Set(stepReferences(decodeText(await beside(name))).map(baseName));
    roots = roots.filter((root) => !referred.has(baseName(root)));
  }
  if (roots.length !== 1)
    throw new MeshkindError(
      'UNKNOWN_FORMAT',
      `this is a zip archive of ${roots.length} STEP models, not of one; end its name in .zip`,
    );
  return new AssemblyReader(beside).bodiesOf(await beside(roots[0]), roots[0].replace(/[^/]*$/, ''), depth);
}

export const step: Format = {
  name: 'STEP',
  extensions: ['.step', '.stp', '.stpz', '.p21'],
  recognises: (head) => /^\s*ISO-10303-21/i.test(decodeText(head)),
  read: async (input, { sibling }) =>
    readingOf(await new AssemblyReader(sibling).bodiesOf(await input.rest()).catch(malformed('STEP'))),
};

/** `.stpZ` is gzip from some exporters, and zip from others. */
export const zippedStep: Format = {
  ...step,
  read: async (input) => readingOf(await bodiesInZip(await input.rest()).catch(malformed('STEP'))),
};
