import { parentPort } from 'node:worker_threads';
import { fitAndTest } from '../evaluate/evaluation.js';
import { measureQueries } from '../evaluate/retrieval.js';
import { divideBlock, eliminateBlock } from '../learn/cholesky.js';
import { fillDistances, fillSimilarities } from '../learn/codes.js';
import { addStrip, fillFeatureColumns, fitAndLeverage } from '../learn/low-rank.js';
import { forward } from '../learn/network/forward.js';
import { solveSmallRidge } from '../learn/ridge.js';
import { leaveOneOutLoss } from '../learn/ridge-tuning.js';
import { tryAlphabet } from '../methods/bof/bof.js';
import { predictFingerprints, scoreFingerprints } from '../methods/fingerprint/scores.js';
import { consultGallery } from '../methods/gallery.js';
import { compactCodes } from '../search/compact.js';
import { nearestAnchors } from '../search/map.js';
import { fillShapeSimilarities } from '../search/similarity.js';
import { replyTo } from './worker-pool.js';

/** Every function that is given to `Executor.map`. A function cannot cross to a thread, so its name does. */
const JOBS: Record<string, (input: never) => unknown> = {
  addStrip,
  compactCodes,
  consultGallery,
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

parentPort?.on('message', async ({ job, input }: { job: string; input: never }) => {
  parentPort?.postMessage(await replyTo(() => JOBS[job](input)));
});
