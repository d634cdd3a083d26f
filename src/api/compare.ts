import type { Comparison } from '../align/comparison.js';
import type { MatchOptions } from '../align/relation.js';
import { collect } from '../base/async.js';
import { isSkipped, MeshkindError, throwSkipped } from '../base/errors.js';
import { FINGERPRINT_RECIPE, readValues, sizeOf } from '../descriptors/descriptors.js';
import { expandInput } from '../node/inputs/expand.js';
import type { MeshInput, MeshItem } from '../node/inputs/items.js';
import { claimOutput } from '../node/outputs/output-file.js';
import { describeItems } from '../node/run/describe-items.js';
import type { RunOptions } from '../node/run/options.js';
import { processFiles } from '../node/run/process-files.js';
import { checkTolerance } from '../node/run/prover.js';
import { searchCodes, shapeSimilarities } from '../search/similarity.js';

export type { Comparison };

export interface CompareOptions extends MatchOptions, RunOptions {
  /** A path at which to write a page that shows the differences in colour. */
  report?: string;
}

function checkCount(count: number): void {
  if (count !== 2)
    throw new MeshkindError('BAD_OPTION', `the inputs hold ${count} meshes; name two, such as plate.stl#1 for a part`);
}

/**
 * How alike two meshes are, how b stands to a and, if they align, where they differ.
 *
 * ```ts
 * const { relation, distance, regions } = await compare('bracket-v1.stl', 'bracket-v2.stl');
 * ```
 */
export async function compare(a: MeshInput, b: MeshInput, options: CompareOptions = {}): Promise<Comparison> {
  checkTolerance(options);
  const output = options.report === undefined ? undefined : await claimOutput(options.report, 'report', [a, b]);
  const items = [...(await expandInput(a, 0)), ...(await expandInput(b, 1))];
  for (const item of items) if (isSkipped(item)) throwSkipped(item);
  checkCount(items.length);
  const [original, other] = items as MeshItem[];
  const task = { kind: 'compare', tolerance: options.tolerance, draws: output !== undefined } as const;
  const [[[result]], { meshes, skipped }] = await Promise.all([
    collect(processFiles([{ ...other, original }], task, { ...options, onProgress: undefined })),
    describeItems(items, FINGERPRINT_RECIPE, options),
  ]);
  if (skipped.length > 0) throwSkipped(skipped[0]);
  checkCount(meshes.length);
  if (isSkipped(result)) return throwSkipped(result);

  const [first, second] = meshes;
  const [left, right] = meshes.map((mesh) => searchCodes([readValues(mesh) as Int8Array]));
  const { relation, transform } = result.comparison;
  const comparison: Comparison = {
    a: first.path,
    b: second.path,
    ...(first.name && { aName: first.name }),
    ...(second.name && { bName: second.name }),
    similarity: shapeSimilarities(left, right).data[0],
    relativeSize: sizeOf(second) / sizeOf(first),
    copy: relation === 'copy' || relation === 'variant',
    ...(transform && { identical: first.hash === second.hash }),
    ...result.comparison,
  };
  if (output && result.views) {
    const { renderDifference } = await import('../report/difference-report.js');
    await output.write(Buffer.from(await renderDifference(comparison, result.views)));
  }
  return comparison;
}
