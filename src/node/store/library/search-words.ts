// Finds meshes by their names, and then the unnamed ones that look like them.

import { range } from '../../../base/arrays.js';
import type { Host } from '../../../methods/method.js';
import { membership } from '../../../search/look-alikes.js';
import { namesInPath, singular, tellingWords } from '../../../search/words.js';
import { type Connection, valueFrom } from '../transaction.js';
import { shownPath } from './entries.js';
import type { LibraryRanker, MeshFilter, RankOptions } from './ranker.js';
import { ANY_MESH, type FoundMesh } from './ranking/meshes.js';
import { namesTable, type WordIndex } from './word-index.js';

export interface WordHit extends Omit<FoundMesh, 'fingerprint'> {
  /** Above a half if it is `named`, and else a half at most. */
  score: number;
  /** Whether its names hold the words. If not, it only looks like those whose names do. */
  named: boolean;
}

export interface WordSearch {
  database: Connection;
  words: WordIndex;
  ranker: LibraryRanker;
}

/** So many of the best matches stand for the shape that is meant, and so many others for what is not. */
const MOST_EXAMPLES = 100;
const MOST_COUNTEREXAMPLES = 400;
/** The ranker proposes this many meshes, and two more for each that is wanted. */
const SPARE_CANDIDATES = 300;
/** A mesh that belongs less than this is left out, even if there is room. */
const LEAST_MEMBERSHIP = 0.02;
/** A word that more of the library has than this is a prefix like "scan", and names nothing. */
const COMMON_SHARE = 1 / 3;

export function meshesAt(database: Connection, matches: { key: string }[]): FoundMesh[] {
  const rows = database
    .prepare(`SELECT meshes.path, given, file, hash, stamp, label, extents, fingerprint
      FROM json_each(?) CROSS JOIN meshes ON meshes.path = value`)
    .all([JSON.stringify(matches.map(({ key }) => key))]) as (Record<
    'path' | 'given' | 'file' | 'hash' | 'stamp' | 'extents',
    string
  > & { label: string | null; fingerprint: ArrayBuffer })[];
  return rows.map(({ given, ...row }) => ({
    ...row,
    key: row.path,
    path: shownPath({ path: row.path, given }),
    extents: JSON.parse(row.extents),
    fingerprint: new Int8Array(row.fingerprint),
  }));
}

/**
 * Whether each mesh is called something else: it has a label, or a word that is shared with some other meshes, but not
 * with most, nor with the examples. So neither `scan_0042` nor a string of random letters is.
 */
function areNamedOtherwise({ database, words }: WordSearch, meshes: FoundMesh[], examples: FoundMesh[]): boolean[] {
  const partName = database.prepare(`SELECT name FROM ${namesTable(database)} WHERE path = ?`);
  const wordsIn = ({ key }: FoundMesh) => {
    const [{ name } = {}] = partName.all([key]) as { name?: string | null }[];
    return tellingWords(name ?? namesInPath(key).at(-1) ?? '').map(singular);
  };
  const most = Math.max(2, Math.floor(COMMON_SHARE * valueFrom(database, 'SELECT count(*) FROM meshes')));
  const isName = new Map(examples.flatMap(wordsIn).map((word) => [word, false]));
  return meshes.map(
    (mesh) =>
      mesh.label !== null ||
      wordsIn(mesh).some((word) => {
        if (!isName.has(word)) {
          const count = words.count(word, most + 1);
          isName.set(word, count > 1 && count <= most);
        }
        return isName.get(word);
      }),
  );
}

function hitOf({ fingerprint: _, ...mesh }: FoundMesh, score: number, named: boolean): WordHit {
  return { ...mesh, score, named };
}

export async function searchWords(
  library: WordSearch,
  text: string,
  { filter = ANY_MESH, ...options }: RankOptions & { filter?: MeshFilter },
  host: Host,
): Promise<WordHit[]> {
  const { database, words, ranker } = library;
  const matches = words.find(text, options.top, filter);
  const weights = new Map(matches.map(({ key, weight }) => [key, weight / matches[0].weight]));
  const hits = meshesAt(database, matches).map((mesh) => hitOf(mesh, (1 + (weights.get(mesh.key) ?? 0)) / 2, true));
  const room = options.top - hits.length;
  // The filter says where to look, and the examples may lie elsewhere.
  const examples = room > 0 ? meshesAt(database, words.find(text, MOST_EXAMPLES)) : [];
  if (examples.length === 0) return hits;

  const others = {
    sql: `(${filter.sql}) AND path NOT IN (SELECT value FROM json_each(?))`,
    parameters: [...filter.parameters, JSON.stringify([...weights.keys()])],
  };
  const query = { fingerprints: examples.map(({ fingerprint }) => fingerprint), filter: others };
  const [{ hits: candidates }] = await ranker.rank([query], { ...options, top: SPARE_CANDIDATES + 2 * room }, host);
  const isOtherwise = areNamedOtherwise(library, candidates, examples);
  const unnamed = candidates.filter((_, at) => !isOtherwise[at]);
  if (unnamed.length === 0) return hits;
  const known = [...examples, ...candidates.filter((_, at) => isOtherwise[at]).slice(0, MOST_COUNTEREXAMPLES)];
  const embeddings = await ranker.embed(
    [...known, ...unnamed].map(({ fingerprint }) => fingerprint),
    host,
  );
  const shares = membership(embeddings, examples.length, known.length);
  const alike = range(unnamed.length)
    .filter((at) => shares[at] >= LEAST_MEMBERSHIP)
    .sort((a, b) => shares[b] - shares[a])
    .slice(0, room);
  return [...hits, ...alike.map((at) => hitOf(unnamed[at], Math.min(1, shares[at]) / 2, false))];
}
