// Brings the library up to date with the folder, and the collection with the library as that fills.
import { existsSync } from 'node:fs';
import { setTimeout } from 'node:timers/promises';
import type { Skipped } from '../../base/errors.js';
import { counted } from '../../base/text.js';
import { INSIDE } from '../../node/inputs/archives.js';
import { withLibrary } from '../../node/store/library/database.js';
import { dismissUnplaced } from '../../node/store/library/labels/placement.js';
import { Counter, inBackground } from '../background/run.js';
import type { TaskOptions } from '../background/tasks.js';
import type { FolderReport } from '../wire.js';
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
  /** Of the last reading that ended. */
  report: FolderReport | undefined;
  problem: string | undefined;
  isMissing = false;
  private following: Promise<void> | undefined;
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

  /**
   * Catches up with what other servers and commands have written to the library, and reads a folder that is back after
   * an absence. It is quick if there is nothing to do.
   */
  async follow(): Promise<void> {
    const { collection } = this;
    const wasMissing = this.isMissing;
    this.isMissing = !existsSync(collection.root.split(INSIDE)[0]);
    if (wasMissing && !this.isMissing) await this.start();
    await this.following;
    const isBehind = await withLibrary(collection.library, false, (database) => collection.followLabels(database));
    // A reading of its own loads the library as it goes.
    if (isBehind && !this.counter) this.following ??= this.reload().finally(() => (this.following = undefined));
    await this.following;
    this.events.onLoaded();
  }

  async dismissUnplaced(): Promise<void> {
    const { library, roots } = this.collection;
    await withLibrary(library, false, (database) => dismissUnplaced(database, roots));
    if (this.report) this.report.unplaced = [];
  }

  private async reload(): Promise<void> {
    if (!(await this.collection.load())) return;
    await this.list();
    await this.collection.load();
  }

  private async list(): Promise<void> {
    const items = await inBackground('listFiles', this.collection.root, this.options);
    checkCollectionSize(items.length);
    this.collection.setFiles(items);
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
      const { skipped: unread, ...report } = await indexing;
      this.keep(report);
      // An empty folder is reported as skipped, and the page has words of its own for that.
      const skipped = unread.filter(({ path }) => path !== root || collection.files.size > 0);
      for (const entry of skipped) events.onSkipped(entry);
      this.skipped = skipped.map(({ path, error }) => ({ path: collection.nameOf(path), error }));
    } catch (error) {
      events.onProblem((error as Error).message);
      throw error;
    }
  }

  private keep({ added, moved, changed, removed, changes, unplaced }: FolderReport): void {
    const nameOf = (path: string) => this.collection.nameOf(path);
    this.report = {
      ...{ added, moved, changed, removed },
      changes: changes.map(({ kind, path, from }) => ({
        kind,
        path: nameOf(path),
        ...(from && { from: nameOf(from) }),
      })),
      unplaced: unplaced.map(({ path, label }) => ({ path: nameOf(path), label })),
    };
    if (unplaced.length > 0)
      this.events.onProblem(
        `${counted(unplaced.length, 'labelled mesh is', 'labelled meshes are')} missing. The library keeps such labels, and the page lists them.`,
      );
  }
}
