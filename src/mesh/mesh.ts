import { MeshkindError } from '../base/errors.js';
import { gatherStrays } from './strays.js';
import { sidesOf, type Vector } from './vector.js';

export type { Vector };

/** Triangles in float32, recentred so that a model far from its file's origin keeps its detail. */
export interface Mesh {
  /** x, y, z of each vertex, measured from `origin`. */
  positions: Float32Array;
  /** Three vertex numbers for each triangle. A point cloud has none. */
  indices: Uint32Array;
  /** Where the positions' zero lies in the file's coordinates. */
  origin: Vector;
  /** About the longest side of the bounding box. */
  width: number;
}

/** A mesh as a program holds it. Without `indices`, each three vertices are a triangle. */
export interface MeshArrays {
  positions: ArrayLike<number>;
  indices?: ArrayLike<number>;
}

/** Cleaning holds a mesh and its tables in WebAssembly's 4 GB. */
export const MAX_TRIANGLES = 30_000_000;
export const MAX_VERTICES = 3 * MAX_TRIANGLES;
/** Float32 arithmetic on coordinates stays finite and precise for widths between this and its inverse. */
export const MAX_WIDTH = 1e25;

export function checkMeshSize(vertices: number, triangles: number): void {
  if (triangles <= MAX_TRIANGLES && vertices <= MAX_VERTICES) return;
  const limit =
    triangles > MAX_TRIANGLES ? `${MAX_TRIANGLES / 1e6} million triangles` : `${MAX_VERTICES / 1e6} million vertices`;
  throw new MeshkindError('TOO_LARGE', `the mesh is past the limit of ${limit}; simplify it first`);
}

export function badVertexNumber(number: number, vertexCount: number): MeshkindError {
  return new MeshkindError('MALFORMED', `a face uses vertex ${number}, which is not among the ${vertexCount} vertices`);
}

function usedVertices(indices: Uint32Array, vertexCount: number): Uint8Array {
  const used = new Uint8Array(vertexCount);
  for (let corner = 0; corner < indices.length; corner++) {
    const vertex = indices[corner];
    if (vertex >= used.length) throw badVertexNumber(vertex, vertexCount);
    used[vertex] = 1;
  }
  return used;
}

/** The bounding box of the vertices that faces use. Refuses an index or a coordinate that is not sound. */
export function usedBounds(
  positions: Float32Array | Float64Array,
  indices: Uint32Array,
): { low: Vector; high: Vector } {
  const vertexCount = positions.length / 3;
  const used = usedVertices(indices, vertexCount);
  let lowX = Infinity;
  let lowY = Infinity;
  let lowZ = Infinity;
  let highX = -Infinity;
  let highY = -Infinity;
  let highZ = -Infinity;
  for (let vertex = 0; vertex < vertexCount; vertex++) {
    if (!used[vertex]) continue;
    const x = positions[3 * vertex];
    const y = positions[3 * vertex + 1];
    const z = positions[3 * vertex + 2];
    if (!Number.isFinite(x + y + z))
      throw new MeshkindError(
        'MALFORMED',
        `vertex ${vertex} has the coordinates ${x} ${y} ${z}; mend it or export the file again`,
      );
    if (x < lowX) lowX = x;
    if (x > highX) highX = x;
    if (y < lowY) lowY = y;
    if (y > highY) highY = y;
    if (z < lowZ) lowZ = z;
    if (z > highZ) highZ = z;
  }
  return { low: [lowX, lowY, lowZ], high: [highX, highY, highZ] };
}

function translated(positions: Float32Array | Float64Array, origin: Vector): Float32Array {
  const x = origin[0];
  const y = origin[1];
  const z = origin[2];
  const result = positions instanceof Float32Array ? positions : new Float32Array(positions.length);
  for (let at = 0; at < positions.length; at += 3) {
    result[at] = positions[at] - x;
    result[at + 1] = positions[at + 1] - y;
    result[at + 2] = positions[at + 2] - z;
  }
  return result;
}

/** 0, 1, 2 and so on: the indices of triangles that share no vertex. */
export function consecutive(length: number): Uint32Array {
  const indices = new Uint32Array(length);
  for (let index = 0; index < length; index++) indices[index] = index;
  return indices;
}

/** Checks a program's arrays and copies them into a mesh. */
export function createMesh({ positions, indices }: MeshArrays): Mesh {
  const cornerCount = indices?.length ?? positions.length / 3;
  if (positions.length % 3 !== 0 || cornerCount % 3 !== 0) {
    throw new MeshkindError(
      'MALFORMED',
      'a mesh needs three numbers for each vertex and three vertices for each triangle',
    );
  }
  checkMeshSize(positions.length / 3, cornerCount / 3);
  const corners = indices ? new Uint32Array(indices) : consecutive(cornerCount);
  const changed = indices ? corners.findIndex((vertex, corner) => vertex !== indices[corner]) : -1;
  if (indices && changed >= 0) throw badVertexNumber(indices[changed], positions.length / 3);
  return recentre(positions instanceof Float32Array ? positions.slice() : new Float64Array(positions), corners);
}

/** Checks a reader's arrays and makes them a mesh. It takes them over, so that a large file is not held twice. */
export function recentre(positions: Float32Array | Float64Array, indices: Uint32Array): Mesh {
  if (indices.length === 0) throw new MeshkindError('NO_SURFACE', 'there are no faces; export it as a surface mesh');
  const { low, high } = usedBounds(positions, indices);
  const width = Math.max(...sidesOf({ low, high }));
  if (gatherStrays(positions, indices, width)) return recentre(positions, indices);
  if (width > MAX_WIDTH || (width > 0 && width < 1 / MAX_WIDTH)) {
    throw new MeshkindError(
      'MALFORMED',
      `the mesh is ${width.toPrecision(2)} units wide; rescale it, or export it again`,
    );
  }
  const origin = low.map((value, axis) => value + (high[axis] - value) / 2) as Vector;
  return { positions: translated(positions, origin), indices, origin, width };
}
