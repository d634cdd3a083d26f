// Gzip and zip. A few kilobytes of either can claim terabytes, so sizes are checked before and while unpacking.
import { decoders } from '#decoders';
import { spans } from '../base/arrays.js';
import { MeshkindError } from '../base/errors.js';
import { type Chunks, MAX_FILE_BYTES, type Source } from './source.js';

/** Text meshes pack about tenfold, very regular ones a hundredfold, and zeros a thousandfold. */
const MAX_RATIO = 400;
/** Up to this size any ratio passes, and a gzipped file is unpacked only once. */
const SMALL_BYTES = 1 << 26;
/** The unpacker is fed this much at a time, which bounds what it can give back at once. */
const SLICE_BYTES = 1 << 14;
/** Lets the unpacker work on while a chunk is being parsed. */
const CHUNKS_AHEAD = 16;
const MAX_ENTRIES = 1_000_000;
/** Stored, Deflate and Deflate64. */
const ZIP_METHODS = [0, 8, 9];

function checkUnpackedSize(size: number, packedSize: number): void {
  if (size <= SMALL_BYTES || (size <= MAX_RATIO * packedSize && size <= MAX_FILE_BYTES)) return;
  const limit = size > MAX_FILE_BYTES ? `${MAX_FILE_BYTES / 2 ** 30} GB` : `${MAX_RATIO} times its packed size`;
  throw new MeshkindError('TOO_LARGE', `it unpacks past the limit of ${limit}; if it is a real mesh, unpack it first`);
}

function damaged(kind: string, error: unknown): MeshkindError {
  if (error instanceof MeshkindError) return error;
  return new MeshkindError('MALFORMED', `the ${kind} is damaged (${(error as Error).message}); download it again`);
}

/** Yields what comes out of `stream` while `fill` writes into it. */
async function* drain(
  kind: string,
  stream: ReadableWritablePair<Uint8Array>,
  fill: (into: WritableStream) => Promise<unknown>,
): AsyncGenerator<Uint8Array> {
  const reader = stream.readable.getReader();
  let failure: unknown;
  const filling = fill(stream.writable).catch((error) => {
    failure = error;
    return reader.cancel().catch(() => {});
  });
  try {
    for (let next = await reader.read(); !next.done; next = await reader.read()) yield next.value;
    await filling;
    if (failure) throw failure;
  } catch (error) {
    throw damaged(kind, error);
  } finally {
    await reader.cancel().catch(() => {});
  }
}

export function isGzip(head: Uint8Array): boolean {
  return head[0] === 0x1f && head[1] === 0x8b && head[2] === 8;
}

export function isZip(head: Uint8Array): boolean {
  return head[0] === 0x50 && head[1] === 0x4b && head[2] === 3 && head[3] === 4;
}

function gunzip(source: Source): AsyncGenerator<Uint8Array> {
  return drain('gzip file', new DecompressionStream('gzip') as ReadableWritablePair<Uint8Array>, async (into) => {
    const writer = into.getWriter();
    for await (const chunk of source.chunks())
      for (const span of spans(chunk.length, SLICE_BYTES)) await writer.write(chunk.subarray(...span));
    await writer.close();
  });
}

/** Gzip does not state its size past 4 GB, so a first pass counts it. That pass also checks the checksum. */
export async function gunzipped(source: Source): Promise<Source> {
  const kept: Uint8Array[] = [];
  let size = 0;
  for await (const chunk of gunzip(source)) {
    size += chunk.length;
    checkUnpackedSize(size, source.size);
    if (size <= SMALL_BYTES) kept.push(chunk);
  }
  return {
    ...source,
    name: source.name.replace(/\.gz$/i, ''),
    size,
    chunks: size <= SMALL_BYTES ? () => kept : () => gunzip(source),
  };
}

export interface ArchiveEntry {
  size: number;
  chunks(): Chunks;
}

/** As unpackers do, this drops whatever would lead out of the archive: a root, a drive and steps upwards. */
function pathInside(name: string): string {
  return name
    .replace(/^[a-z]:/i, '')
    .split(/[/\\]/)
    .filter((step) => !['', '.', '..'].includes(step))
    .join('/');
}

/** The files in a zip archive, by their path in it. `readRange` gives the archive's own bytes. */
export async function openArchive(
  size: number,
  readRange: (start: number, length: number) => Promise<Uint8Array>,
): Promise<Map<string, ArchiveEntry>> {
  const zip = await decoders.zip();
  const reader = Object.assign(new zip.Reader(undefined), { size, readUint8Array: readRange });
  const entries = new Map<string, ArchiveEntry>();
  try {
    for await (const entry of new zip.ZipReader(reader, {
      useWebWorkers: false,
      checkCrc32: true,
      // The library would refuse a whole archive for one name that starts at the root.
      filenameValidation: 'tolerant',
    }).getEntriesGenerator()) {
      if (entry.directory) continue;
      if (entries.size === MAX_ENTRIES)
        throw new MeshkindError(
          'TOO_LARGE',
          `the archive is past the limit of ${MAX_ENTRIES / 1e6} million files; unpack it first`,
        );
      const chunks = () => {
        if (entry.encrypted) throw new MeshkindError('UNREADABLE', 'it is locked with a password; unpack it first');
        if (!ZIP_METHODS.includes(entry.compressionMethod))
          throw new MeshkindError('UNKNOWN_FORMAT', 'it is packed by another method than Deflate; unpack it first');
        checkUnpackedSize(entry.uncompressedSize, entry.compressedSize);
        return drain('zip archive', new TransformStream({}, undefined, { highWaterMark: CHUNKS_AHEAD }), (into) =>
          entry.getData(into),
        );
      };
      entries.set(pathInside(entry.filename), { size: entry.uncompressedSize, chunks });
    }
  } catch (error) {
    throw damaged('zip archive', error);
  }
  return entries;
}

export function openArchiveBytes(bytes: Uint8Array): Promise<Map<string, ArchiveEntry>> {
  return openArchive(bytes.length, async (start, length) => bytes.slice(start, start + length));
}
