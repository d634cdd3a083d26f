import { seededRandom } from '../base/random.js';
import { createMesh } from '../mesh/mesh.js';
import { randomRotation, transformMesh } from '../mesh/transform.js';
import { type Between, SHAPES, type Shape, spring } from './shapes.js';
import { join } from './solids.js';
import { WRITERS } from './writers.js';

const MESHES_A_CLASS = { train: 16, test: 6 };
const DIGITS = 1e4;

/** A data set under `shapes/`, and under `unseen/` one more of each class and one of none. */
export function* demoFiles(seed: number): Generator<{ name: string; bytes: Uint8Array }> {
  const random = seededRandom(seed);
  const between: Between = (low, high) => low + (high - low) * random();
  const writers = Object.entries(WRITERS);
  let written = 0;
  const file = (stem: string, shape: Shape) => {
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
}
