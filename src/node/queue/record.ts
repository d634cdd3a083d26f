// What a coordinator keeps of its workers' answers, so that a run that was killed can resume.
import { resolve } from 'node:path';
import { hashOf } from '../inputs/sources.js';
import { Cache } from '../store/cache.js';
import { type CacheEntry, cacheKey, type DescribeSettings, serves } from '../workers/tasks/describe.js';
import { type FileItem, hasOwnSiblings } from './queued-task.js';

export interface RecordedFile {
  /** The hash of the file's bytes. */
  content: string;
  entry: CacheEntry;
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
  private latest = Promise.resolve<(RecordedFile | undefined)[]>([]);

  constructor(
    private readonly task: DescribeSettings,
    private readonly onProblem?: (problem: string) => void,
  ) {
    this.cache = task.cache && new Cache(task.cache);
  }

  /** Calls end in the order in which they began, so that a batch does not overtake a larger one. */
  recall(items: FileItem[]): Promise<(RecordedFile | undefined)[]> {
    this.latest = this.latest.then(async () => {
      const known = [];
      for (const item of items) known.push(await this.find(item));
      if (known.some(Boolean)) this.flush();
      return known;
    });
    return this.latest;
  }

  private async find(item: FileItem): Promise<RecordedFile | undefined> {
    const content = this.cache?.get(await stampKey(item)) as string | undefined;
    if (!content) return undefined;
    const entry = this.cache?.get(await cacheKey(item, this.task.recipe, this.task, content)) as CacheEntry | undefined;
    return entry && serves(entry, this.task) && (await hasOwnSiblings(item, entry)) ? { content, entry } : undefined;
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
