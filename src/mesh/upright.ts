// Guesses how a shape is best looked at, since few formats say which way is up and none says which is the front.

import { type Mesh, usedBounds } from './mesh.js';

export type UpAxis = 'y' | 'z';

const UP_BY_CUSTOM: Record<string, UpAxis> = { USD: 'y', FBX: 'y', DAE: 'y', OBJ: 'y', STL: 'z', STEP: 'z', IGES: 'z' };
const UP_BY_STANDARD: Record<string, UpAxis> = { glTF: 'y', '3MF': 'z', LAS: 'z' };
/** How near to zero, as a share of its width, a mesh's lowest point is when it stands on the ground. */
const ON_GROUND = 1e-3;
/** The share of its area that a drafted shape has in faces exactly parallel to an axis. A scan has none. */
const DRAFTED = 0.2;
const PARALLEL = 1e-4;
/** A scan's faces are also of like size: their mean area squared is over this share of their mean squared area. */
const EVEN = 0.5;
/** Past this correlation with height, a shape's top leans to one side, as a chair's does to its back. */
const LEANING = 0.12;
/** Enough faces to tell either. */
const FACES = 1500;

/** From a spread of faces: whether they look drafted or scanned, and the correlation of each two axes by area. */
function faceStatistics({ positions, indices, width }: Mesh) {
  const stride = 3 * Math.ceil(indices.length / 3 / FACES);
  const [first, second, centre, sums] = [0, 0, 0, 0].map(() => new Float64Array(3));
  const products = new Float64Array(9);
  let [total, squares, parallel] = [0, 0, 0];
  for (let corner = 0; corner < indices.length; corner += stride) {
    for (let axis = 0; axis < 3; axis++) {
      const start = positions[3 * indices[corner] + axis] / width;
      first[axis] = positions[3 * indices[corner + 1] + axis] / width - start;
      second[axis] = positions[3 * indices[corner + 2] + axis] / width - start;
      centre[axis] = start + (first[axis] + second[axis]) / 3;
    }
    const x = Math.abs(first[1] * second[2] - first[2] * second[1]);
    const y = Math.abs(first[2] * second[0] - first[0] * second[2]);
    const z = Math.abs(first[0] * second[1] - first[1] * second[0]);
    const area = Math.sqrt(x * x + y * y + z * z);
    total += area;
    squares += area * area;
    if (Math.min(x, y, z) < PARALLEL * area) parallel += area;
    for (let a = 0; a < 3; a++) {
      sums[a] += area * centre[a];
      for (let b = 0; b < 3; b++) products[3 * a + b] += area * centre[a] * centre[b];
    }
  }
  const covariance = (a: number, b: number) => products[3 * a + b] - (sums[a] * sums[b]) / total;
  return {
    isDrafted: parallel > DRAFTED * total || total * total < EVEN * squares * Math.ceil(indices.length / stride),
    correlation: (a: number, b: number) => covariance(a, b) / Math.sqrt(covariance(a, a) * covariance(b, b)),
  };
}

/** Which way is up: by the format's standard, the zero plane that it stands on, or its makers' custom, in that order. */
export function upAxis(mesh: Mesh, format: string): UpAxis {
  if (format in UP_BY_STANDARD) return UP_BY_STANDARD[format];
  const { low } = usedBounds(mesh.positions, mesh.indices);
  const [onY, onZ] = [1, 2].map((axis) => Math.abs(low[axis] + mesh.origin[axis]) < ON_GROUND * mesh.width);
  if (onY !== onZ) return onY ? 'y' : 'z';
  return UP_BY_CUSTOM[format] ?? (faceStatistics(mesh).isDrafted ? 'z' : 'y');
}

/** 1 to look from the right and from the front, or -1 for the other side where the shape's top would hide the rest. */
export function openSides(mesh: Mesh, up: UpAxis): [right: number, front: number] {
  const { correlation } = faceStatistics(mesh);
  const leans = up === 'y' ? [correlation(1, 0), correlation(1, 2)] : [correlation(2, 0), -correlation(2, 1)];
  return [leans[0] > LEANING ? -1 : 1, leans[1] > LEANING ? -1 : 1];
}
