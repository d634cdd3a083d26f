// A data set of any size in 55 classes: 45 generated, and ModelNet10's small meshes under random stretches.
import { mkdirSync, readdirSync, statSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { range } from '../dist/base/arrays.js';
import { seededRandom } from '../dist/base/random.js';
import { SHAPES } from '../dist/demo/shapes.js';
import { join as joined } from '../dist/demo/solids.js';
import { WRITERS } from '../dist/demo/writers.js';
import { readMesh } from '../dist/index.js';
import { createMesh } from '../dist/mesh/mesh.js';
import { randomRotation, transformMesh } from '../dist/mesh/transform.js';
import { MACHINE_PARTS } from './machine-parts.js';
import { inTurn } from './measure.js';

const SMALL_BYTES = 100_000;
const PAIRS = 20;

function generatedClasses() {
  const singles = Object.entries(SHAPES).map(([name, shape]) => [name, (between) => joined(shape(between))]);
  const beside = (first, second) => (between) => {
    const { positions, indices } = second(between);
    return joined([first(between), { positions: positions.map((value, at) => value + (at % 3 ? 0 : 2)), indices }]);
  };
  const pairs = singles.flatMap(([a, first], place) =>
    singles.slice(0, place).map(([b, second]) => [`${a}-and-${b}`, beside(first, second)]),
  );
  return [...singles, ...Object.entries(MACHINE_PARTS), ...pairs.slice(0, PAIRS)];
}

function realClasses(data, split) {
  return inTurn(readdirSync(join(data, 'modelnet10')), async (name) => {
    const folder = join(data, 'modelnet10', name, split);
    const paths = readdirSync(folder).map((file) => join(folder, file));
    const meshes = await inTurn(
      paths.filter((path) => statSync(path).size < SMALL_BYTES),
      (path) => readMesh(path),
    );
    const stretched = (between) =>
      transformMesh(meshes[Math.floor(between(0, meshes.length))], [
        between(0.8, 1.25),
        0,
        0,
        0,
        between(0.8, 1.25),
        0,
        0,
        0,
        1,
      ]);
    return [`real-${name}`, stretched];
  });
}

/** Gives what makes mesh number `row`. The `test` split shares no mesh with `train`. */
export async function largeSet(data, split = 'train') {
  const classes = [...generatedClasses(), ...(await realClasses(data, split))];
  return (row) => {
    const random = seededRandom(row, Number(split === 'test'));
    const [label, make] = classes[row % classes.length];
    const { positions, indices } = transformMesh(
      createMesh(make((low, high) => low + (high - low) * random())),
      randomRotation(random),
    );
    return { label, mesh: { positions, indices } };
  };
}

/** Writes class folders of binary STL. */
export function writeSet(folder, count, make) {
  for (const row of range(count)) {
    const { label, mesh } = make(row);
    mkdirSync(join(folder, label), { recursive: true });
    writeFileSync(join(folder, label, `${row}.stl`), WRITERS.stl(mesh));
  }
  return folder;
}
