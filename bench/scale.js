import { rmSync, statSync } from 'node:fs';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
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

const [SMALL, LARGE] = [5000, 50_000];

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
  printTable(
    ['', 'Measured'],
    [
      ['The fit alone, 50,000 meshes in 55 classes', `${seconds(fit.result.seconds)}, ${megabytes(fit.memory)}`],
      ['Its model', megabytes(statSync(large.model).size)],
    ],
  );
}

async function searchAmong(size, data) {
  const library = join(scratch, `${size}-blends.library`);
  const step = (name) => program('large-search.js', name, library, join(data, 'modelnet10'), size);
  await step('grow');
  const learning = await step('learn');
  // GNU dd drops the file from the system's cache.
  await measure('dd', [`if=${library}`, 'iflag=nocache', 'count=0', 'status=none']);
  const [fromDisk, searching, { result: exact }] = [await step('time'), await step('time'), await step('exact')];
  const recalls = exact.hits.map((paths, query) =>
    meanOf(paths, (path) => searching.result.hits[query].includes(path)),
  );
  const latency = ({ result: { milliseconds: all } }) =>
    `${meanOf(all, Number).toFixed(1)} ms and ${all.sort((a, b) => a - b)[Math.floor(0.95 * all.length)].toFixed(1)} ms`;
  printTable(
    [`${size.toLocaleString('en')} meshes`, 'Measured'],
    [
      [
        'The library, and its graph',
        [library, `${library}.neighbours`].map((path) => megabytes(statSync(path).size)).join(' and '),
      ],
      ['Learning its metric, and making that graph', spent(learning)],
      ['Opening it, to the first answer', seconds(searching.result.openSeconds)],
      ['Ranking a fingerprint: mean and 95th percentile', latency(searching)],
      ['The same when every row must come from disk', latency(fromDisk)],
      ['First hits of the right class', percent(meanOf(searching.result.right, Number), 1)],
      ['Its share of the exact top 10', percent(meanOf(recalls, Number), 1)],
      ['Peak memory while searching', megabytes(searching.memory)],
    ],
  );
}

export const hundredThousand = ({ data }) => searchAmong(100_000, data);
export const million = ({ data }) => searchAmong(1_000_000, data);
