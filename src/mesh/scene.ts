import { MeshkindError } from '../base/errors.js';
import { meshOrCloud } from './cloud.js';
import { badVertexNumber, checkMeshSize, type Mesh } from './mesh.js';
import { addRun, type NamedRun } from './names.js';

/** A 4 × 4 affine matrix, column by column. */
export type Placement = readonly number[];

export const IDENTITY: Placement = [1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1];

export interface Geometry {
  positions: ArrayLike<number>;
  indices: ArrayLike<number>;
  /** Of points without faces. */
  normals?: ArrayLike<number>;
}

/** Both are far above any real scene. A few nested lines can claim more copies than memory holds. */
export const MAX_NESTING = 256;
export const MAX_INSTANCES = 2_000_000;

export function tooManyInstances(): MeshkindError {
  return new MeshkindError(
    'TOO_LARGE',
    `the scene is past the limit of ${MAX_INSTANCES / 1e6} million instances; export a part of it`,
  );
}

export function checkNesting(depth: number): void {
  if (depth <= MAX_NESTING) return;
  throw new MeshkindError(
    'TOO_LARGE',
    `the scene contains itself, or is nested past the limit of ${MAX_NESTING} levels; export it flattened`,
  );
}

/** `inner` first, then `outer`. */
export function compose(outer: Placement, inner: Placement): Placement {
  return outer.map((_, at) => {
    const [row, column] = [at % 4, at - (at % 4)];
    return (
      outer[row] * inner[column] +
      outer[row + 4] * inner[column + 1] +
      outer[row + 8] * inner[column + 2] +
      outer[row + 12] * inner[column + 3]
    );
  });
}

function isMirror([a, b, c, , d, e, f, , g, h, i]: Placement): boolean {
  return a * (e * i - f * h) - d * (b * i - c * h) + g * (b * f - c * e) < 0;
}

function placeVertices(target: Float64Array, start: number, positions: ArrayLike<number>, m: Placement): void {
  for (let at = 0; at < positions.length; at += 3) {
    const x = positions[at];
    const y = positions[at + 1];
    const z = positions[at + 2];
    target[start + at] = m[0] * x + m[4] * y + m[8] * z + m[12];
    target[start + at + 1] = m[1] * x + m[5] * y + m[9] * z + m[13];
    target[start + at + 2] = m[2] * x + m[6] * y + m[10] * z + m[14];
  }
}

function placeFaces(
  target: Uint32Array,
  start: number,
  { positions, indices }: Geometry,
  firstVertex: number,
  mirrored: boolean,
): void {
  const vertexCount = positions.length / 3;
  for (let corner = 0; corner < indices.length; corner++) {
    const vertex = indices[corner];
    if (!(vertex < vertexCount)) throw badVertexNumber(vertex, vertexCount);
    target[start + (mirrored ? corner + 2 - 2 * (corner % 3) : corner)] = firstVertex + vertex;
  }
}

/** Gathers placed geometry, and checks the limits before any of it is copied. */
export class Scene {
  triangles = 0;
  readonly names: NamedRun[] = [];
  private vertices = 0;
  private readonly instances: [Geometry, Placement][] = [];

  add(geometry: Geometry, placement = IDENTITY, name?: string): void {
    if (this.instances.push([geometry, placement]) > MAX_INSTANCES) throw tooManyInstances();
    this.vertices += geometry.positions.length / 3;
    this.triangles += geometry.indices.length / 3;
    checkMeshSize(this.vertices, this.triangles);
    addRun(this.names, name, geometry.indices.length / 3);
  }

  flatten(): Mesh {
    const positions = new Float64Array(3 * this.vertices);
    const indices = new Uint32Array(3 * this.triangles);
    let [coordinates, corners] = [0, 0];
    for (const [geometry, placement] of this.instances) {
      placeVertices(positions, coordinates, geometry.positions, placement);
      placeFaces(indices, corners, geometry, coordinates / 3, isMirror(placement));
      coordinates += geometry.positions.length;
      corners += geometry.indices.length;
    }
    return meshOrCloud(positions, indices, this.triangles === 0 ? this.placedNormals() : undefined);
  }

  /** Right for a turn and an even scale. After any other placement they no longer fit their points, and are not used. */
  private placedNormals(): Float64Array | undefined {
    const placed = new Float64Array(3 * this.vertices);
    let filled = 0;
    for (const [{ positions, normals }, placement] of this.instances) {
      if (normals?.length !== positions.length) return undefined;
      placeVertices(placed, filled, normals, [...placement.slice(0, 12), 0, 0, 0, 1]);
      filled += normals.length;
    }
    return placed;
  }
}
