// Tells meshkind's own files apart by their first bytes, whatever they are called.
import { open, stat } from 'node:fs/promises';
import { npy } from '../../formats/points/npy.js';
import { signatureOf } from '../../methods/tensor-file.js';

export type FileKind = 'model' | 'checkpoint' | 'library' | 'report' | 'split' | 'labels' | 'arrays' | 'onnx';

const HEAD_BYTES = 256;

/** Matched against the bytes as Latin-1. The first that fits counts. */
const SIGNATURES: [FileKind, RegExp][] = [
  ['library', /^SQLite format 3\0.{52}MKLB/s],
  ['report', /^(\xef\xbb\xbf)?\s*<(!doctype html|html)/i],
  ['split', /^path,label,split\n/],
  ['arrays', /^(\x93NUMPY|PAR1|PK.{28}values\.npy|path,extent1,|path,label,extent1,)/s],
  ['labels', /^path,label[,\n]/],
];

/** An ONNX file has no signature, but starts with its version as field 1. */
const ONNX_FIRST_BYTE = 0x08;

async function headOf(path: string): Promise<Buffer> {
  // Opening a named pipe would wait for its writer.
  if (!(await stat(path)).isFile()) return Buffer.alloc(0);
  const file = await open(path);
  const { buffer, bytesRead } = await file.read(Buffer.alloc(HEAD_BYTES), 0, HEAD_BYTES, 0).finally(() => file.close());
  return buffer.subarray(0, bytesRead);
}

/** Undefined for a folder, for a file of any other kind, and for one that cannot be read. */
export async function fileKindOf(path: string): Promise<FileKind | undefined> {
  const head = await headOf(path).catch(() => Buffer.alloc(0));
  const format = signatureOf(head)?.format;
  if (format === 'meshkind-model') return 'model';
  if (format === 'meshkind-checkpoint') return 'checkpoint';
  if (/\.onnx$/i.test(path) && head[0] === ONNX_FIRST_BYTE) return 'onnx';
  if (npy.shared?.holds(head)) return undefined;
  const [kind] = SIGNATURES.find(([, signature]) => signature.test(head.toString('latin1'))) ?? [];
  return kind ?? (/\.html?$/i.test(path) && head.length > 0 ? 'report' : undefined);
}
