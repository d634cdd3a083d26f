// usage: node bench/run.js --data FOLDER --python PROGRAM --torch PROGRAM [section…]
// Prints the tables that the docs show. docs/benchmarks.md says how to set it up.
import { parseArgs } from 'node:util';
import * as aadCnn from './aad-cnn.js';
import * as ablation from './ablation.js';
import * as bof from './bof.js';
import * as browser from './browser.js';
import * as containment from './containment.js';
import * as duplicates from './duplicates.js';
import * as fingerprint from './fingerprint.js';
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

const SECTIONS = {
  ...fingerprint,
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

const { values, positionals } = parseArgs({
  options: {
    data: { type: 'string' },
    python: { type: 'string', default: 'python3' },
    torch: { type: 'string', default: 'python3' },
    device: { type: 'string', default: 'cpu' },
  },
  allowPositionals: true,
});
if (!values.data || positionals.some((name) => !SECTIONS[name])) {
  console.error(
    `usage: node bench/run.js --data FOLDER --python PROGRAM --torch PROGRAM [${Object.keys(SECTIONS).join('|')}…]`,
  );
  process.exit(2);
}
for (const name of positionals.length > 0 ? positionals : Object.keys(SECTIONS)) await SECTIONS[name](values);
