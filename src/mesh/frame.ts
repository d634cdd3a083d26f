import { argMax, argMin, range } from '../base/arrays.js';
import { withKernels } from '../kernels/kernels.js';
import type { CleanMesh } from './clean.js';
import { loadMesh } from './loaded.js';
import type { Vector } from './mesh.js';
import { sampleByArea } from './sample.js';
import { cross, dot, unit } from './vector.js';

export const FILE_AXES: Vector[] = [
  [1, 0, 0],
  [0, 1, 0],
  [0, 0, 1],
];

const SAMPLES = 64;
/** Cosines past which two normals count as parallel, and below which as across each other. */
const PARALLEL = 0.999;
const ACROSS = 0.3;

/** Three axes at right angles that follow a shape's walls: its commonest normal, and the commonest across that. */
export function wallAxes(mesh: CleanMesh): Vector[] {
  const normals = withKernels((kernels) => {
    const points = kernels.view(
      Float32Array,
      sampleByArea(kernels, loadMesh(kernels, mesh), mesh.moments.area, SAMPLES, 0),
      6 * SAMPLES,
    );
    return range(SAMPLES).map((point) => [3, 4, 5].map((axis) => points[axis * SAMPLES + point]) as Vector);
  });
  const commonest = (among: Vector[]) =>
    among[argMax(among.map((normal) => among.filter((other) => Math.abs(dot(normal, other)) > PARALLEL).length))];
  const first = unit(commonest(normals));
  const across =
    commonest(normals.filter((normal) => Math.abs(dot(normal, first)) < ACROSS)) ??
    FILE_AXES[argMin(first.map(Math.abs))];
  const second = unit(cross(first, across));
  return [first, second, cross(first, second)];
}
