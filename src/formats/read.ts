import { MeshkindError } from '../base/errors.js';
import type { Mesh } from '../mesh/mesh.js';
import { obj } from './obj.js';
import { off } from './off.js';
import { ply } from './ply.js';
import { ByteReader, decodeText, type Format, type Source } from './source.js';
import { hasBinaryLength, stl } from './stl.js';

/** In the order tried: OBJ has no signature, so it comes last. */
const FORMATS: Format[] = [stl, ply, off, obj];
/** Raise this when the same bytes would read differently: it is part of the cache key. */
export const READER_VERSION = 1;
export const FORMAT_NAMES = FORMATS.map((format) => format.name)
  .sort()
  .join(', ');

const UNREAD_EXTENSION = /\.(3mf|gltf|glb|step|stp|iges|igs|fbx|dae|(off|obj|stl|ply)\.gz)$/i;
const HEAD_BYTES = 1024;
const BYTE_ORDER_MARK = [0xef, 0xbb, 0xbf];

/** Files that turn up under a mesh's name, by how they start. */
const IMPOSTORS: [RegExp, string][] = [
  [/^$/, 'the file is empty; download or export it again'],
  [/^version https:\/\/git-lfs/, 'this is a Git LFS pointer, not the mesh; run "git lfs pull"'],
  [/^\s*<(!doctype html|html|head|body)/i, 'this is an HTML page, not a mesh; download the file again'],
  [/^\ufffd\ufffd(.\0|\0.){2}/s, 'this is UTF-16 text; save it as UTF-8 or ASCII'],
];

function formatByName(name: string): Format | undefined {
  return FORMATS.find((format) => name.toLowerCase().endsWith(format.extension));
}

/** All that a file's name adds to how it is read. */
export function formatHint(name: string): string | undefined {
  return formatByName(name)?.name;
}

/** Includes formats that have no reader, so that such a file in a folder is reported and not passed over. */
export function hasMeshExtension(name: string): boolean {
  return formatByName(name) !== undefined || UNREAD_EXTENSION.test(name);
}

function chooseFormat(name: string, head: Uint8Array, size: number): Format {
  const recognised = FORMATS.find((format) => format.recognises(head, size));
  if (recognised) return recognised;
  const impostor = IMPOSTORS.find(([start]) => start.test(decodeText(head)));
  const named = formatByName(name);
  if (named && !impostor) return named;
  throw new MeshkindError(
    'UNKNOWN_FORMAT',
    impostor?.[1] ?? `not a format that meshkind reads; export it as one of ${FORMAT_NAMES}`,
  );
}

/** Reads a whole file as one mesh, without cleaning it. */
export async function readSource(source: Source): Promise<{ mesh: Mesh; format: string }> {
  const input = new ByteReader(source);
  try {
    await input.fill(HEAD_BYTES);
    const isMarked = BYTE_ORDER_MARK.every((byte, at) => input.bytes[at] === byte);
    // A binary STL's free-text header may start with the mark too.
    if (isMarked && !hasBinaryLength(input.bytes, input.remaining)) input.consume(BYTE_ORDER_MARK.length);
    const format = chooseFormat(source.name, input.bytes.subarray(0, HEAD_BYTES), input.remaining);
    return { mesh: await format.read(input), format: format.name };
  } finally {
    await input.close();
  }
}
