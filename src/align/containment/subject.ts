// One of the two meshes of a test for containment, in the kernels' memory. Its lengths are in the loaded mesh's unit.
import { hasWalls } from '../../descriptors/dimensions.js';
import {
  type KeyedComponents,
  type KeyedMesh,
  keyedComponents,
  leastKeys,
  withKeys,
} from '../../descriptors/keyed-components.js';
import { type Address, type Kernels, withKernels } from '../../kernels/kernels.js';
import type { CleanMesh } from '../../mesh/clean.js';
import type { LoadedMesh } from '../../mesh/loaded.js';
import type { Vector } from '../../mesh/mesh.js';
import { momentsOf } from '../../mesh/moments.js';
import { loadOriented, type OrientedMesh } from '../../mesh/orient.js';
import { sampleByArea } from '../../mesh/sample.js';
import { IDENTITY, type Placement } from '../../mesh/scene.js';
import { along, dot } from '../../mesh/vector.js';

/** A sample of the hinges that stands for all: enough to place a piece that is a fiftieth of the whole. */
const SAMPLED_KEYS = 512;
/** `nearestPoints` gives three vectors of four numbers for each point: the point, its offset, and the normal. */
const [RECORD, OFFSET, NORMAL] = [12, 4, 8];
/** Below this cosine a face is seen edge on, and below this distance a point is on it. */
const EDGE_ON = 0.05;
const RESOLUTION = 1e-5;
const CONVEX_SAMPLES = 128;
/** In radii. */
const CONVEX_SLACK = 0.01;

function vectorAt(values: Float32Array, at: number): Vector {
  return [values[at], values[at + 1], values[at + 2]];
}

/** A point's distance from its nearest face, that face's normal, and the cosine between the normal and the way there. */
function leaning(records: Float32Array, point: number) {
  const [offset, [x, y, z]] = [vectorAt(records, RECORD * point + OFFSET), vectorAt(records, RECORD * point + NORMAL)];
  const [gap, length] = [Math.sqrt(dot(offset, offset)), Math.sqrt(x * x + y * y + z * z)];
  const normal: Vector = [x / length, y / length, z / length];
  return { gap, normal, cosine: dot(offset, normal) / gap };
}

export class Subject {
  readonly whole: KeyedMesh;
  readonly components: KeyedComponents;
  /** The least keys of its hinges. */
  readonly sampledKeys: Uint32Array;
  readonly radius: number;
  readonly area: number;
  /** Whether it has no flat walls to speak of. Two such surfaces coincide only if they have one source. */
  readonly isSculpted: boolean;
  readonly isClosed: boolean;
  /** A box, a cylinder, a cone or a ball, which other shapes hold by chance. */
  readonly isPlain: boolean;
  private readonly oriented: OrientedMesh;
  private tree: Address | undefined;

  constructor(
    readonly kernels: Kernels,
    readonly mesh: CleanMesh,
  ) {
    const oriented = loadOriented(kernels, mesh);
    this.oriented = oriented;
    this.whole = withKeys(kernels, oriented);
    this.components = keyedComponents(kernels, this.whole);
    this.sampledKeys = leastKeys(kernels, this.whole, SAMPLED_KEYS);
    this.radius = mesh.moments.radius / oriented.unit;
    this.area = mesh.moments.area / oriented.unit ** 2;
    this.isSculpted = !hasWalls(kernels, oriented);
    this.isClosed = kernels.view(Int32Array, kernels.countOpenEdges(oriented.partners, oriented.faces), 1)[0] === 0;
    this.isPlain = this.sampledKeys.length < SAMPLED_KEYS && this.isConvex();
  }

  /** Takes the loaded coordinates to the file's. */
  get toFile(): Placement {
    return [...IDENTITY.slice(0, 12).map((value) => value * this.whole.unit), ...this.mesh.origin, 1];
  }

