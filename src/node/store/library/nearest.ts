// The meshes in a library that are most like some fingerprints. Similarities are exact, however the meshes are found.

import { highest } from '../../../learn/neighbours.js';
import { compactCodes, forRelatives } from '../../../search/compact.js';
import { searchCodes, shapeSimilarities } from '../../../search/similarity.js';
import { type Ranked, TopHits } from '../../../search/top-hits.js';
import type { NeighbourGraph } from '../neighbour-graph.js';
import type { Connection } from '../transaction.js';
import { type Stored, storedPages, storedShapes, storedWithHash } from './entries.js';

/** The graph proposes this many shapes, and this many more for each hit that is wanted. */
const SPARE_CANDIDATES = 240;
const CANDIDATES_A_HIT = 4;
/** And this many as if the query were a copy of one of them. */
const COPY_CANDIDATES = 24;
const WIDENING = 4;
/** Past this many candidates, a scan is as quick. */
const MOST_CANDIDATES = 20_000;

function similaritiesTo(entries: { fingerprint: Int8Array }[], queries: Int8Array[]): Float32Array[] {
  const codes = searchCodes(entries.map(({ fingerprint }) => fingerprint));
  return queries.map((query) => shapeSimilarities(searchCodes([query]), codes).data);
}

export function scanLibrary(
  database: Connection,
  queries: Int8Array[],
  top: number,
  signal?: AbortSignal,
): Ranked<Stored>[][] {
  const hits = queries.map(() => new TopHits<Stored>(top));
  for (const page of storedPages(database)) {
    signal?.throwIfAborted();
    const entries = page.map(({ fingerprint: _, ...entry }) => entry);
    for (const [query, row] of similaritiesTo(page, queries).entries()) hits[query].add(entries, row);
  }
  return hits.map((found) => found.best());
}

export function searchGraph(
  database: Connection,
  graph: NeighbourGraph,
  query: Int8Array,
  top: number,
  signal?: AbortSignal,
): Ranked<Stored>[] {
  const code = compactCodes({ fingerprints: [query], axes: graph.axes });
  // Shapes whose files are gone may crowd out the others.
  for (let count = SPARE_CANDIDATES + CANDIDATES_A_HIT * top; count < MOST_CANDIDATES; count *= WIDENING) {
    const keys = [...new Set([...graph.nearest(forRelatives(code), count), ...graph.nearest(code, COPY_CANDIDATES)])];
    const shapes = storedShapes(database, keys);
    if (shapes.length < Math.max(top, keys.length / WIDENING)) continue;
    const [row] = similaritiesTo(shapes, [query]);
    const hits = new TopHits<Stored>(top);
    for (const shape of highest(row, top)) {
      const twins = storedWithHash(database, shapes[shape].hash, top);
      hits.add(twins, new Float32Array(twins.length).fill(row[shape]));
    }
    return hits.best();
  }
  return scanLibrary(database, [query], top, signal)[0];
}
