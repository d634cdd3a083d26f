// Draws the meshes that an evaluation's report shows, and writes it.
import { basename, resolve } from 'node:path';
import { collect } from '../../base/async.js';
import { isSkipped } from '../../base/errors.js';
import { listed } from '../../base/text.js';
import { type Evaluation, poolTrials, type Trial } from '../../evaluate/evaluation.js';
import { type FitOptions, fitOptionsOf } from '../../methods/fit.js';
import { shownCases, worstCases } from '../../report/cases.js';
import { renderReport } from '../../report/report.js';
import type { Dataset } from '../datasets/dataset.js';
import type { MeshItem } from '../inputs/items.js';
import { claimOutput } from '../outputs/output-file.js';
import type { RunOptions } from './options.js';
import { processFiles } from './process-files.js';

/** An evaluation, and what its figures were made from. */
export interface EvaluationRun {
  evaluation: Evaluation;
  trials: Trial[];
  /** For each trial, the mesh of each verdict. */
  tested: MeshItem[][];
  /** The meshes among which the models' own are; none for a given model. */
  fitted: MeshItem[];
}

/** Refuses a report's path before the work is done. */
export async function prepareReport(path: string, ...inputs: unknown[]): Promise<void> {
  await claimOutput(path, 'report', inputs);
}

async function picturesOf(wanted: (MeshItem | undefined)[], { jobs, signal, timeLimit }: RunOptions) {
  const items = [...new Set(wanted)].filter((item) => item !== undefined);
  const results = await collect(processFiles(items, { kind: 'picture' }, { jobs, signal, timeLimit }));
  return new Map<MeshItem | undefined, Uint8Array | undefined>(
    results.map(([result], index) => [items[index], isSkipped(result) ? undefined : result.png]),
  );
}

export async function writeReport(
  path: string,
  dataset: Dataset,
  { evaluation, trials, tested, fitted }: EvaluationRun,
  options: FitOptions & RunOptions & { rotate?: boolean },
): Promise<void> {
  const { classes, scored } = poolTrials(
    trials.map((trial, place) => ({
      ...trial,
      verdicts: trial.verdicts.map((verdict, index) => ({ ...verdict, item: tested[place][index] })),
    })),
  );
  const cases = worstCases(classes, scored);
  const shown = shownCases(cases);
  const neighbours = shown.map(({ nearest }) => {
    // A program may give two meshes one name, and a picture of the wrong one would mislead.
    const named = fitted.filter((item) => item.path === nearest.path);
    return named.length === 1 ? named[0] : undefined;
  });
  const pictures = await picturesOf([...shown.map(({ item }) => item), ...neighbours], options);
  const { rotate, parts, units } = options;
  const given = Object.entries({
    method: evaluation.method,
    seed: 0,
    ...(await fitOptionsOf(options)),
    rotate,
    parts,
    units,
  });
  const names = [dataset].flat().flatMap((entry) => (typeof entry === 'string' ? basename(resolve(entry)) : []));
  const page = await renderReport({
    subject: names.length > 0 ? listed(names) : undefined,
    settings: Object.fromEntries(given.filter(([, value]) => value !== undefined)),
    evaluation,
    scored,
    cases: cases.map((found, index) => ({
      ...found,
      picture: pictures.get(found.item),
      nearestPicture: pictures.get(neighbours[index]),
    })),
  });
  await (await claimOutput(path, 'report', [dataset])).write(new TextEncoder().encode(page));
}
