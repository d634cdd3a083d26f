import type { Context } from 'hono';
import { Counter } from '../background/run.js';
import { resultOrProgress } from '../http.js';
import { byPath, type ServedMesh } from './served-meshes.js';
import { folderOf, type Site } from './site.js';

/** Slow work on the whole collection. It is done when first asked for, and again only if the shapes have changed. */
export class Analysis<Result extends object> {
  private latest: { revision: number; counter: Counter; result: Promise<Result> } | undefined;

  constructor(
    private readonly site: Site,
    private readonly work: (members: ServedMesh[], counter: Counter) => Promise<Result>,
  ) {}

  async result(): Promise<Result> {
    const { collection, indexer } = folderOf(this.site);
    await indexer.finished();
    const revision = collection.revisions.shapes;
    if (this.latest?.revision !== revision) {
      const counter = new Counter();
      const members = collection.all().sort(byPath);
      this.latest = { revision, counter, result: this.work(members, counter) };
    }
    return this.latest.result;
  }

  answer(c: Context): Promise<Response> {
    return resultOrProgress(c, this.result(), () => this.latest?.counter.toJSON()).catch((error) => {
      this.latest = undefined;
      throw error;
    });
  }
}
