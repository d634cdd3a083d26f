import { rmSync, statSync } from 'node:fs';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { range } from '../dist/base/arrays.js';
import { seededRandom } from '../dist/base/random.js';
import { withLibrary } from '../dist/node/store/library/database.js';
import { meshPages } from '../dist/node/store/library/ranking/meshes.js';
import { storeFiles } from '../dist/node/store/library/update.js';
import { largeSet, writeSet } from './large-set.js';
import {
  inTurn,
  meanOf,
  measure,
  megabytes,
  meshkind,
  percent,
  printTable,
  SEEDS,
  scratch,
  seconds,
  times,
} from './measure.js';

const [SMALL, LARGE, HUGE] = [5000, 50_000, 1_000_000];
const QUERIES = 110;
/** A derived fingerprint is up to this share of another of its class. */
const MOST_BLENDED = 0.4;

const program = (name, ...args) => measure(process.execPath, [fileURLToPath(new URL(name, import.meta.url)), ...args]);
const spent = (run) => `${seconds(run.seconds)}, ${megabytes(run.memory)}`;

export async function lowRank({ data }) {
  const rows = await inTurn([[], ['--rank', 982]], async (flags) => {
    const runs = await inTurn(SEEDS, (seed) =>
      meshkind('evaluate', join(data, 'modelnet10'), '--rotate', '--size', 'ignore', '--seed', seed, ...flags),
    );
    return [
      flags.length > 0 ? `\`${flags.join(' ')}\`` : 'exact',
      percent(meanOf(runs, ({ result }) => result.accuracy)),
      meanOf(runs, ({ result }) => result.calibrationError).toFixed(3),
    ];
  });
  printTable(['modelnet10', 'Accuracy', 'Calibration error'], rows);
}

async function commandsOn(count, make) {
  const folder = writeSet(join(scratch, `set-${count}`), count, make);
  const [model, library] = ['meshkind', 'library'].map((extension) => join(scratch, `${count}.${extension}`));
  const runs = {
    train: await meshkind('train', folder, '-o', model),
    index: await meshkind('index', folder, '-o', library, '--folder-labels'),
    duplicates: await meshkind('duplicates', folder),
    cluster: await meshkind('cluster', library),
  };
  rmSync(folder, { recursive: true });
  return { runs, model, library };
}

/** Adds blends of the library's fingerprints until it has `count`. */
async function growLibrary(library, count) {
  await withLibrary(library, true, (database) => {
    const classes = new Map();
    const seeds = [...meshPages(database)].flat();
    for (const seed of seeds) if (!classes.get(seed.label)?.push(seed)) classes.set(seed.label, [seed]);
    const random = seededRandom(0);
    for (let start = seeds.length; start < count; start += SMALL) {
      const files = range(Math.min(SMALL, count - start)).map((place) => {
        const { label, extents, fingerprint } = seeds[(start + place) % seeds.length];
        const other = classes.get(label)[Math.floor(random() * classes.get(label).length)].fingerprint;
        const share = Math.round(256 * MOST_BLENDED * random());
        const values = new Int8Array(other.length);
        for (let at = 0; at < values.length; at++)
          values[at] = ((256 - share) * fingerprint[at] + share * other[at] + 128) >> 8;
        const path = `/derived/${start + place}.stl`;
        return { path, stamp: '', meshes: [{ path, hash: `derived ${start + place}`, extents, values }] };
      });
      storeFiles(database, files);
    }
  });
}

export async function growth({ data }) {
  const make = await largeSet(data);
  const [small, large] = await inTurn([SMALL, LARGE], (count) => commandsOn(count, make));
  printTable(
    ['', `${SMALL.toLocaleString('en')} meshes`, LARGE.toLocaleString('en'), 'Time', 'Memory'],
    Object.entries(large.runs).map(([name, run]) => [
      `\`${name}\``,
      spent(small.runs[name]),
      spent(run),
      times(run.seconds / small.runs[name].seconds),
      times(run.memory / small.runs[name].memory),
    ]),
  );
  const fit = await program('large-fit.js', large.library);
  const queries = writeSet(join(scratch, 'queries'), QUERIES, await largeSet(data, 'test'));
  await growLibrary(large.library, HUGE);
  const step = (name) => program('large-search.js', name, large.library, queries);
  const linking = await step('learn');
  // GNU dd drops the file from the system's cache.
  await measure('dd', [`if=${large.library}`, 'iflag=nocache', 'count=0', 'status=none']);
  const [fromDisk, searching] = [await step('time'), await step('time')];
  const { result: exact } = await step('exact');
  const recall = meanOf(range(QUERIES), (query) =>
    meanOf(exact.hits[query], (path) => searching.result.hits[query].includes(path)),
  );
  const latency = ({ result: { milliseconds } }) =>
    `${meanOf(milliseconds, Number).toFixed(1)} ms and ${milliseconds.sort((a, b) => a - b)[Math.floor(0.95 * QUERIES)].toFixed(1)} ms`;
  printTable(
    ['', 'Measured'],
    [
      ['The fit alone, 50,000 meshes in 55 classes', `${seconds(fit.result.seconds)}, ${megabytes(fit.memory)}`],
      ['Its model', megabytes(statSync(large.model).size)],
      [
        'A library of 1,000,000, and its graph',
        [large.library, `${large.library}.neighbours`].map((path) => megabytes(statSync(path).size)).join(' and '),
      ],
      ['Learning its metric, and making that graph', spent(linking)],
      ['Opening it, to the first answer', seconds(searching.result.openSeconds)],
      ['Ranking a fingerprint: mean and 95th percentile', latency(searching)],
      ['The same when every row must come from disk', latency(fromDisk)],
      ['Its share of the exact top 10', percent(recall, 1)],
      ['Peak memory while searching', megabytes(searching.memory)],
    ],
  );
}
