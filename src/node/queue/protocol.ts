// What a coordinator and a worker say to each other, and where in Redis they say it.
import { createHash } from 'node:crypto';
import { deserialize, serialize } from 'node:v8';
import { DESCRIPTOR_NAMES, recipeOf } from '../../descriptors/descriptors.js';
import { READER_VERSION } from '../../formats/read.js';
import { CLEANING_VERSION } from '../../mesh/clean.js';
import type { QueuedAnswer, QueuedItem, QueuedTask } from './queued-task.js';

/** Raise this when the messages below change, or what a cache entry holds. */
const PROTOCOL_VERSION = 2;

/** Every key starts with it. */
export const PREFIX = 'meshkind';
/** Its version check needs INFO, which hosted servers often refuse. */
export const BULLMQ_OPTIONS = { prefix: PREFIX, skipVersionCheck: true };
/** BullMQ gives a job to another worker after this many deaths, and fails it at the next. */
export const MAX_STALLS = 1;
/** Results that nobody collects, as after a coordinator's death, last this long. */
export const RESULT_SECONDS = 30;

export interface QueuedBatch {
  settings: Omit<QueuedTask, 'roots'>;
  timeLimit?: number;
  items: QueuedItem[];
  /** The ids of the workers that have tried these files, and must decline. */
  tried: string[];
}

/** `answers` holds one for each item, encoded. A worker that declines returns null instead. */
export type JobResult = { worker: Pick<WorkerInfo, 'id' | 'name'>; answers: string } | null;

export interface WorkerInfo {
  id: string;
  /** For messages: its host and process. */
  name: string;
  jobs: number;
  versions: Record<string, string | number>;
}

/** A job's result is JSON, which has no typed arrays. */
export const encodeAnswers = (answers: QueuedAnswer[]): string => serialize(answers).toString('base64');
export const decodeAnswers = (text: string): QueuedAnswer[] => deserialize(Buffer.from(text, 'base64'));

const recipes = DESCRIPTOR_NAMES.map((name) => recipeOf(name));

/** All that two machines must agree on. A descriptor that gains a block keeps its version, but not its settings. */
export const VERSIONS: WorkerInfo['versions'] = Object.fromEntries([
  ['queue version', PROTOCOL_VERSION],
  ['reader version', READER_VERSION],
  ['cleaning version', CLEANING_VERSION],
  ...recipes.map(({ descriptor, version }) => [`${descriptor} descriptor version`, version]),
  ...recipes.map(({ descriptor, settings }) => [`${descriptor} recipe`, JSON.stringify(settings)]),
  ["Node's serialization format", serialize(null)[1]],
]);

/** Machines of other versions use another queue, so they never meet. */
export const QUEUE_NAME = `describe-${createHash('sha256').update(JSON.stringify(VERSIONS)).digest('hex').slice(0, 12)}`;

/** Why a worker is of no use to this release, if it is not. */
export function refusalOf({ name, versions }: WorkerInfo): string | undefined {
  const key = Object.keys({ ...VERSIONS, ...versions }).find((each) => versions[each] !== VERSIONS[each]);
  const difference = key && `its ${key} is ${versions[key]}, and this command's is ${VERSIONS[key]}`;
  return difference && `the worker ${name} is refused: ${difference}; install one release of meshkind on both`;
}
