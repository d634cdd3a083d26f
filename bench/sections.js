import * as aadCnn from './aad-cnn.js';
import * as ablation from './ablation.js';
import * as bof from './bof.js';
import * as browser from './browser.js';
import * as containment from './containment.js';
import * as duplicates from './duplicates.js';
import * as fingerprint from './fingerprint.js';
import * as folds from './folds.js';
import * as performance from './performance.js';
import * as points from './points.js';
import * as queue from './queue.js';
import * as ranking from './ranking.js';
import * as readers from './readers.js';
import * as scale from './scale.js';
import * as sceneFiles from './scene-files.js';
import * as search from './search.js';
import * as server from './server.js';
import * as step from './step.js';
import * as uploads from './uploads.js';
import * as words from './words.js';

export const SECTIONS = {
  ...fingerprint,
  ...folds,
  ...ablation,
  ...performance,
  ...scale,
  ...bof,
  ...browser,
  ...aadCnn,
  ...points,
  ...queue,
  ...ranking,
  ...readers,
  ...search,
  ...duplicates,
  ...containment,
  ...server,
  ...uploads,
  ...sceneFiles,
  ...step,
  ...words,
};
