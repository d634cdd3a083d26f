// Every function that may be given to `Executor.map` on threads.
import { fitAndTest } from '../../evaluate/evaluation.js';
import { measureQueries } from '../../evaluate/retrieval.js';
import { nearestAnchors } from '../../explore/map.js';
import { divideBlock, eliminateBlock } from '../../learn/cholesky.js';
import { fillDistances, fillSimilarities } from '../../learn/codes.js';
import { fitBlock } from '../../learn/fit-metric.js';
import { addStrip, fillFeatureColumns, fitAndLeverage } from '../../learn/low-rank.js';
import { mirror } from '../../learn/matrix.js';
import { embedRows } from '../../learn/metric.js';
import { nearestRows } from '../../learn/neighbourhoods.js';
import { forward } from '../../learn/network/forward.js';
import { solveSmallRidge } from '../../learn/ridge.js';
import { leaveOneOutLoss } from '../../learn/ridge-tuning.js';
import { tryAlphabet } from '../../methods/bof/bof.js';
import { predictFingerprints, scoreFingerprints } from '../../methods/fingerprint/scores.js';
import { consultReferences } from '../../methods/references.js';
import { compactCodes } from '../../search/compact.js';

export const COMPUTE_TASKS = {
  addStrip,
  compactCodes,
  consultReferences,
  divideBlock,
  eliminateBlock,
  embedRows,
  fillDistances,
  fillFeatureColumns,
  fillSimilarities,
  fitAndLeverage,
  fitAndTest,
  fitBlock,
  forward,
  leaveOneOutLoss,
  measureQueries,
  mirror,
  nearestAnchors,
  nearestRows,
  predictFingerprints,
  scoreFingerprints,
  solveSmallRidge,
  tryAlphabet,
};
