import { readdirSync, statSync } from 'node:fs';
import { join } from 'node:path';
import { sum } from '../dist/base/arrays.js';
import { megabytes, meshkind, printTable, seconds } from './measure.js';

export async function stepSpeed({ data }) {
  const folder = join(data, 'real/sparkfun');
  const paths = readdirSync(folder, { recursive: true })
    .filter((name) => /\.ste?p$/i.test(name))
    .map((name) => join(folder, name));
  const run = await meshkind('inspect', ...paths);
  const incomplete = run.lines.filter((line) => line.incomplete).length;
  printTable(
    ['STEP files', 'Size', 'Incomplete', 'Time'],
    [[paths.length, megabytes(sum(paths.map((path) => statSync(path).size))), incomplete, seconds(run.seconds)]],
  );
}
