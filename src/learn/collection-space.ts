// A collection's own metric and neighbourhoods, as search learns them, and where any shape lies in them.
import { pick, range, spans } from '../base/arrays.js';
import type { Executor } from '../base/executor.js';
import { seededRandom, shuffled } from '../base/random.js';
import { sliceCodes, TILE_ROWS } from './codes.js';
import { attach, type DiffusionGraph, diffuse, diffusionGraph } from './diffusion.js';
import { fitMetric } from './fit-metric.js';
import { createMatrix, type Matrix, normaliseRows, rowOf } from './matrix.js';
import { codeDistances, EMBEDDING_LENGTH, embed, embeddedCodes, type Metric } from './metric.js';
import { findNeighbourhoods, MOST_NEIGHBOURHOODS } from './neighbourhoods.js';

/** All that placing a shape needs, as flat arrays. `nodes` are the codes of the graph's rows. */
export type Placer = Metric & Pick<DiffusionGraph, 'leaders' | 'scales' | 'reaches' | 'degrees'> & { nodes: Int8Array };

export interface CollectionSpace extends Placer, DiffusionGraph {
  /** The length of each node's diffusion. */
  lengths: Float32Array;
}

/** A shape's embedding, and the seed of its diffusion: some nodes, with a weight for each. */
export interface SpacePosition {
  code: Int8Array;
  nodes: number[];
  weights: number[];
  /** Its row of `diffusionsOf`, where that is kept from one fit to the next. */
  diffusion?: Float32Array;
}

/** More than search takes, since one label must reach the far end of a large family. */
export const SPACE_STEPS = 48;
/** Diffusing this many random signs gives every node's length to about 6%, for far less than diffusing each node. */
const PROBES = 128;

function diffusionLengths(graph: DiffusionGraph): Float32Array {
  const [size, random] = [graph.leaders.length, seededRandom(0)];
  const signs = new Float32Array(PROBES * size).map(() => (random() < 0.5 ? -1 : 1));
  const { data } = diffuse(graph, createMatrix(PROBES, size, signs), SPACE_STEPS);
  const squares = new Float32Array(size);
  for (let at = 0; at < data.length; at++) squares[at % size] += data[at] * data[at];
  return squares.map((total) => Math.sqrt(total / PROBES));
}

/** A unit row for each shape: how much of it reaches each node. */
export function diffusionsOf(graph: DiffusionGraph, placements: SpacePosition[]): Matrix {
  const open = placements.filter(({ diffusion }) => !diffusion);
  const seeds = createMatrix(open.length, graph.leaders.length);
  for (const [row, { nodes, weights }] of open.entries())
    for (const [place, node] of nodes.entries()) rowOf(seeds, row)[node] = weights[place];
  const found = normaliseRows(diffuse(graph, seeds, SPACE_STEPS));
  const diffusions = createMatrix(placements.length, seeds.columns);
  let next = 0;
  for (const [row, { diffusion }] of placements.entries())
    rowOf(diffusions, row).set(diffusion ?? rowOf(found, next++));
  return diffusions;
}

/** Its code is a copy, since a view would take all the nodes along to a thread. */
export function nodePlacement({ nodes }: Pick<Placer, 'nodes'>, node: number): SpacePosition {
  return { code: nodes.slice(node * EMBEDDING_LENGTH, (node + 1) * EMBEDDING_LENGTH), nodes: [node], weights: [1] };
}

/** Places shapes that are not nodes. */
export async function placeShapes(
  placer: Placer,
  fingerprints: Int8Array[],
  executor: Executor,
): Promise<SpacePosition[]> {
  const { centre, axes, mixing } = placer;
  const codes = await embed({ centre, axes, mixing }, fingerprints, executor);
  return spans(codes.rows, TILE_ROWS).flatMap((span) => {
    const tile = sliceCodes(codes, span);
    const distances = codeDistances(tile, embeddedCodes(placer.nodes));
    return range(tile.rows).map((row) => {
      const { seed } = attach(placer as CollectionSpace, rowOf(distances, row));
      const nodes: number[] = [];
      for (let node = 0; node < seed.length; node++) if (seed[node] > 0) nodes.push(node);
      return { code: sliceCodes(tile, [row, row + 1]).data.slice(), nodes, weights: pick(seed, nodes) };
    });
  });
}

/**
 * Learns the space of `count` shapes, of which it reads a bounded random sample: those are its nodes, and come placed.
 */
export async function learnSpace(
  count: number,
  fingerprintOf: (row: number) => Int8Array,
  executor: Executor,
): Promise<{ space: CollectionSpace; placements: Map<number, SpacePosition> }> {
  const rows = shuffled(range(count), seededRandom(0))
    .slice(0, MOST_NEIGHBOURHOODS)
    .sort((a, b) => a - b);
  const fingerprints = rows.map(fingerprintOf);
  const metric = await fitMetric(fingerprints, executor);
  const codes = await embed(metric, fingerprints, executor);
  const graph = diffusionGraph(await findNeighbourhoods(codes, executor));
  const space = { ...metric, ...graph, nodes: codes.data, lengths: diffusionLengths(graph) };
  const placements = rows.map((row, node) => [row, nodePlacement(space, node)] as const);
  return { space, placements: new Map(placements) };
}
