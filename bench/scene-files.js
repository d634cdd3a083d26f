import { existsSync, readdirSync } from 'node:fs';
import { join } from 'node:path';
import { inspect } from '../dist/index.js';
import { percent, printTable, seconds } from './measure.js';

/** Its OBJ holds the surface after subdivision, or tessellated from NURBS. */
const SMOOTHED = /subsurf|nurbs/;
const shapeOf = ({ area, diagonal }) => area / diagonal ** 2;

async function readAll(folder, pattern) {
  const paths = readdirSync(folder, { recursive: true }).filter((name) => pattern.test(name));
  const start = performance.now();
  const results = await inspect(paths.map((name) => join(folder, name)));
  return { results, time: seconds((performance.now() - start) / 1000) };
}

/** Real FBX and DAE files: `ufbx` holds the files of ufbx/ufbx's data folder, and `gazebo_models` is osrf/gazebo_models. */
export async function sceneFiles({ data }) {
  const fbx = await readAll(join(data, 'real/ufbx'), /\.fbx$/i);
  const agreements = [];
  for (const result of fbx.results) {
    const reference = result.path.replace(/_(6100|7\d00)_(ascii|binary)\.fbx$/, '.obj');
    if (reference === result.path || SMOOTHED.test(reference) || !existsSync(reference)) continue;
    const [expected] = await inspect([reference]);
    if (!expected.error) agreements.push(Math.abs(shapeOf(result) / shapeOf(expected) - 1) < 0.01);
  }
  const dae = await readAll(join(data, 'real/gazebo_models'), /\.dae$/i);
  const share = (flags) => {
    const count = flags.filter(Boolean).length;
    return `${count} of ${flags.length}, ${percent(count / flags.length, 1)}`;
  };
  printTable(
    ['Set', 'Files', 'Right', 'Time'],
    [
      ['ufbx', fbx.results.length, share(agreements), fbx.time],
      ['gazebo_models', dae.results.length, share(dae.results.map(({ error }) => !error)), dae.time],
    ],
  );
}
