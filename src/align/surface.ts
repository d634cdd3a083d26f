import { withKernels } from '../kernels/kernels.js';
import type { CleanMesh } from '../mesh/clean.js';
import { componentsOf } from '../mesh/components.js';
import { loadMesh } from '../mesh/loaded.js';
import type { Vector } from '../mesh/mesh.js';
import { centredVertices, principalAxes } from '../mesh/moments.js';
import { samplePoints } from '../mesh/sample.js';
import { type Coarseness, coarsenessOf } from './coarseness.js';
import { Revolutions } from './revolution.js';
import { roundingOf } from './rounding.js';

export const SAMPLES = 4096;
export const LANDMARKS = 192;
const GOLDEN_STEP = 0.6180339887498949;

/** A mesh made ready to be aligned: centred, scaled to a radius of 1, and with what is costly made on first use. */
export class Surface {
  readonly vertices: Float32Array;
  /** The diameter of the sphere about the centroid that holds it; for a block, its diagonal. */
  readonly diagonal: number;
  readonly axes: Vector[];
  /** The millimetres that 1 stands for. */
  readonly radius: number;
  private builtSamples: Float32Array | undefined;
  private builtLandmarks: Float32Array | undefined;
  private builtTree: Float32Array | undefined;
  private builtChords: Float32Array | undefined;
  private knownCoarseness: Coarseness | undefined;
  private knownRevolutions: Revolutions | undefined;
  private knownRounding: number | undefined;

  /** `millimetres` is the length of the file's unit. */
  constructor(
    readonly mesh: CleanMesh,
    readonly millimetres = 1,
  ) {
    const { radius, covariance } = mesh.moments;
    const { vertices, reach } = centredVertices(mesh, mesh.moments);
    this.vertices = vertices;
    this.diagonal = 2 * reach;
    this.axes = principalAxes(covariance);
    this.radius = radius * millimetres;
  }

  /** Every leading part covers the surface evenly. */
  get samples(): Float32Array {
    const { mesh } = this;
    this.builtSamples ??= withKernels((kernels) => {
      const byAxis = kernels.view(
        Float32Array,
        samplePoints(kernels, { ...loadMesh(kernels, mesh), moments: mesh.moments }, SAMPLES, 0),
        3 * SAMPLES,
      );
      const samples = new Float32Array(3 * SAMPLES);
      for (let at = 0; at < byAxis.length; at++) samples[3 * (at % SAMPLES) + Math.floor(at / SAMPLES)] = byAxis[at];
      return samples;
    });
    return this.builtSamples;
  }

  /** Samples and faces' centres in turn. The centres crowd on small features, which samples would miss. */
  get landmarks(): Float32Array {
    if (this.builtLandmarks) return this.builtLandmarks;
    const { mesh, vertices, samples } = this;
    const landmarks = new Float32Array(3 * LANDMARKS);
    for (let k = 0; k < LANDMARKS / 2; k++) {
      const corners = mesh.indices.subarray(3 * Math.floor((((k * GOLDEN_STEP) % 1) * mesh.indices.length) / 3));
      for (let axis = 0; axis < 3; axis++) {
        landmarks[6 * k + axis] = samples[3 * k + axis];
        for (let corner = 0; corner < 3; corner++)
          landmarks[6 * k + 3 + axis] += vertices[3 * corners[corner] + axis] / 3;
      }
    }
    this.builtLandmarks = landmarks;
    return landmarks;
  }

  get tree(): Float32Array {
    this.builtTree ??= withKernels((kernels) => {
      const { indices } = this.mesh;
      const address = kernels.buildTree(kernels.put(this.vertices), kernels.put(indices), indices.length / 3);
      return kernels.view(Float32Array, address, kernels.view(Int32Array, address, 1)[0]).slice();
    });
    return this.builtTree;
  }

  /** For each triangle of the tree, how far from it the surface that was tessellated may lie. */
  get chords(): Float32Array {
    this.builtChords ??= withKernels((kernels) => {
      const address = kernels.measureChords(
        kernels.put(this.tree),
        kernels.put(this.mesh.indices),
        this.vertices.length / 3,
      );
      return kernels.view(Float32Array, address, kernels.view(Int32Array, address, 1)[0]).slice();
    });
    return this.builtChords;
  }

  get coarseness(): Coarseness {
    this.knownCoarseness ??= coarsenessOf(this.mesh, this.vertices);
    return this.knownCoarseness;
  }

  get revolutions(): Revolutions {
    this.knownRevolutions ??= new Revolutions(this);
    return this.knownRevolutions;
  }

  /** How far saving the file may have moved a vertex. */
  get rounding(): number {
    this.knownRounding ??= roundingOf(this.mesh) / this.mesh.moments.radius;
    return this.knownRounding;
  }

  /** The total length of the faces' edges. It changes when the same vertices are joined another way. */
  edgeLength(): number {
    const {
      vertices,
      mesh: { indices },
    } = this;
    let total = 0;
    for (let corner = 0; corner < indices.length; corner++) {
      const a = 3 * indices[corner];
      const b = 3 * indices[corner % 3 === 2 ? corner - 2 : corner + 1];
      total += Math.sqrt(
        (vertices[a] - vertices[b]) ** 2 +
          (vertices[a + 1] - vertices[b + 1]) ** 2 +
          (vertices[a + 2] - vertices[b + 2]) ** 2,
      );
    }
    return total;
  }

  /** The Euler characteristic, which counts holes however small, if the surface is one manifold with a boundary. */
  sheetCharacteristic(): number | undefined {
    return withKernels((kernels) => {
      const mesh = loadMesh(kernels, this.mesh);
      const [boundary, nonManifold] = kernels.view(
        Int32Array,
        kernels.countOpenEdges(kernels.pairEdges(mesh.indices, mesh.faces, mesh.vertices), mesh.faces),
        2,
      );
      // Pieces that touch share more vertices once they are subdivided, which changes the count.
      return boundary > 0 && nonManifold === 0 && componentsOf(kernels, mesh).count === 1
        ? mesh.vertices - (mesh.faces + boundary) / 2
        : undefined;
    });
  }

  vertex(index: number): Vector {
    return [this.vertices[3 * index], this.vertices[3 * index + 1], this.vertices[3 * index + 2]];
  }
}
