// What the server says of labels that may be wrong. docs/http-api.md describes it.
import type { LabelFinding } from '../evaluate/audit.js';
import type { Classification } from '../methods/classification.js';

export interface MeshClassification extends Classification {
  /** Present for a labelled mesh, whose answer comes from a model that saw neither it nor its copies. */
  heldOut?: true;
}

export interface DoubtfulLabel extends Omit<LabelFinding, 'kind'> {
  id: string;
}

export interface LabelDoubts {
  /** How many labels could be checked: those whose kind has another shape. */
  checked: number;
  /** The longest odds first. */
  doubts: DoubtfulLabel[];
}
