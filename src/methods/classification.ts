import { type NonEmpty, rankDescending } from '../base/arrays.js';
import { isSkipped, type Skipped } from '../base/errors.js';
import type { Description } from '../descriptors/descriptors.js';
import { type LocatedName, meshName } from '../mesh/names.js';
import type { Host } from './method.js';
import type { Model } from './model.js';
import { type Neighbour, predict, type Verdict } from './predict.js';
import type { UnknownCause } from './units.js';

/** An unknown shape has a `reason`, and no other has. */
export interface Classification extends LocatedName, Partial<UnknownCause> {
  /** The best guess, even when the shape is unknown. */
  label: string;
  /** Whether the shape, or its size where that decides, is unlike anything that the model was trained on. */
  unknown: boolean;
  ranking: NonEmpty<{ label: string; probability: number }>;
  /** The most similar training meshes, best first. */
  nearest: Neighbour[];
  /** How to get a better answer for this kind of input, where there is a way. */
  hint?: string;
}

type NamedDescription = Description & LocatedName;

const SCANS_HINT = 'this looks like a scan from one side, and the model has learned from none; train it with --scans';

export function classificationOf(mesh: LocatedName, classes: string[], verdict: Verdict, top?: number): Classification {
  const { probabilities, nearest, ...novelty } = verdict;
  const ranking = rankDescending(probabilities)
    .slice(0, top)
    .map((label) => ({ label: classes[label], probability: probabilities[label] })) as Classification['ranking'];
  return {
    ...meshName(mesh),
    ...(mesh.location && { location: mesh.location }),
    label: ranking[0].label,
    ...novelty,
    ranking,
    nearest,
  };
}

/** Classifies described meshes, ranking the `top` classes. Skipped ones keep their places. */
export async function classifyGroup(
  model: Model,
  group: (NamedDescription | Skipped)[],
  top: number | undefined,
  host: Host,
) {
  const verdicts = await predict(
    model,
    group.filter((result): result is NamedDescription => !isSkipped(result)),
    host,
  );
  let next = 0;
  return group.map((result): Classification | Skipped => {
    if (isSkipped(result)) return result;
    const hint = result.oneSided && !model.summary.scans && SCANS_HINT;
    return { ...classificationOf(result, model.classes, verdicts[next++], top), ...(hint && { hint }) };
  });
}
