// Ranking in a library that has learned nothing yet. A hit's score is its similarity.
import { setImmediate } from 'node:timers/promises';
import { pick, rankDescending } from '../../../../base/arrays.js';
import { compactCodes, forRelatives } from '../../../../search/compact.js';
import { TopHits } from '../../../../search/top-hits.js';
import type { NeighbourGraph } from '../../neighbour-graph.js';
import type { Connection } from '../../transaction.js';
import {
  type FoundMesh,
  keysPassing,
  LOOK_ALIKES,
  meshesOfShapes,
  meshPages,
  type RankedMesh,
  type RankedMeshes,
  type RankQuery,
  searchCodesOf,
  similaritiesTo,
  storedShapes,
} from './meshes.js';

/** The graph proposes this many meshes, and this many more for each hit that is wanted. */
const SPARE_CANDIDATES = 240;
const CANDIDATES_A_HIT = 4;
/** And this many as if the query were a copy of one of them. */
const COPY_CANDIDATES = 24;

function answerOf(best: TopHits<FoundMesh>, top: number): RankedMeshes {
  const ranked = best.best().map(({ entry, similarity }): RankedMesh => ({ ...entry, similarity, score: similarity }));
  return { hits: ranked.slice(0, top), lookAlikes: ranked.slice(top) };
}

export async function scanMeshes(database: Connection, queries: RankQuery[], top: number, signal?: AbortSignal) {
  const best = queries.map(() => new TopHits<FoundMesh>(top + LOOK_ALIKES));
  for (const page of queries.length > 0 ? meshPages(database) : []) {
    const codes = searchCodesOf(page);
    for (const [place, query] of queries.entries()) {
      const passing = keysPassing(database, page, query.filter);
      best[place].add(page, similaritiesTo(query, codes), ({ key }) => passing.has(key));
    }
    await setImmediate();
    signal?.throwIfAborted();
  }
  return best.map((hits) => answerOf(hits, top));
}

/** Undefined if too few of the graph's proposals pass the filter. */
export function askGraph(database: Connection, graph: NeighbourGraph, query: RankQuery, top: number) {
  const count = Math.ceil((SPARE_CANDIDATES + CANDIDATES_A_HIT * top) / query.fingerprints.length);
  const ids = query.fingerprints.flatMap((fingerprint) => {
    const code = compactCodes({ fingerprints: [fingerprint], axes: graph.axes });
    return [...graph.nearest(code, COPY_CANDIDATES), ...graph.nearest(forRelatives(code), count)];
  });
  const shapes = storedShapes(database, [...new Set(ids)]);
  const similarities = similaritiesTo(query, searchCodesOf(shapes));
  const order = rankDescending(similarities);
  const ranked = pick(shapes, order).map(({ id }) => id);
  const found = meshesOfShapes(database, ranked, top + LOOK_ALIKES, query.filter).map(({ mesh, place }) => {
    const similarity = similarities[order[place]];
    return { ...mesh, similarity, score: similarity };
  });
  return found.length < top ? undefined : { hits: found.slice(0, top), lookAlikes: found.slice(top) };
}
