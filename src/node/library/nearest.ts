// The meshes in a library that are most like some fingerprints. Similarities are exact, however the meshes are found.
import { pick } from '../../base/arrays.js';
import { highest } from '../../learn/neighbours.js';
import { compactCodes, forRelatives } from '../../search/compact.js';
import { searchCodes, shapeSimilarities } from '../../search/similarity.js';
import type { NeighbourGraph } from '../neighbour-graph.js';
import type { Connection } from '../transaction.js';
import { type Stored, storedPages, storedShapes, storedWithHash } from './entries.js';

export interface Ranked {
  entry: Stored;
  similarity: number;
}

/** The graph proposes this many shapes, and this many more for each hit that is wanted. */
const SPARE_CANDIDATES = 240;
const CANDIDATES_A_HIT = 4;
/** And this many as if the query were a copy of one of them. */
const COPY_CANDIDATES = 24;
const WIDENING = 4;
/** Past this many candidates, a scan is as quick. */
const MOST_CANDIDATES = 20_000;

function best(ranked: Ranked[], top: number): Ranked[] {
  const byPath = (a: Ranked, b: Ranked) => (a.entry.path < b.entry.path ? -1 : 1);
  return ranked.sort((a, b) => b.similarity - a.similarity || byPath(a, b)).slice(0, top);
}

function similaritiesTo(entries: { fingerprint: Int8Array }[], queries: Int8Array[]): Float32Array[] {
  const codes = searchCodes(entries.map(({ fingerprint }) => fingerprint));
  return queries.map((query) => shapeSimilarities(searchCodes([query]), codes).data);
}

export function scanLibrary(database: Connection, queries: Int8Array[], top: number, signal?: AbortSignal): Ranked[][] {
  const hits = queries.map((): Ranked[] => []);
  for (const page of storedPages(database)) {
    signal?.throwIfAborted();
    for (const [query, row] of similaritiesTo(page, queries).entries()) {
      for (const at of highest(row, top)) {
        const { fingerprint: _, ...entry } = page[at];
        hits[query].push({ entry, similarity: row[at] });
      }
      if (hits[query].length >= 2 * top) hits[query] = best(hits[query], top);
    }
  }
  return hits.map((found) => best(found, top));
}

export function searchGraph(
  database: Connection,
  graph: NeighbourGraph,
  query: Int8Array,
  top: number,
  signal?: AbortSignal,
): Ranked[] {
  const code = compactCodes({ fingerprints: [query], axes: graph.axes });
  // Shapes whose files are gone may crowd out the others.
  for (let count = SPARE_CANDIDATES + CANDIDATES_A_HIT * top; count < MOST_CANDIDATES; count *= WIDENING) {
    const keys = [...new Set([...graph.nearest(forRelatives(code), count), ...graph.nearest(code, COPY_CANDIDATES)])];
    const shapes = storedShapes(database, keys);
    if (shapes.length < Math.max(top, keys.length / WIDENING)) continue;
    const [row] = similaritiesTo(shapes, [query]);
    const places = highest(row, top);
    const twins = pick(shapes, places).flatMap((shape, place) =>
      storedWithHash(database, shape.hash, top).map((entry) => ({ entry, similarity: row[places[place]] })),
    );
    return best(twins, top);
  }
  return scanLibrary(database, [query], top, signal)[0];
}
