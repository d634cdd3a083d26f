/** A byte offset into the kernels' memory. */
export type Address = number;

/** The signatures of the kernels. Their contracts are beside their code, in `assembly/`. */
export interface KernelExports {
  memory: WebAssembly.Memory;
  allocate(bytes: number): Address;
  mark(): Address;
  release(mark: Address): void;

  tokenize(text: Address, length: number, isLast: boolean, maxLines: number): Address;
  readPlainFacets(text: Address, length: number): Address;

  scalePositions(positions: Address, length: number, factor: number): void;
  surfaceMoments(positions: Address, indices: Address, faces: number, from: Address): Address;
  weldVertices(positions: Address, vertices: number, indices: Address, faces: number, cellSize: number): number;
  dropDegenerateFaces(positions: Address, indices: Address, faces: number): number;
  dropDoubledFaces(indices: Address, faces: number): number;
  dropUnusedVertices(positions: Address, vertices: number, indices: Address, faces: number): number;
  pairEdges(indices: Address, faces: number, vertices: number): Address;
  countOpenEdges(partner: Address, faces: number): Address;
  orientFaces(positions: Address, indices: Address, faces: number, partner: Address, centre: Address): number;
  roughArea(positions: Address, indices: Address, faces: number, partner: Address, reach: number): number;
  relaxVertices(
    positions: Address,
    vertices: number,
    indices: Address,
    faces: number,
    steps: number,
    reach: number,
  ): void;
  flattenFaces(
    positions: Address,
    vertices: number,
    indices: Address,
    faces: number,
    partner: Address,
    steps: number,
    moves: number,
    reach: number,
  ): void;
  sampleSurface(
    positions: Address,
    indices: Address,
    faces: number,
    area: number,
    count: number,
    phase: Address,
  ): Address;
  spreadPoints(points: Address, count: number, halfWidth: number): Address;

  cellNumbers(positions: Address, vertices: number, cellSize: number): Address;
  joinedGroups(indices: Address, faces: number, cells: Address, vertices: number): Address;
  vertexAreas(positions: Address, vertices: number, indices: Address, faces: number): Address;
  mergeVertices(positions: Address, weights: Address, vertices: number, groups: Address, groupCount: number): void;
  mergeFaces(indices: Address, faces: number, groups: Address, groupCount: number): number;
  splitLongEdges(
    positions: Address,
    vertices: number,
    indices: Address,
    faces: number,
    longest: number,
    budget: number,
    intoPositions: Address,
    intoIndices: Address,
  ): number;
  buildFans(positions: Address, vertices: number, indices: Address, faces: number): Address;
  marchFrom(fans: Address, positions: Address, vertices: number, source: number, limit: number): Address;
  markExtrema(fans: Address, vertices: number, values: Address): Address;

  buildTree(positions: Address, indices: Address, faces: number, halfWidth: number): Address;
  farthestPoint(
    tree: Address,
    points: Address,
    count: number,
    placement: Address,
    floor: number,
    limit: number,
  ): number;
  nearestPoints(tree: Address, points: Address, count: number, placement: Address): Address;

  pairHistogram(
    points: Address,
    count: number,
    order: Address,
    pairs: number,
    distanceBins: number,
    angleBins: number,
  ): Address;
  contextBlock(points: Address): Address;
  layoutBlock(points: Address, covariance: Address): Address;
  surfaceBlock(points: Address): Address;

  creaseBlock(
    positions: Address,
    indices: Address,
    faces: number,
    partner: Address,
    frame: Address,
    phase: number,
  ): Address;

  multiply(a: Address, rows: number, b: Address, columns: number, depth: number, c: Address, factor: number): void;
  inverseCholesky(matrix: Address, size: number): Address;
  squaredDistances(a: Address, rows: number, b: Address, columns: number, stride: number, length: number): Address;
  addCodeProducts(
    a: Address,
    rows: number,
    b: Address,
    columns: number,
    stride: number,
    length: number,
    factor: number,
    result: Address,
  ): void;
  sharpenBlock(block: Address, size: number, length: number): void;
  closeGaps(points: Address, count: number, depth: number, chosen: number, gaps: Address): number;
  moveCentres(points: Address, count: number, centres: Address, centreCount: number, depth: number): number;
  solveSvm(
    kernel: Address,
    diagonal: Address,
    size: number,
    low: Address,
    high: Address,
    weights: Address,
    gradient: Address,
    scratch: Address,
  ): number;
  ridgeWeights(
    distances: Address,
    scales: Address,
    blocks: number,
    size: number,
    count: number,
    ridge: number,
    labels: Address,
    targets: Address,
    classCount: number,
  ): Address;
  gaussian(distances: Address, scales: Address, count: number, length: number): Address;
}
