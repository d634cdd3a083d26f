// Proposes the pairs that are too unlike for copies, yet may be a part and its revision, or its collision mesh.
import { groupBy, pick, range, spans } from '../base/arrays.js';
import { nextTurn } from '../base/async.js';
import { readValues, sizeOf } from '../descriptors/descriptors.js';
import { searchCodes, shapeSimilarities } from '../search/similarity.js';
import { isWorthAligning, proportionGap } from './candidates.js';
import type { Fingerprinted } from './prover.js';

/** In a pair's score, which starts as its similarity. */
const GAP_COST = 3;
/** For one name, and again if the two are in one folder or in sibling folders, such as visual/ and collision/. */
const NAME_BONUS = 0.3;
/** Up to this many meshes all pairs are scored. Past it, runs of this many in order of size. */
const ALL_PAIRS = 512;
const RUN = 64;
/** Aligning a pair costs as much as describing three meshes, so a large set gets few for each mesh. */
const LEAST_PAIRS = 150;
const MESHES_A_PAIR = 16;

/** A file's name without its extension, or a part's own name. */
function stemOf({ path, name }: Fingerprinted): string {
  if (/#\d+$/.test(path)) return (name ?? path).toLowerCase();
  return path
    .replace(/.*[/\\]/s, '')
    .replace(/\.[^.]*$/, '')
    .toLowerCase();
}

function areCousins(...pair: Fingerprinted[]): boolean {
  const [a, b] = pair.map(({ path }) => path.split(/[/\\]/).slice(0, -2).join());
  return a === b;
}

/** Runs that overlap by half, so that neighbours always share one. */
function runsOf(rows: number[]): number[][] {
  return spans(Math.max(1, rows.length - RUN / 2), RUN / 2).map(([start]) => rows.slice(start, start + RUN));
}

/** The likeliest pairs among `rows`, each with its earlier mesh first, and without those that `isKnown`. */
export async function nearCandidates(
  meshes: Fingerprinted[],
  rows: number[],
  isKnown: (first: number, second: number) => boolean,
): Promise<[number, number][]> {
  const stems = new Map(rows.map((row) => [row, stemOf(meshes[row])]));
  const bySize = rows.toSorted((a, b) => sizeOf(meshes[a]) - sizeOf(meshes[b]));
  const namesakes = groupBy(rows, (row) => stems.get(row)).filter(({ length }) => length > 1);
  const budget = Math.max(LEAST_PAIRS, Math.ceil(rows.length / MESHES_A_PAIR));
  let best = new Map<string, { pair: [number, number]; score: number }>();
  let least = -Infinity;
  const ranked = () => [...best].sort(([, a], [, b]) => b.score - a.score).slice(0, budget);
  for (const run of rows.length <= ALL_PAIRS ? [rows] : [bySize, ...namesakes].flatMap(runsOf)) {
    await nextTurn();
    const codes = searchCodes(pick(meshes, run).map((mesh) => readValues(mesh) as Int8Array));
    const { data, stride } = shapeSimilarities(codes, codes);
    for (const i of range(run.length)) {
      for (let j = 0; j < i; j++) {
        const similarity = data[i * stride + j];
        const areNamesakes = stems.get(run[i]) === stems.get(run[j]);
        const bonus = areNamesakes ? NAME_BONUS * (areCousins(meshes[run[i]], meshes[run[j]]) ? 2 : 1) : 0;
        if (similarity + bonus <= least) continue;
        const pair: [number, number] = run[i] < run[j] ? [run[i], run[j]] : [run[j], run[i]];
        const [a, b] = pick(meshes, pair);
        if (isWorthAligning(a, b, similarity) && !isKnown(...pair))
          best.set(pair.join(), { pair, score: similarity + bonus - GAP_COST * proportionGap(a, b) });
      }
    }
    if (best.size < 2 * budget) continue;
    const kept = ranked();
    [best, least] = [new Map(kept), kept[budget - 1][1].score];
  }
  return ranked()
    .map(([, { pair }]) => pair)
    .sort((a, b) => a[0] - b[0] || a[1] - b[1]);
}
