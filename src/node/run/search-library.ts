// Answers a library's queries: which meshes are like these, hold them, or lie within them.

import type { Containment } from '../../align/containment/containment.js';
import { spans } from '../../base/arrays.js';
import { collect } from '../../base/async.js';
import { checkInteger, checkNumber, isSkipped, MeshkindError, type Skipped, skipped } from '../../base/errors.js';
import { FINGERPRINT_RECIPE, sizeOf } from '../../descriptors/descriptors.js';
import { itemOfResult } from '../../formats/meshes.js';
import { searchCodes, shapeSimilarities } from '../../search/similarity.js';
import type { MeshItem } from '../inputs/items.js';
import { itemOf } from '../store/library/contents.js';
import { detailsOf } from '../store/library/details.js';
import { allOf, labelFilter, otherFilesFilter, pathFilter, sizeFilter } from '../store/library/filters.js';
import type { LibraryRanker, MeshFilter, RankedMesh } from '../store/library/ranker.js';
import { meshesAt } from '../store/library/search-words.js';
import type { Connection } from '../store/transaction.js';
import type { Described } from '../workers/tasks/describe.js';
import { describeTask } from './describe-items.js';
import { hostFor } from './host.js';
import { processFiles } from './process-files.js';
import { type HitSource, proveHits, type Related } from './prove-hits.js';
import { rankByScans, SCANNED_CANDIDATES } from './rank-by-scans.js';
import { searchContainment } from './search-containment.js';
import { type Hit, SEARCH_DEFAULTS, type SearchOptions } from './search-options.js';

export interface OpenLibrary {
  database: Connection;
  ranker: LibraryRanker;
}

interface Query extends Described {
  item: MeshItem;
  filter?: MeshFilter;
}

/** Queries are read and ranked this many files at a time, so that hits come soon and memory stays level. */
const FILES_A_TURN = 32;
const MOST_SIZE_SHARE = 1000;

async function describeQueries(items: (MeshItem | Skipped)[], options: SearchOptions): Promise<(Query | Skipped)[]> {
  const { sizeWithin } = options;
  const common = allOf(labelFilter(options.label), pathFilter(options.path));
  const described = await collect(processFiles(items, describeTask(FINGERPRINT_RECIPE, options), options));
  return described.flatMap((results, file) =>
    results.map((result, place) => {
      if (isSkipped(result)) return result;
      const whole = items[file] as MeshItem;
      const item = itemOfResult(whole, result.path, place, options);
      const ofSize = sizeWithin === undefined ? undefined : sizeFilter(sizeOf(result), sizeWithin);
      return { ...result, item, filter: allOf(common, ofSize, otherFilesFilter(item)) };
    }),
  );
}

function hitsOf(database: Connection, query: Query, meshes: Related<RankedMesh>[]): Hit[] {
  const details = detailsOf(
    database,
    meshes.map(({ key }) => key),
  );
  return meshes.map((mesh, place) => {
    const { path, score, relation, similarity, label } = mesh;
    const relativeSize = sizeOf(mesh) / sizeOf(query);
    return { path, score, relation, similarity, relativeSize, ...details[place], label, query: query.path };
  });
}

async function similarMeshes({ database, ranker }: OpenLibrary, queries: Query[], options: SearchOptions) {
  const { top = SEARCH_DEFAULTS.top, exact } = options;
  const rank = (asked: Query[], more?: MeshFilter, count = top) =>
    ranker.rank(
      asked.map(({ values, filter }) => ({ fingerprints: [values as Int8Array], filter: allOf(filter, more) })),
      { top: count, exact },
      hostFor(options),
    );
  const ranked = await rank(queries);
  const scans = queries.filter(({ oneSided }) => oneSided);
  if (scans.length > 0) {
    const shortlists = (await rank(scans, undefined, Math.max(top, SCANNED_CANDIDATES))).map(({ hits }) => hits);
    for (const [place, hits] of (await rankByScans(scans, shortlists, options)).entries())
      ranked[queries.indexOf(scans[place])].hits = hits.slice(0, top);
  }
  return Promise.all(
    queries.map(async (query, place) => {
      const source: HitSource<RankedMesh> = {
        rankAmong: async (filter) => (await rank([query], filter))[0],
        itemOf,
        keyOf: ({ key }) => key,
      };
      return hitsOf(database, query, await proveHits(query, ranked[place], source, { ...options, top }));
    }),
  );
}

async function containmentHits(database: Connection, query: Query, options: SearchOptions): Promise<Hit[]> {
  const { top = SEARCH_DEFAULTS.containmentTop, containing } = options;
  const search = { relation: containing ? 'contains' : 'within', top, filter: query.filter } as const;
  const found = await searchContainment(database, query.item, search, options);
  if (found.length === 0) return [];
  const places = new Map(found.map(({ path: key, ...place }) => [key, place]));
  const meshes = meshesAt(
    database,
    found.map(({ path: key }) => ({ key })),
  );
  const codes = searchCodes(meshes.map(({ fingerprint }) => fingerprint));
  const { data } = shapeSimilarities(searchCodes([query.values as Int8Array]), codes);
  const placeOf = (row: number) => places.get(meshes[row].key) as Containment;
  const related = meshes.map((mesh, row) => ({
    ...mesh,
    similarity: data[row],
    score: placeOf(row).share,
    relation: placeOf(row).relation,
  }));
  return hitsOf(database, query, related).map((hit, row) => ({ ...hit, ...placeOf(row) }));
}

async function containingMeshes({ database }: OpenLibrary, queries: Query[], options: SearchOptions) {
  const answers: (Hit | Skipped)[][] = [];
  for (const query of queries) {
    const answer = await containmentHits(database, query, options).catch((error) => {
      if (error instanceof MeshkindError && error.code !== 'LIBRARY_STALE') return [skipped(query.path, error)];
      throw error;
    });
    answers.push(answer);
  }
  return answers;
}

export function checkSearchOptions({ top, sizeWithin, label, path, containing, within }: SearchOptions): void {
  if (containing && within) throw new MeshkindError('BAD_OPTION', 'ask for containing or for within, not both');
  checkInteger('top', top, 1);
  checkNumber('the share by which sizes may differ', sizeWithin, 0, MOST_SIZE_SHARE);
  labelFilter(label);
  pathFilter(path);
}

/** Each query's hits, best first, in the order of the items. */
export async function* searchItems(
  library: OpenLibrary,
  items: (MeshItem | Skipped)[],
  options: SearchOptions,
): AsyncGenerator<Hit | Skipped> {
  const quiet = { ...options, onProgress: undefined };
  const find = options.containing || options.within ? containingMeshes : similarMeshes;
  for (const [start, end] of spans(items.length, FILES_A_TURN)) {
    options.onProgress?.({ stage: 'reading', done: start, total: items.length });
    const described = await describeQueries(items.slice(start, end), quiet);
    const queries = described.filter((query): query is Query => !isSkipped(query));
    const hits = await find(library, queries, quiet);
    let next = 0;
    for (const query of described) yield* isSkipped(query) ? [query] : hits[next++];
  }
  options.onProgress?.({ stage: 'reading', done: items.length, total: items.length });
}