  /** Windows on the kernels' memory, which last until the next kernel call. */
  arrays({ indices, faces, keys } = this.whole) {
    const { kernels, whole } = this;
    return {
      positions: kernels.view(Float32Array, whole.positions, 3 * whole.vertices),
      indices: kernels.view(Int32Array, indices, 3 * faces),
      keys: kernels.view(Uint32Array, keys, 3 * faces),
      partners: kernels.view(Int32Array, this.oriented.partners, 3 * whole.faces),
    };
  }

  areaOf(component: LoadedMesh): number {
    return component === this.whole
      ? this.area
      : withKernels((kernels) => momentsOf(kernels, component).area) / component.unit ** 2;
  }

  /** The x, y and z of points spread by area over it, or over one of its components. */
  samples(count: number, of: LoadedMesh = this.whole): Float32Array {
    const byAxis = this.samplesByAxis(count, of);
    return new Float32Array(3 * count).map((_, at) => byAxis[(at % 3) * count + Math.floor(at / 3)]);
  }

  /** Each placed point's distance from the surface: negative behind it, which for a solid is inside. */
  signedGaps(points: Float32Array, pose: Placement): Float32Array {
    const records = this.nearest(points, pose);
    const gaps = new Float32Array(points.length / 3);
    const [unclear, asides]: number[][] = [[], []];
    for (let point = 0; point < gaps.length; point++) {
      const { gap, cosine, normal } = leaning(records, point);
      gaps[point] = cosine < 0 ? -gap : gap;
      if (!(Math.abs(cosine) < EDGE_ON) || gap < RESOLUTION) continue;
      // In line with a wall, past its edge, the wall says nothing. A step aside, the face beyond that edge does.
      unclear.push(point);
      asides.push(...along(vectorAt(records, RECORD * point), normal, gap / 2));
    }
    const again = this.nearest(Float32Array.from(asides), IDENTITY);
    for (const [index, point] of unclear.entries())
      gaps[point] = leaning(again, index).cosine < 0 ? -Math.abs(gaps[point]) : Math.abs(gaps[point]);
    return gaps;
  }

  /** Whether every placed point is within `limit` of the surface. */
  touchesAll(points: Float32Array, pose: Placement, limit: number): boolean {
    const tree = this.builtTree();
    return withKernels(
      (kernels) =>
        kernels.farthestPoint(
          tree,
          kernels.put(points),
          points.length / 3,
          kernels.put(Float32Array.from(pose)),
          limit / 2,
          limit,
        ) <= limit,
    );
  }

  private nearest(points: Float32Array, pose: Placement): Float32Array {
    const [tree, count] = [this.builtTree(), points.length / 3];
    return withKernels((kernels) => {
      const address = kernels.nearestPoints(tree, kernels.put(points), count, kernels.put(Float32Array.from(pose)));
      return kernels.view(Float32Array, address, RECORD * count).slice();
    });
  }

  /** The tree outlives the call that asks for it, so this must come before that call's own `withKernels`. */
  private builtTree(): Address {
    const { positions, indices, faces } = this.whole;
    this.tree ??= this.kernels.buildTree(positions, indices, faces);
    return this.tree;
  }

  private samplesByAxis(count: number, of: LoadedMesh): Float32Array {
    const area = this.areaOf(of) * of.unit ** 2;
    return withKernels((kernels) =>
      kernels.view(Float32Array, sampleByArea(kernels, of, area, count, 0), 6 * count).slice(),
    );
  }

  private isConvex(): boolean {
    const byAxis = this.samplesByAxis(CONVEX_SAMPLES, this.whole);
    for (let plane = 0; plane < CONVEX_SAMPLES; plane++) {
      for (let point = 0; point < CONVEX_SAMPLES; point++) {
        let height = 0;
        for (let start = 0; start < 3 * CONVEX_SAMPLES; start += CONVEX_SAMPLES)
          height += (byAxis[start + point] - byAxis[start + plane]) * byAxis[3 * CONVEX_SAMPLES + start + plane];
        if (height > CONVEX_SLACK * this.radius) return false;
      }
    }
    return true;
  }
}
