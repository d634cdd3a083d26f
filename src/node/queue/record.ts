// What a coordinator keeps of its workers' answers, so that a run that was killed can resume.
import { resolve } from 'node:path';
import type { FileLocation, MeshItem } from '../inputs/items.js';
import { hashOf, readSibling } from '../inputs/sources.js';
import { Cache } from '../store/cache.js';
import type { DescribeSettings } from '../workers/tasks/describe.js';
import { type CacheEntry, cacheKey, hasSameSiblings } from '../workers/tasks/describe.js';

export type FileItem = MeshItem & { place: FileLocation };

export interface RecordedFile {
  /** The hash of the file's bytes. */
  content: string;
  entry: CacheEntry;
}

/** Whether the other files that went into `entry` are the same on this machine, now. */
export function hasOwnSiblings({ place }: FileItem, entry: CacheEntry): Promise<boolean> {
  return hasSameSiblings(entry, { sibling: (name) => readSibling(place, name) }).catch(() => false);
}

function stampKey({ place: { file, entry, stamp } }: FileItem): Promise<string> {
  return hashOf([Buffer.from(JSON.stringify([resolve(file), entry, stamp]))]);
}

/**
 * The local pool's cache, under the same keys. Those need a file's hash, and one machine cannot read the files as fast
 * as many describe them, so the hash is cached too, by the file's stamp.
 */
export class RunRecord {
  private cache: Cache<CacheEntry | string> | undefined;

  constructor(
    private readonly task: DescribeSettings,
    private readonly onProblem?: (problem: string) => void,
  ) {
    this.cache = task.cache && new Cache(task.cache);
  }

  async recall(item: FileItem): Promise<RecordedFile | undefined> {
    const content = this.cache?.get(await stampKey(item)) as string | undefined;
    if (!content) return undefined;
    const entry = this.cache?.get(await cacheKey(item, this.task.recipe, this.task, content)) as CacheEntry | undefined;
    return entry && (await hasOwnSiblings(item, entry)) ? { content, entry } : undefined;
  }

  async keep(item: FileItem, { content, entry }: RecordedFile): Promise<void> {
    this.cache?.set(await cacheKey(item, this.task.recipe, this.task, content), entry);
    this.cache?.set(await stampKey(item), content);
  }

  flush(): void {
    this.cache?.flush();
    if (this.cache?.problem) this.onProblem?.(this.cache.problem);
  }

  close(): void {
    this.cache?.close();
    this.cache = undefined;
  }
}
