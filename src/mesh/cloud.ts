// A point cloud is a mesh with no faces, so it travels wherever a mesh does.
import { MeshkindError } from '../base/errors.js';
import { quantile } from '../base/quantile.js';
import { createMesh, MAX_VERTICES, MAX_WIDTH, type Mesh, type MeshArrays, recentre, type Vector } from './mesh.js';
import { type Linear, transformMesh } from './transform.js';
import { sidesOf } from './vector.js';

export interface Cloud extends Mesh {
  /** x, y, z of each point's normal, as the file has them. */
  normals?: Float32Array;
}

/** A cloud as a program holds it: x, y, z of each point, and of its normal. A point that is not finite is left out. */
export interface PointArrays {
  points: ArrayLike<number>;
  normals?: ArrayLike<number>;
}

/** Triangles or points, as a program holds them. */
export type ShapeArrays = MeshArrays | PointArrays;

/** A normal is fitted to this many. */
export const MIN_POINTS = 16;
export const MAX_POINTS = MAX_VERTICES;
const BLOCK_LENGTH = 3 * 16_384;
const FIRST_LENGTH = 3 * 256;

export function isCloud(shape: Mesh): boolean {
  return shape.indices.length === 0;
}

export function checkPointCount(count: number): void {
  if (count <= MAX_POINTS) return;
  throw new MeshkindError(
    'TOO_LARGE',
    `the cloud is past the limit of ${MAX_POINTS / 1e6} million points; thin it first`,
  );
}

export function tooFewPoints(count: number): MeshkindError {
  const found =
    count === 0 ? 'there are no faces and no points' : `there are no faces, and only ${count} distinct points`;
  return new MeshkindError('NO_SURFACE', `${found}; a point cloud needs ${MIN_POINTS}`);
}

/** Unlike a box's centre, it stays among the points when a scanner writes 0 0 0 for a miss. */
export function medianPoint(positions: Float32Array | Float64Array): Vector {
  return [0, 1, 2].map((axis) => quantile(positions.subarray(axis), 0.5, 3)) as Vector;
}

export function boundsOf(positions: Float32Array): { low: Vector; high: Vector } {
  const ends = [0, 1, 2].map((axis) => {
    let [low, high] = [Infinity, -Infinity];
    for (let at = axis; at < positions.length; at += 3) {
      if (positions[at] < low) low = positions[at];
      if (positions[at] > high) high = positions[at];
    }
    return [low, high];
  });
  return { low: ends.map(([low]) => low) as Vector, high: ends.map(([, high]) => high) as Vector };
}

function copyShifted(from: Float32Array | Float64Array, [x, y, z]: number[], to: Float32Array): Float32Array {
  for (let at = 0; at < from.length; at += 3) {
    to[at] = from[at] + x;
    to[at + 1] = from[at + 1] + y;
    to[at + 2] = from[at + 2] + z;
  }
  return to;
}

/** Gathers points in float32 blocks, each about an origin of its own, so that map coordinates keep their detail. */
export class CloudBuilder {
  count = 0;
  private readonly blocks: { positions: Float32Array; normals?: Float32Array; origin: Vector }[] = [];
  private positions = new Float64Array(FIRST_LENGTH);
  private normals = new Float32Array(FIRST_LENGTH);
  private filled = 0;

  constructor(private readonly hasNormals = false) {}

  /** A point that is not finite is a hole in the scan, and is left out. */
  add(x: number, y: number, z: number, nx = 0, ny = 0, nz = 0): void {
    if (!Number.isFinite(x + y + z)) return;
    const { positions, normals, filled } = this;
    positions[filled] = x;
    positions[filled + 1] = y;
    positions[filled + 2] = z;
    normals[filled] = nx;
    normals[filled + 1] = ny;
    normals[filled + 2] = nz;
    this.filled += 3;
    this.count++;
    if (this.filled === positions.length) this.closeBlock();
  }

