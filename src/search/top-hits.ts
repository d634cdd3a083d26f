import { highest } from '../learn/neighbours.js';

export interface Ranked<Entry> {
  entry: Entry;
  similarity: number;
}

/** The best hits of a query, among meshes that are compared with it a page at a time. Ties go by path. */
export class TopHits<Entry extends { path: string }> {
  private hits: Ranked<Entry>[] = [];

  constructor(private readonly top: number) {}

  /** `similarities` has one value for each of `entries`. Those that `accepts` refuses are no hits. */
  add(entries: Entry[], similarities: Float32Array, accepts = (_entry: Entry) => true): void {
    for (const row of highest(similarities, this.top, (at) => accepts(entries[at])))
      this.hits.push({ entry: entries[row], similarity: similarities[row] });
    if (this.hits.length >= 2 * this.top) this.hits = this.best();
  }

  best(): Ranked<Entry>[] {
    const byPath = (a: Ranked<Entry>, b: Ranked<Entry>) => (a.entry.path < b.entry.path ? -1 : 1);
    return this.hits.toSorted((a, b) => b.similarity - a.similarity || byPath(a, b)).slice(0, this.top);
  }
}
