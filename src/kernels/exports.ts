/** A byte offset into the kernels' memory. */
export type Address = number;

/** The signatures of the kernels. Their contracts are beside their code, in `assembly/`. */
export interface KernelExports {
  memory: WebAssembly.Memory;
  allocate(bytes: number): Address;
  mark(): Address;
  release(mark: Address): void;

  tokenize(text: Address, length: number, isLast: boolean, maxLines: number): Address;

  scalePositions(positions: Address, length: number, factor: number): void;
  surfaceMoments(positions: Address, indices: Address, faces: number, from: Address): Address;
  weldVertices(positions: Address, vertices: number, indices: Address, faces: number, cellSize: number): number;
  dropDegenerateFaces(positions: Address, indices: Address, faces: number): number;
  dropDoubledFaces(indices: Address, faces: number): number;
  dropUnusedVertices(positions: Address, vertices: number, indices: Address, faces: number): number;
  pairEdges(indices: Address, faces: number, vertices: number): Address;
  countOpenEdges(partner: Address, faces: number): Address;
  orientFaces(positions: Address, indices: Address, faces: number, partner: Address, centre: Address): number;
  sampleSurface(
    positions: Address,
    indices: Address,
    faces: number,
    area: number,
    count: number,
    phase: Address,
  ): Address;
  spreadPoints(points: Address, count: number, halfWidth: number): Address;

  contextBlock(points: Address): Address;
  layoutBlock(points: Address, covariance: Address): Address;
  surfaceBlock(points: Address): Address;

  multiply(a: Address, rows: number, b: Address, columns: number, depth: number, c: Address, factor: number): void;
  inverseCholesky(matrix: Address, size: number): Address;
  squaredDistances(a: Address, rows: number, b: Address, columns: number, stride: number, length: number): Address;
  gaussian(distances: Address, scales: Address, count: number, length: number): Address;
}
