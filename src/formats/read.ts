import { MeshkindError } from '../base/errors.js';
import { threeMf } from './3mf/3mf.js';
import { iges } from './cad/iges.js';
import { step, zippedStep } from './cad/step.js';
import { dae } from './collada/collada.js';
import { fbx } from './fbx/fbx.js';
import { gltf } from './gltf.js';
import { impostorMessage } from './impostors.js';
import { obj } from './obj.js';
import { off } from './off.js';
import { gunzipped, isGzip, isZip } from './packing.js';
import { ply } from './ply.js';
import { las } from './points/las.js';
import { npy } from './points/npy.js';
import { pcd } from './points/pcd.js';
import { pointText } from './points/text.js';
import { SNIFFED_BYTES } from './points/text-layout.js';
import { ByteReader, checkFileSize, type Format, fromUtf16, type Reading, type Source } from './source.js';
import { hasBinaryLength, stl } from './stl.js';
import { usd } from './usd/usd.js';

/** In the order tried: OBJ and XYZ have no signature, so they come last. */
const FORMATS: Format[] = [stl, ply, off, usd, threeMf, gltf, step, iges, fbx, dae, pcd, las, npy, obj, pointText];
/** Raise this when the same bytes would read differently: it is part of the cache key. */
export const READER_VERSION = 6;
export const FORMAT_NAMES = FORMATS.map((format) => format.name).join(', ');

/** Meshes and archives that have no reader. In a folder they are reported, and not passed over as clutter. */
const UNREAD_EXTENSION = new RegExp(
  `\\.(${[
    '3ds|amf|blend|c4d|drc|e57|kmz|lwo|max|skp|vtk|vtp|wrl|x3d|zae',
    '3dm|3dxml|catpart|catproduct|dwg|dxf|f3[dz]|fcstd|iam|ipt|jt|sldasm|sldprt|x_[bt]',
    '7z|bz2|rar|tar|tgz|xz|zst',
  ].join('|')})(\\.gz)?$`,
  'i',
);
const HEAD_BYTES = 1024;
const BYTE_ORDER_MARK = [0xef, 0xbb, 0xbf];

const UTF_16_MARKS = new Map<number, 'utf-16le' | 'utf-16be'>([
  [0xfffe, 'utf-16le'],
  [0xfeff, 'utf-16be'],
]);

function utf16Encoding(head: Uint8Array) {
  return UTF_16_MARKS.get((head[0] << 8) | head[1]);
}

function formatByName(name: string, extensionsOf = (format: Format) => format.extensions): Format | undefined {
  const plain = name.toLowerCase().replace(/\.gz$/, '');
  return FORMATS.find((format) => extensionsOf(format).some((extension) => plain.endsWith(extension)));
}

function formatSharing(name: string): Format | undefined {
  return formatByName(name, ({ shared }) => shared?.extensions ?? []);
}

/** Whether a file of this name, such as `a.csv`, may hold points or something else. `holdsPoints` tells which. */
export function hasSharedExtension(name: string): boolean {
  return formatSharing(name) !== undefined;
}

/** Whether a file with a shared extension is a cloud, by its start. One that cannot be read is not. */
export async function holdsPoints(source: Source): Promise<boolean> {
  const shared = formatSharing(source.name)?.shared;
  if (!shared) return false;
  try {
    const input = new ByteReader(/\.gz$/i.test(source.name) ? await gunzipped(source) : source);
    await input.fill(SNIFFED_BYTES).finally(() => input.close());
    const head = input.bytes.subarray(0, SNIFFED_BYTES);
    const encoding = utf16Encoding(head);
    return shared.holds(encoding ? new TextEncoder().encode(new TextDecoder(encoding).decode(head)) : head);
  } catch (error) {
    if (error instanceof MeshkindError) return false;
    throw error;
  }
}

/** All that a file's name adds to how it is read. */
export function formatHint(name: string): string | undefined {
  return formatByName(name)?.name;
}

export function hasMeshExtension(name: string): boolean {
  return formatByName(name) !== undefined || UNREAD_EXTENSION.test(name);
}

function unreadFormat(): MeshkindError {
  return new MeshkindError(
    'UNKNOWN_FORMAT',
    `not a format that meshkind reads; unpack it, or export it as one of ${FORMAT_NAMES}`,
  );
}

function chooseFormat(name: string, head: Uint8Array, size: number): Format {
  if (isZip(head) && formatByName(name) === step) return zippedStep;
  const recognised = FORMATS.find((format) => format.recognises(head, size));
  if (recognised) return recognised;
  const impostor = impostorMessage(head);
  if (impostor) throw new MeshkindError('UNKNOWN_FORMAT', impostor);
  const named = formatByName(name) ?? formatSharing(name) ?? FORMATS.find(({ shared }) => shared?.holds(head));
  if (!named) throw unreadFormat();
  if (named !== stl && head.includes(0))
    throw new MeshkindError('UNKNOWN_FORMAT', `this is binary data, not ${named.name}; export it again`);
  return named;
}

/** Reads a whole file, gzipped or not, as one mesh, without cleaning it. */
export async function readSource(source: Source, isUnpacked = false): Promise<Reading & { format: string }> {
  if (UNREAD_EXTENSION.test(source.name)) throw unreadFormat();
  checkFileSize(source.size);
  const input = new ByteReader(source);
  try {
    await input.fill(HEAD_BYTES);
    // A binary STL's free-text header may start with anything.
    if (!hasBinaryLength(input.bytes, input.remaining)) {
      if (isGzip(input.bytes) && isUnpacked)
        throw new MeshkindError('TOO_LARGE', 'it is gzipped twice, and the limit is once; unpack it first');
      if (isGzip(input.bytes)) return await readSource(await gunzipped(source), true);
      const encoding = utf16Encoding(input.bytes);
      if (encoding) return await readSource(await fromUtf16(source, encoding), isUnpacked);
      if (BYTE_ORDER_MARK.every((byte, at) => input.bytes[at] === byte)) input.consume(BYTE_ORDER_MARK.length);
    }
    const format = chooseFormat(source.name, input.bytes.subarray(0, HEAD_BYTES), input.remaining);
    const reading = await format.read(input, source);
    await input.finish();
    return { ...reading, format: format.name };
  } finally {
    await input.close();
  }
}
