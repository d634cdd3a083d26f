// FBX and COLLADA, which Assimp turns into GLB.

import { decoders } from '#decoders';
import { MeshkindError } from '../base/errors.js';
import { MILLIMETRES } from '../mesh/units.js';
import { readGltf } from './gltf.js';
import { decodeText, type Format, malformed, type Reading } from './source.js';

/** An FBX file's global settings come before its objects, after a thumbnail at most. */
const FBX_SETTINGS_BYTES = 1 << 21;

async function convert(format: string, bytes: Uint8Array): Promise<Reading> {
  // A used instance keeps its memory and can crash on the next file, so each file gets a fresh one.
  const assimp = await decoders.assimp({ print() {}, printErr() {} });
  const files = new assimp.FileList();
  files.AddFile(`mesh.${format.toLowerCase()}`, bytes);
  const result = assimp.ConvertFileList(files, 'glb2');
  if (!result.IsSuccess() || result.FileCount() === 0) {
    throw new MeshkindError(
      'MALFORMED',
      `Assimp cannot read this ${format} file: it is damaged, cut short, too old, or has no mesh; export it again`,
    );
  }
  return readGltf(result.GetFile(0).GetContent().slice(), { atRest: true });
}

/** The file's UnitScaleFactor, which counts centimetres. In a binary file it is a double after three strings. */
function fbxUnit(bytes: Uint8Array): number {
  const head = bytes.subarray(0, FBX_SETTINGS_BYTES);
  const text = new TextDecoder('latin1').decode(head);
  const written = /"UnitScaleFactor",(?:\s*"[^"]*",)+\s*([\d.eE+-]+)/.exec(text);
  const binary = /\0UnitScaleFactor(?:S[^\0]?\0{3,4}[a-zA-Z]*?){2,3}D/.exec(text);
  const end = binary ? binary.index + binary[0].length : head.length;
  const factor =
    end + 8 <= head.length ? new DataView(head.buffer, head.byteOffset).getFloat64(end, true) : Number(written?.[1]);
  return MILLIMETRES.cm * (factor > 0 && Number.isFinite(factor) ? factor : 1);
}

export const fbx: Format = {
  name: 'FBX',
  extensions: ['.fbx'],
  recognises: (head) => /^(Kaydara FBX Binary|\s*; FBX \d)/.test(decodeText(head)),
  async read(input) {
    const bytes = await input.rest();
    return { ...(await convert('FBX', bytes).catch(malformed('FBX'))), unit: fbxUnit(bytes) };
  },
};

export const dae: Format = {
  name: 'DAE',
  extensions: ['.dae'],
  recognises: (head) => /^\s*<[\s\S]*<COLLADA\s|^\s*<COLLADA\s/.test(decodeText(head)),
  // Assimp applies the file's unit itself.
  read: async (input) => ({
    ...(await convert('DAE', await input.rest()).catch(malformed('DAE'))),
    unit: MILLIMETRES.m,
  }),
};