  finish(): Cloud {
    if (this.count < MIN_POINTS) throw tooFewPoints(this.count);
    if (this.filled > 0) this.closeBlock();
    const origin = medianPoint(Float64Array.from(this.blocks.flatMap((block) => block.origin)));
    const positions = new Float32Array(3 * this.count);
    const normals = this.hasNormals ? new Float32Array(3 * this.count) : undefined;
    let filled = 0;
    for (const block of this.blocks.splice(0)) {
      const shift = block.origin.map((value, axis) => value - origin[axis]);
      copyShifted(block.positions, shift, positions.subarray(filled));
      if (block.normals) normals?.set(block.normals, filled);
      filled += block.positions.length;
    }
    const width = Math.max(...sidesOf(boundsOf(positions)));
    if (width === 0) throw tooFewPoints(1);
    if (!(width < MAX_WIDTH && width > 1 / MAX_WIDTH) || positions.includes(NaN))
      throw new MeshkindError(
        'MALFORMED',
        `the cloud is ${width.toPrecision(2)} units wide; rescale it, or export it again`,
      );
    return { positions, indices: new Uint32Array(0), origin, width, ...(normals && { normals }) };
  }

  private closeBlock(): void {
    checkPointCount(this.count);
    const given = this.positions.subarray(0, this.filled);
    const origin = medianPoint(given);
    this.blocks.push({
      origin,
      positions: copyShifted(
        given,
        origin.map((value) => -value),
        new Float32Array(given.length),
      ),
      normals: this.hasNormals ? this.normals.slice(0, this.filled) : undefined,
    });
    if (this.filled === this.positions.length && this.filled < BLOCK_LENGTH) {
      this.positions = new Float64Array(8 * this.filled);
      this.normals = new Float32Array(8 * this.filled);
    }
    this.filled = 0;
  }
}

/** Checks a program's arrays and copies them into a cloud. */
export function createCloud({ points, normals }: PointArrays): Cloud {
  if (points.length % 3 !== 0 || (normals && normals.length !== points.length))
    throw new MeshkindError('MALFORMED', 'a cloud needs three numbers for each point, and as many for its normal');
  checkPointCount(points.length / 3);
  const builder = new CloudBuilder(Boolean(normals));
  for (let at = 0; at < points.length; at += 3)
    builder.add(points[at], points[at + 1], points[at + 2], normals?.[at], normals?.[at + 1], normals?.[at + 2]);
  return builder.finish();
}

export function createShape(arrays: ShapeArrays): Cloud {
  return 'points' in arrays ? createCloud(arrays) : createMesh(arrays);
}

/**
 * Numbers that can cross to a worker, as those of a proxy or of another array-like cannot. JSON writes NaN as null, and
 * NumPy's indices have 64 bits.
 */
function plainNumbers(values: ArrayLike<number>): ArrayLike<number> {
  if (ArrayBuffer.isView(values) && typeof values[0] === 'number') return values;
  const numbers = new Float64Array(values.length);
  for (let at = 0; at < numbers.length; at++) numbers[at] = Number(values[at] ?? Number.NaN);
  return numbers;
}

/** The arrays in what a program gave as an input, if it has any. */
export function shapeArraysIn(input: unknown): ShapeArrays | undefined {
  const { positions, indices, origin, points, normals } = Object(input);
  const cloudOf = (given: ArrayLike<number>) => ({
    points: plainNumbers(given),
    normals: normals && plainNumbers(normals),
  });
  // A cloud that `readMesh` gave.
  if (origin && indices?.length === 0) return cloudOf(positions);
  if (positions?.length >= 0) return { positions: plainNumbers(positions), indices: indices && plainNumbers(indices) };
  return points?.length >= 0 ? cloudOf(points) : undefined;
}

/** A reader's arrays as a mesh, or as a cloud if there are no faces. Normals count if each point has one. */
export function meshOrCloud(positions: Float64Array, indices: Uint32Array, normals?: ArrayLike<number>): Cloud {
  if (indices.length > 0) return recentre(positions, indices);
  return createCloud({ points: positions, normals: normals?.length === positions.length ? normals : undefined });
}

/** The points with these numbers, about an origin of their own. */
export function pickPoints({ positions, normals, origin }: Cloud, numbers: ArrayLike<number>): Cloud {
  const builder = new CloudBuilder(Boolean(normals));
  for (let place = 0; place < numbers.length; place++) {
    const at = 3 * numbers[place];
    const [x, y, z] = [positions[at] + origin[0], positions[at + 1] + origin[1], positions[at + 2] + origin[2]];
    builder.add(x, y, z, normals?.[at], normals?.[at + 1], normals?.[at + 2]);
  }
  return builder.finish();
}

/** A mesh or a cloud after a rotation, a mirror or a change of scale. */
export function turnShape(shape: Cloud, linear: Linear): Cloud {
  const normals = shape.normals && transformMesh({ ...shape, positions: shape.normals }, linear).positions;
  return { ...transformMesh(shape, linear), ...(normals && { normals }) };
}
