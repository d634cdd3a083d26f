// Which workers are alive. Each has a BullMQ queue of its own, named by its id, and a record that expires unless renewed.
import type { Redis } from 'ioredis';
import { PREFIX, type Versions } from './protocol.js';

export interface Member {
  id: string;
  /** For messages: its host and process. */
  name: string;
  jobs: number;
  versions: Versions;
}

export const BEAT_MILLISECONDS = 1000;
/** A worker that misses this many beats is taken for dead. If it is not, some work is done twice and counted once. */
const BEATS_TO_LIVE = 5;
const KEYS_A_SCAN = 10_000;

/** Every id that may have keys, so that whoever finds a worker dead can delete them. */
const IDS = `${PREFIX}:workers`;

const recordKey = (id: string) => `${PREFIX}:${id}:record`;

export async function enrol(redis: Redis, id: string): Promise<void> {
  await redis.sadd(IDS, id);
}

export async function announce(redis: Redis, member: Member): Promise<void> {
  await Promise.all([
    redis.set(recordKey(member.id), JSON.stringify(member), 'PX', BEATS_TO_LIVE * BEAT_MILLISECONDS),
    enrol(redis, member.id),
  ]);
}

/** Deletes a worker's record and queue. BullMQ's `obliterate` pauses a queue first, and could leave a live one so. */
export async function strikeOff(redis: Redis, id: string): Promise<void> {
  for await (const keys of redis.scanStream({ match: `${PREFIX}:${id}:*`, count: KEYS_A_SCAN }))
    if (keys.length > 0) await redis.unlink(keys);
  await redis.srem(IDS, id);
}

/** Gives the living, and clears up after the dead. */
export async function callRoll(redis: Redis): Promise<Member[]> {
  const ids = await redis.smembers(IDS);
  const records = ids.length > 0 ? await redis.mget(ids.map(recordKey)) : [];
  await Promise.all(ids.filter((_, index) => !records[index]).map((id) => strikeOff(redis, id)));
  return records.flatMap((record) => (record ? [JSON.parse(record)] : []));
}
