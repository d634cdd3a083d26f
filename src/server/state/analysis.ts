import { setTimeout } from 'node:timers/promises';
import type { Context } from 'hono';
import { Counter } from '../background/run.js';
import type { Member } from './served-meshes.js';
import { folderOf, type Site } from './site.js';

/** A request waits this long for a result, and is then told to ask again. */
const PATIENCE_MILLISECONDS = 500;

/** Slow work on the whole collection. It is done when first asked for, and again only if the shapes have changed. */
export class Analysis<Result extends object> {
  private latest: { revision: number; counter: Counter; result: Promise<Result> } | undefined;

  constructor(
    private readonly site: Site,
    private readonly work: (members: Member[], counter: Counter) => Promise<Result>,
  ) {}

  async result(): Promise<Result> {
    const { collection, indexer } = folderOf(this.site);
    await indexer.finished();
    const revision = collection.revisions.shapes;
    if (this.latest?.revision !== revision) {
      const counter = new Counter();
      const members = collection.all().sort((a, b) => (a.path < b.path ? -1 : 1));
      this.latest = { revision, counter, result: this.work(members, counter) };
    }
    return this.latest.result;
  }

  /** The result, or status 202 and how far the work has come. */
  async answer(c: Context): Promise<Response> {
    const result = await Promise.race([this.result(), setTimeout(PATIENCE_MILLISECONDS)]).catch((error) => {
      this.latest = undefined;
      throw error;
    });
    return result ? c.json(result) : c.json((this.latest?.counter ?? new Counter()).toJSON(), 202);
  }
}
