// What a coordinator and a worker say to each other, and where in Redis they say it.
import type { Skipped } from '../../base/errors.js';
import { DESCRIPTOR_NAMES, type Recipe, recipeOf } from '../../descriptors/descriptors.js';
import { READER_VERSION } from '../../formats/read.js';
import { decodeText } from '../../formats/source.js';
import { CLEANING_VERSION } from '../../mesh/clean.js';
import type { FileLocation, MeshItem } from '../inputs/items.js';
import type { CacheEntry } from '../workers/tasks/describe.js';

/** Raise this when the messages below change. */
const PROTOCOL_VERSION = 1;

/** Every key starts with it. */
export const PREFIX = 'meshkind';

/** The list that holds one run's replies. */
export function repliesKey(run: string): string {
  return `${PREFIX}:replies:${run}`;
}

/** A file, by absolute paths. */
export interface QueuedItem extends Pick<MeshItem, 'path' | 'size' | 'part' | 'transform'> {
  place: FileLocation;
  /** The same with its links followed, for a worker that lacks the links. */
  real?: Pick<FileLocation, 'file' | 'root'>;
}

export interface QueuedBatch {
  recipe: Recipe;
  parts?: boolean;
  timeLimit?: number;
  items: QueuedItem[];
}

export interface JobData {
  run: string;
  batch: QueuedBatch;
}

/** The file that a worker read, by its stamp and the hash of its bytes. */
export interface Seen {
  stamp: string;
  content: string;
}

export type Answer = { seen: Seen; entry: CacheEntry } | { seen?: Seen; error: Skipped['error'] };

export interface JobAnswers {
  job: string;
  /** One for each item. */
  answers: Answer[];
}

const NEW_LINE = 0x0a;
const ARRAYS = { Int8Array, Float32Array };

/**
 * A line of JSON, and then the bytes of its arrays in turn. Base64 would cost a few percent of the throughput, and V8's
 * own format may not open in an older Node.
 */
export function encodeReply(reply: JobAnswers): Uint8Array {
  const arrays: Uint8Array[] = [];
  const line = JSON.stringify(reply, (key, value) => {
    if (key !== 'values') return value;
    arrays.push(new Uint8Array(value.buffer, value.byteOffset, value.byteLength));
    return { type: value.constructor.name, length: value.byteLength };
  });
  return Buffer.concat([Buffer.from(`${line}\n`), ...arrays]);
}

export function decodeReply(bytes: Uint8Array): JobAnswers {
  let end = bytes.indexOf(NEW_LINE) + 1;
  return JSON.parse(decodeText(bytes.subarray(0, end)), (key, value) => {
    if (key !== 'values') return value;
    end += value.length;
    return new ARRAYS[value.type as keyof typeof ARRAYS](
      new Uint8Array(bytes.subarray(end - value.length, end)).buffer,
    );
  });
}

export type Versions = Record<string, string | number>;

/** All that two machines must agree on. A descriptor that gains a block keeps its version, but not its settings. */
export function ownVersions(): Versions {
  const recipes = DESCRIPTOR_NAMES.map((name) => recipeOf(name));
  return Object.fromEntries([
    ['queue version', PROTOCOL_VERSION],
    ['reader version', READER_VERSION],
    ['cleaning version', CLEANING_VERSION],
    ...recipes.map(({ descriptor, version }) => [`${descriptor} descriptor version`, version]),
    ...recipes.map(({ descriptor, settings }) => [`${descriptor} recipe`, JSON.stringify(settings)]),
  ]);
}

/** The first way in which a worker differs from this release, in words. */
export function versionDifference(theirs: Versions): string | undefined {
  const [name, own] = Object.entries(ownVersions()).find(([key, value]) => theirs[key] !== value) ?? [];
  return name && `its ${name} is ${theirs[name]}, and this command's is ${own}`;
}
