import { meshOrCloud } from './cloud.js';
import { badVertexNumber, checkMeshSize, type Mesh } from './mesh.js';
import { checkPolygonSize, triangulate } from './triangulate.js';

const FIRST_CAPACITY = 3 * 64;

function resized<T extends Float64Array | Uint32Array>(array: T, length: number): T {
  const larger = new (array.constructor as new (length: number) => T)(length);
  larger.set(array);
  return larger;
}

/** Gathers vertices in float64 and faces of any size, in any order. Memory follows what is added, not what is claimed. */
export class MeshBuilder {
  vertexCount = 0;
  private positions = new Float64Array(FIRST_CAPACITY);
  private indices = new Uint32Array(FIRST_CAPACITY);
  private cornerCount = 0;
  /** Each polygon's size and then its corners. They wait for the end, since their vertices may come later. */
  private polygons = new Uint32Array(0);
  private polygonsLength = 0;
  private polygonTriangles = 0;

  /** Makes room at once for counts that the file is long enough to hold. */
  reserve(vertices: number, triangles: number): void {
    checkMeshSize(vertices, triangles);
    if (3 * vertices > this.positions.length) this.positions = resized(this.positions, 3 * vertices);
    if (3 * triangles > this.indices.length) this.indices = resized(this.indices, 3 * triangles);
  }

  addVertex(x: number, y: number, z: number): void {
    const at = 3 * this.vertexCount++;
    if (at === this.positions.length) this.positions = this.grown(this.positions, 3);
    this.positions[at] = x;
    this.positions[at + 1] = y;
    this.positions[at + 2] = z;
  }

  /** Adds vertices from three coordinates each, unless one is no number. */
  addVertices(coordinates: Float64Array): boolean {
    for (let at = 0; at < coordinates.length; at += 3)
      if (Number.isNaN(coordinates[at] + coordinates[at + 1] + coordinates[at + 2])) return false;
    this.append(coordinates);
    return true;
  }

  /** The same for coordinates that are known to be numbers. */
  append(coordinates: Float64Array): void {
    const at = 3 * this.vertexCount;
    this.vertexCount += coordinates.length / 3;
    if (at + coordinates.length > this.positions.length)
      this.positions = this.grown(this.positions, coordinates.length);
    this.positions.set(coordinates, at);
  }

  addTriangles(corners: Uint32Array): void {
    if (this.cornerCount + corners.length > this.indices.length)
      this.indices = this.grown(this.indices, corners.length);
    this.indices.set(corners, this.cornerCount);
    this.cornerCount += corners.length;
  }

  addTriangle(a: number, b: number, c: number): void {
    const at = this.cornerCount;
    if (at === this.indices.length) this.indices = this.grown(this.indices, 3);
    this.indices[at] = this.checked(a);
    this.indices[at + 1] = this.checked(b);
    this.indices[at + 2] = this.checked(c);
    this.cornerCount += 3;
  }

  /** Adds triangles that share no vertex, from nine coordinates each. */
  addSoup(coordinates: Float64Array): void {
    const [first, count] = [this.vertexCount, coordinates.length / 3];
    this.append(coordinates);
    if (this.cornerCount + count > this.indices.length) this.indices = this.grown(this.indices, count);

    const { indices, cornerCount } = this;
    for (let k = 0; k < count; k++) indices[cornerCount + k] = first + k;
    this.cornerCount += count;
  }

  /** Adds the face whose vertices are `numbers[start..start + size)`. A point or a line is no face. */
  addFace(numbers: ArrayLike<number>, start: number, size: number): void {
    if (size === 3) this.addTriangle(numbers[start], numbers[start + 1], numbers[start + 2]);
    if (size <= 3) return;
    checkPolygonSize(size);
    if (this.polygonsLength + size >= this.polygons.length) this.polygons = this.grown(this.polygons, size + 1);
    this.polygons[this.polygonsLength++] = size;
    for (let k = 0; k < size; k++) this.polygons[this.polygonsLength++] = this.checked(numbers[start + k]);
    this.polygonTriangles += size - 2;
  }

  /** How many triangles there are so far: those given as such, which come first in the mesh, and those of polygons. */
  triangleCounts(): [given: number, cut: number] {
    return [this.cornerCount / 3, this.polygonTriangles];
  }

  /** Without faces it is a cloud, with these normals. */
  finish(normals?: ArrayLike<number>): Mesh {
    const { positions, indices } = this.geometry();
    return meshOrCloud(positions, indices, normals);
  }

  /** The vertices and triangles as they stand in the file. */
  geometry(): { positions: Float64Array; indices: Uint32Array } {
    this.reserve(0, this.cornerCount / 3 + this.polygonTriangles);
    const positions = this.positions.subarray(0, 3 * this.vertexCount);
    const emit = this.addTriangle.bind(this);
    for (let at = 0; at < this.polygonsLength; at += this.polygons[at] + 1) {
      triangulate(positions, this.polygons.subarray(at + 1, at + 1 + this.polygons[at]), emit);
    }
    return { positions, indices: this.indices.subarray(0, this.cornerCount) };
  }

  private checked(vertex: number): number {
    if (vertex >>> 0 !== vertex) throw badVertexNumber(vertex, this.vertexCount);
    return vertex;
  }

  private grown<T extends Float64Array | Uint32Array>(array: T, atLeast: number): T {
    checkMeshSize(this.vertexCount, this.cornerCount / 3 + this.polygonTriangles);
    return resized(array, 2 * array.length + atLeast);
  }
}
