import { argMax } from '../base/arrays.js';
import { type MeshName, meshName } from '../mesh/names.js';
import type { Trial } from './evaluation.js';
import { isTraining, type Labelled } from './splits.js';

export interface AuditedCopy extends Labelled, MeshName {
  /** Whether it has the very bytes of another in its row. */
  identical: boolean;
}

export interface LabelFinding extends MeshName {
  kind: 'label';
  label: string;
  /** What a model that had not seen the mesh made of it, and its probabilities for that and for the given label. */
  suggested: string;
  probability: number;
  labelProbability: number;
}

export type Finding = { kind: 'conflict' | 'leak'; path: string; members: AuditedCopy[] } | LabelFinding;

export const AUDIT_FOLDS = { kind: 'folds', folds: 5, repeats: 1 } as const;

/** A label is reported when another is this many times likelier. */
const LEAST_ODDS = 2;

/** The labels that out-of-fold models dispute, the least likely first. */
export function doubtfulLabels(trials: Trial[]): LabelFinding[] {
  const findings = trials.flatMap(({ classes, verdicts }) =>
    verdicts.map(({ label, probabilities, ...mesh }) => {
      const best = argMax(probabilities);
      return {
        kind: 'label' as const,
        ...meshName(mesh),
        label,
        suggested: classes[best],
        probability: probabilities[best],
        labelProbability: probabilities[classes.indexOf(label)],
      };
    }),
  );
  const odds = ({ probability, labelProbability }: (typeof findings)[number]) => probability / labelProbability;
  return findings.filter((finding) => odds(finding) >= LEAST_ODDS).sort((a, b) => odds(b) - odds(a));
}

export function hasConflict(copies: Labelled[]): boolean {
  return copies.some(({ label }) => label !== copies[0].label);
}

export function spansSplit(copies: Labelled[]): boolean {
  return copies.some(isTraining) && !copies.every(isTraining);
}
