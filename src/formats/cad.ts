// STEP and IGES, tessellated by Open CASCADE.

import type { CadNode } from 'occt-import-js';
import { decoders } from '#decoders';
import { MeshkindError } from '../base/errors.js';
import { ownName } from '../mesh/names.js';
import { IDENTITY, Scene } from '../mesh/scene.js';
import { MILLIMETRES } from '../mesh/units.js';
import { decodeText, type Format, malformed, type Reading, truncated } from './source.js';

/** Chords stay within a two-thousandth of the part's size, and a circle has about 30 sides. */
const TESSELLATION = {
  linearUnit: 'millimeter',
  linearDeflectionType: 'bounding_box_ratio',
  linearDeflection: 0.0005,
  angularDeflection: 0.4,
};
const TAIL_BYTES = 4096;

let occt: ReturnType<typeof decoders.occt> | undefined;

/** For each mesh's number, the name of the innermost product that holds it. */
function productNames(node: CadNode, outerName?: string, names = new Map<number, string | undefined>()) {
  const name = ownName(node.name) ?? outerName;
  for (const mesh of node.meshes) names.set(mesh, name);
  for (const child of node.children) productNames(child, name, names);
  return names;
}

async function tessellate(format: 'STEP' | 'IGES', bytes: Uint8Array): Promise<Reading> {
  occt ??= decoders.occt({ print() {}, printErr() {} });
  const library = await occt;
  try {
    const { success, root, meshes } = library[format === 'STEP' ? 'ReadStepFile' : 'ReadIgesFile'](bytes, TESSELLATION);
    if (!success) throw new MeshkindError('MALFORMED', `Open CASCADE cannot read this ${format} file; export it again`);
    const scene = new Scene();
    const products = productNames(root);
    for (const [number, { name, attributes, index }] of meshes.entries())
      scene.add(
        { positions: attributes.position.array, indices: index.array },
        IDENTITY,
        ownName(name) ?? products.get(number),
      );
    // A STEP file's meshes are its solids, and an IGES file's are loose surfaces.
    return {
      mesh: scene.flatten(),
      names: scene.names,
      unit: MILLIMETRES.mm,
      items: format === 'STEP' ? meshes.map(({ index }) => index.array.length / 3) : undefined,
    };
  } catch (error) {
    // A failure may leave the library's memory in any state.
    occt = undefined;
    return malformed(format)(error);
  }
}

/** Open CASCADE gives the faces that it has met without a word, so the file's last line is checked first. */
function cadFormat(name: 'STEP' | 'IGES', extensions: string[], start: RegExp, end: RegExp): Format {
  return {
    name,
    extensions,
    recognises: (head) => start.test(decodeText(head)),
    async read(input) {
      const bytes = await input.rest();
      if (!end.test(decodeText(bytes.subarray(-TAIL_BYTES)))) throw truncated(`before the closing line of ${name}`);
      return tessellate(name, bytes);
    },
  };
}

export const step = cadFormat('STEP', ['.step', '.stp', '.stpz', '.p21'], /^\s*ISO-10303-21/i, /END-ISO-10303-21/i);
export const iges = cadFormat('IGES', ['.iges', '.igs'], /^.{72}S[ 0]*1\s/, /T[ 0]{6}1/);
