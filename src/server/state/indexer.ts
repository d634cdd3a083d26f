// Brings the library up to date with the folder, and the collection with the library as that fills.
import { resolve } from 'node:path';
import { setTimeout } from 'node:timers/promises';
import type { Skipped } from '../../base/errors.js';
import { Counter, inBackground } from '../background/run.js';
import type { TaskOptions } from '../background/tasks.js';
import { checkCollectionSize, type ServedMeshes } from './served-meshes.js';

export interface IndexerEvents {
  onLoaded(): void;
  onSkipped(skipped: Skipped): void;
  onProblem(message: string): void;
}

/** The pause between looks at the library: at least this, and long enough that looking takes a tenth of the time. */
const LEAST_PAUSE_MILLISECONDS = 300;
const PAUSES_A_LOOK = 9;

export class Indexer {
  /** Set while it runs. */
  counter: Counter | undefined;
  skipped: Skipped[] = [];
  problem: string | undefined;
  private running: Promise<void> | undefined;

  constructor(
    private readonly collection: ServedMeshes,
    private readonly options: TaskOptions,
    private readonly events: IndexerEvents,
  ) {}

  /** Resolves once the folder is listed, and goes on reading it. Throws if it holds too many files. */
  async start(): Promise<void> {
    if (this.counter) return;
    this.counter = new Counter();
    this.problem = undefined;
    const listing = this.list();
    this.running = listing
      .then(() => this.read())
      .catch((error) => {
        this.problem = error.message;
      })
      .finally(() => {
        this.counter = undefined;
      });
    await listing;
  }

  async finished(): Promise<void> {
    await this.running;
  }

  private async list(): Promise<void> {
    const items = await inBackground('listFiles', this.collection.root, this.options);
    checkCollectionSize(items.length);
    this.collection.files = new Map(items.map((item) => [resolve(item.path), item]));
  }

  private async read(): Promise<void> {
    const { collection, events } = this;
    const { root, library } = collection;
    const indexing = inBackground('index', { root, library }, this.options, this.counter);
    const ended = Promise.allSettled([indexing]).then(() => true);
    try {
      for (let isDone = false; !isDone; ) {
        const start = performance.now();
        await collection.load();
        const pause = Math.max(LEAST_PAUSE_MILLISECONDS, PAUSES_A_LOOK * (performance.now() - start));
        events.onLoaded();
        isDone = await Promise.race([ended, setTimeout(pause, false)]);
      }
      await collection.load();
      events.onLoaded();
      // An empty folder is reported as skipped, and the page has words of its own for that.
      const { skipped: unread } = await indexing;
      const skipped = unread.filter(({ path }) => path !== root || collection.files.size > 0);
      for (const entry of skipped) events.onSkipped(entry);
      this.skipped = skipped.map(({ path, error }) => ({ path: collection.nameOf(path), error }));
    } catch (error) {
      events.onProblem((error as Error).message);
      throw error;
    }
  }
}
