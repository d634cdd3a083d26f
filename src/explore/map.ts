// A collection's neighbour graph, for a 2D map. A sample of anchors is laid out, and the other meshes join their
// nearest anchors, so that the work grows in step with the collection.
import { pick, range, spans } from '../base/arrays.js';
import type { Executor } from '../base/executor.js';
import { seededRandom, shuffled } from '../base/random.js';
import { type Codes, sliceCodes, TILE_ROWS } from '../learn/codes.js';
import { fitMetric } from '../learn/fit-metric.js';
import { rowOf } from '../learn/matrix.js';
import { codeDistances } from '../learn/metric.js';
import { codesOf } from '../search/collection.js';
import { lowest } from '../search/ranking.js';

export interface AnchorGraph {
  /** The fingerprint that each row stands for. The anchors come first. */
  order: number[];
  anchors: number;
  /** For each row, its nearest anchors, nearest first. An anchor is among its own. */
  neighbours: number[][];
  distances: number[][];
}

/** More show finer structure; laying them out takes about a second a thousand. */
const MOST_ANCHORS = 2000;
const ANCHOR_NEIGHBOURS = 15;
const OTHER_NEIGHBOURS = 3;

export function nearestAnchors({ rows, anchors, count }: { rows: Codes; anchors: Codes; count: number }) {
  const distances = codeDistances(rows, anchors);
  return range(rows.rows).map((row) => {
    const values = rowOf(distances, row);
    const neighbours = lowest(values, count);
    return { neighbours, distances: neighbours.map((anchor) => Number((values[anchor] / 2).toFixed(4))) };
  });
}

export async function anchorGraph(fingerprints: Int8Array[], executor: Executor): Promise<AnchorGraph> {
  const order = shuffled(range(fingerprints.length), seededRandom(0));
  if (order.length === 0) return { order, anchors: 0, neighbours: [], distances: [] };
  const meshes = pick(fingerprints, order).map((values) => ({ values }));
  const codes = await codesOf(await fitMetric(fingerprints, executor), meshes, executor);
  const anchors = sliceCodes(codes, [0, Math.min(codes.rows, MOST_ANCHORS)]);
  // A layout needs more points than neighbours.
  const anchorCount = Math.max(1, Math.min(ANCHOR_NEIGHBOURS, anchors.rows - 1));
  const tasksFor = (part: Codes, count: number) =>
    spans(part.rows, TILE_ROWS).map((span) => ({ rows: sliceCodes(part, span), anchors, count }));
  const rows = (
    await executor.map(nearestAnchors, [
      ...tasksFor(anchors, anchorCount),
      ...tasksFor(sliceCodes(codes, [anchors.rows, codes.rows]), OTHER_NEIGHBOURS),
    ])
  ).flat();
  return {
    order,
    anchors: anchors.rows,
    neighbours: rows.map(({ neighbours }) => neighbours),
    distances: rows.map(({ distances }) => distances),
  };
}
