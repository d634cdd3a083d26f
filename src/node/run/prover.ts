// Reads meshes again in child processes, to prove that they are copies.
import { randomUUID } from 'node:crypto';
import type { MatchOptions, PairOptions, PairResult } from '../../align/relation.js';
import { evenlyAmong, pick } from '../../base/arrays.js';
import { collect } from '../../base/async.js';
import { checkNumber, type Skipped } from '../../base/errors.js';
import { readValues } from '../../descriptors/descriptors.js';
import type { Fingerprinted, LookAlikeIndex, Prover } from '../../duplicates/prover.js';
import { AXES_SAMPLE, fitAxes } from '../../search/compact.js';
import type { MeshItem } from '../inputs/items.js';
import { LEAST_GRAPH_SHAPES, NeighbourGraph } from '../store/neighbour-graph.js';
import { hostFor } from './host.js';
import type { RunOptions } from './options.js';
import { processFiles } from './process-files.js';

export type Readable = Fingerprinted & { item: MeshItem };

const MAX_TOLERANCE = 1e6;

async function lookAlikeIndex(meshes: Readable[], options: RunOptions): Promise<LookAlikeIndex | undefined> {
  if (meshes.length < LEAST_GRAPH_SHAPES) return undefined;
  const fingerprintsOf = (rows: number[]) => pick(meshes, rows).map((mesh) => readValues(mesh) as Int8Array);
  const graph = await NeighbourGraph.create(() => fitAxes(fingerprintsOf(evenlyAmong(meshes.length, AXES_SAMPLE))));
  if (!graph) return undefined;
  return {
    async add(rows) {
      const codes = await graph.encode(fingerprintsOf(rows), hostFor(options));
      await graph.add(rows, codes);
      const byMesh = new Map(rows.map((mesh, place) => [mesh, codes[place]]));
      return (mesh, count) => graph.nearest(byMesh.get(mesh) as Float32Array, count);
    },
  };
}

export function checkTolerance({ tolerance }: MatchOptions): void {
  checkNumber('the tolerance', tolerance, 0, MAX_TOLERANCE);
}

/** How the second of each pair stands to the first, read from the files as they are now, or were earlier in `run`. */
export async function alignItems(
  pairs: [MeshItem, MeshItem][],
  options: RunOptions & PairOptions,
  run: string = randomUUID(),
): Promise<(PairResult | Skipped)[]> {
  const items = pairs.map(([original, second]) => ({ ...second, original }));
  const task = { kind: 'match', tolerance: options.tolerance, measuredUpTo: options.measuredUpTo, run } as const;
  return (await collect(processFiles(items, task, { ...options, onProgress: undefined }))).map(([result]) => result);
}

export function proverFor(options: RunOptions & MatchOptions): Prover<Readable> {
  checkTolerance(options);
  const run = randomUUID();
  return {
    align: (pairs, measuredUpTo) =>
      alignItems(
        pairs.map(([first, second]) => [first.item, second.item]),
        { ...options, measuredUpTo },
        run,
      ),
    async integrate(meshes) {
      const items = meshes.map(({ item }) => item);
      const results = processFiles(items, { kind: 'integrals', run }, { ...options, onProgress: undefined });
      return (await collect(results)).map(([result]) => result);
    },
    lookAlikeIndex: (meshes) => lookAlikeIndex(meshes, options),
  };
}
