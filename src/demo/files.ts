import { type Random, seededRandom } from '../base/random.js';
import { cleanMesh } from '../mesh/clean.js';
import { createMesh, usedBounds } from '../mesh/mesh.js';
import { randomRotation, transformMesh } from '../mesh/transform.js';
import { unit } from '../mesh/vector.js';
import { depthScan } from '../points/scans.js';
import { type Between, SHAPES, type ShapeMaker, spring } from './shapes.js';
import { box, join, type Solid } from './solids.js';
import { WRITERS, xyz } from './writers.js';

const MESHES_A_CLASS = { train: 16, test: 6 };
const FLOOR_WIDTHS = 1.5;
const SCAN_POINTS = { wanted: 12_000, least: 10_000, most: 15_000 };
const DIGITS = 1e4;

/** What a depth camera sees of a solid that stands on a floor. */
function scanOnFloor(solid: Solid, random: Random): Uint8Array {
  const { positions, indices, origin, width } = createMesh(solid);
  const foot = origin[2] + usedBounds(positions, indices).low[2];
  const floor = box([origin[0], origin[1], foot], [FLOOR_WIDTHS * width, FLOOR_WIDTHS * width, 0]);
  return xyz(depthScan(cleanMesh(createMesh(join([solid, floor]))), unit([0.6, 0.7, 0.6]), random, SCAN_POINTS));
}

/** A data set under `shapes/`, under `unseen/` one more of each class and one of none, and a scan. */
export function* demoFiles(seed: number): Generator<{ name: string; bytes: Uint8Array }> {
  const random = seededRandom(seed);
  const between: Between = (low, high) => low + (high - low) * random();
  const writers = Object.entries(WRITERS);
  let written = 0;
  const file = (stem: string, shape: ShapeMaker) => {
    const solid = join(shape(between));
    const scale = between(5, 100);
    const { positions } = transformMesh(
      createMesh(solid),
      randomRotation(random).map((value) => scale * value),
    );
    const [extension, write] = writers[written++ % writers.length];
    return {
      name: `${stem}.${extension}`,
      bytes: write({ ...solid, positions: Array.from(positions, (value) => Math.round(value * DIGITS) / DIGITS) }),
    };
  };
  for (const [label, shape] of Object.entries(SHAPES)) {
    for (const [part, count] of Object.entries(MESHES_A_CLASS)) {
      for (let number = 1; number <= count; number++) yield file(`shapes/${part}/${label}/${label}-${number}`, shape);
    }
    yield file(`unseen/${label}`, shape);
  }
  yield file('unseen/spring', spring);
  yield { name: 'chair-on-floor.xyz', bytes: scanOnFloor(join(SHAPES.chair(between)), random) };
}
