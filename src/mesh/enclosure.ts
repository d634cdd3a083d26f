// Which of a mesh's components lie inside which.
import type { Kernels } from '../kernels/kernels.js';
import type { Groups } from './components.js';
import type { LoadedMesh } from './loaded.js';

/** Each ray meets every face, so rays are cast while their number times the faces stays below this. */
export const RAY_WORK = 2e8;
/** Keeps a ray off the edges of a regular mesh. */
const NUDGE = [1.3e-6, 3.1e-6, 0];

/** A mesh's components, with lengths in the loaded mesh's unit. */
export class Enclosures {
  private readonly positions: Float32Array;
  private readonly indices: Int32Array;
  private readonly ofVertex: Int32Array;
  /** For each component, its least x, y and z, and then its greatest. */
  private readonly boxes: Float32Array;

  constructor(kernels: Kernels, mesh: LoadedMesh, { count, ofVertex }: Groups) {
    const positions = kernels.view(Float32Array, mesh.positions, 3 * mesh.vertices).slice();
    const boxes = new Float32Array(6 * count).map((_, at) => (at % 6 < 3 ? Infinity : -Infinity));
    for (let at = 0; at < positions.length; at++) {
      const low = 6 * ofVertex[Math.floor(at / 3)] + (at % 3);
      boxes[low] = Math.min(boxes[low], positions[at]);
      boxes[low + 3] = Math.max(boxes[low + 3], positions[at]);
    }
    this.positions = positions;
    this.indices = kernels.view(Int32Array, mesh.indices, 3 * mesh.faces).slice();
    this.ofVertex = ofVertex;
    this.boxes = boxes;
  }

  componentOfFace(face: number): number {
    return this.ofVertex[this.indices[3 * face]];
  }

  boxesMeet(a: number, b: number, slack: number): boolean {
    const { boxes } = this;
    return [0, 1, 2].every(
      (k) => boxes[6 * a + k] <= boxes[6 * b + k + 3] + slack && boxes[6 * b + k] <= boxes[6 * a + k + 3] + slack,
    );
  }

  boxHolds(outer: number, inner: number): boolean {
    const { boxes } = this;
    return [0, 1, 2].every(
      (k) => boxes[6 * outer + k] < boxes[6 * inner + k] && boxes[6 * inner + k + 3] < boxes[6 * outer + k + 3],
    );
  }

  /** The components whose box holds this one's, and that a ray from it along +z crosses an odd number of times. */
  around(inner: number): number[] {
    const { positions, indices, ofVertex } = this;
    const start = 3 * ofVertex.indexOf(inner);
    const [x, y, z] = NUDGE.map((nudge, axis) => nudge + positions[start + axis]);
    const odd = new Set<number>();
    const side = (a: number, b: number) =>
      (positions[a] - x) * (positions[b + 1] - y) - (positions[a + 1] - y) * (positions[b] - x);
    for (let corner = 0; corner < indices.length; corner += 3) {
      const a = 3 * indices[corner];
      const b = 3 * indices[corner + 1];
      const c = 3 * indices[corner + 2];
      const u = side(b, c);
      const v = side(c, a);
      const w = side(a, b);
      if (u * v <= 0 || v * w <= 0) continue;
      const height = (u * positions[a + 2] + v * positions[b + 2] + w * positions[c + 2]) / (u + v + w);
      if (height > z && !odd.delete(ofVertex[a / 3])) odd.add(ofVertex[a / 3]);
    }
    return [...odd].filter((outer) => this.boxHolds(outer, inner));
  }
}
