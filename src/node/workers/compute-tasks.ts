// Every function that may be given to `Executor.map` on threads.
import { fitAndTest } from '../../evaluate/evaluation.js';
import { measureQueries } from '../../evaluate/retrieval.js';
import { nearestAnchors } from '../../explore/map.js';
import { divideBlock, eliminateBlock } from '../../learn/cholesky.js';
import { fillDistances, fillSimilarities } from '../../learn/codes.js';
import { addStrip, fillFeatureColumns, fitAndLeverage } from '../../learn/low-rank.js';
import { forward } from '../../learn/network/forward.js';
import { solveSmallRidge } from '../../learn/ridge.js';
import { leaveOneOutLoss } from '../../learn/ridge-tuning.js';
import { tryAlphabet } from '../../methods/bof/bof.js';
import { predictFingerprints, scoreFingerprints } from '../../methods/fingerprint/scores.js';
import { consultReferences } from '../../methods/references.js';
import { compactCodes } from '../../search/compact.js';
import { fillShapeSimilarities } from '../../search/similarity.js';

export const COMPUTE_TASKS = {
  addStrip,
  compactCodes,
  consultReferences,
  divideBlock,
  eliminateBlock,
  fillDistances,
  fillFeatureColumns,
  fillShapeSimilarities,
  fillSimilarities,
  fitAndLeverage,
  fitAndTest,
  forward,
  leaveOneOutLoss,
  measureQueries,
  nearestAnchors,
  predictFingerprints,
  scoreFingerprints,
  solveSmallRidge,
  tryAlphabet,
};
