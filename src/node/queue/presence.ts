// Which workers there are. BullMQ's own list needs CLIENT LIST, which hosted servers often refuse, and has no versions.
import type { Redis } from 'ioredis';
import { PREFIX, type WorkerInfo } from './protocol.js';

const KEY = `${PREFIX}:presence`;
export const ANNOUNCE_MILLISECONDS = 1000;
const LIFE_SECONDS = 5;

/** By the server's clock, since the machines' may differ. */
const NOW = "local time = redis.call('TIME') local now = time[1] + time[2] / 1e6";
const ANNOUNCE = `${NOW} redis.call('ZADD', KEYS[1], now + ${LIFE_SECONDS}, ARGV[1]) redis.call('EXPIRE', KEYS[1], ${LIFE_SECONDS})`;
const LIST = `${NOW} redis.call('ZREMRANGEBYSCORE', KEYS[1], 0, now) return redis.call('ZRANGE', KEYS[1], 0, -1)`;

export const announce = (redis: Redis, worker: WorkerInfo) => redis.eval(ANNOUNCE, 1, KEY, JSON.stringify(worker));
export const withdraw = (redis: Redis, worker: WorkerInfo) => redis.zrem(KEY, JSON.stringify(worker));

export async function listWorkers(redis: Redis): Promise<WorkerInfo[]> {
  return ((await redis.eval(LIST, 1, KEY)) as string[]).map((text) => JSON.parse(text));
}
