import { range } from '../base/arrays.js';
import { withKernels } from '../kernels/kernels.js';
import type { CleanMesh } from '../mesh/clean.js';
import { componentsOf } from '../mesh/components.js';
import { loadMesh } from '../mesh/loaded.js';
import type { Vector } from '../mesh/mesh.js';
import { principalAxes } from '../mesh/moments.js';
import { loadOriented } from '../mesh/orient.js';
import { samplePoints } from '../mesh/sample.js';

const SAMPLES = 4096;

/** A mesh made ready to be aligned: centred, scaled to a radius of 1, and with what is costly made on first use. */
export class Surface {
  readonly vertices: Float32Array;
  /** The diameter of the sphere about the centroid that holds it; for a block, its diagonal. */
  readonly diagonal: number;
  readonly axes: Vector[];
  /** Every leading part covers the surface evenly. */
  readonly samples: Float32Array;
  private builtTree: Float32Array | undefined;

  constructor(readonly mesh: CleanMesh) {
    const { centroid, radius, covariance } = mesh.moments;
    const vertices = new Float32Array(mesh.positions.length);
    let farthest = 0;
    for (let at = 0; at < vertices.length; at += 3) {
      for (let axis = 0; axis < 3; axis++) vertices[at + axis] = (mesh.positions[at + axis] - centroid[axis]) / radius;
      farthest = Math.max(farthest, vertices[at] ** 2 + vertices[at + 1] ** 2 + vertices[at + 2] ** 2);
    }
    this.vertices = vertices;
    this.diagonal = 2 * Math.sqrt(farthest);
    this.axes = principalAxes(covariance);
    this.samples = withKernels((kernels) => {
      const byAxis = kernels.view(
        Float32Array,
        samplePoints(kernels, loadOriented(kernels, mesh), SAMPLES, 0),
        3 * SAMPLES,
      );
      const samples = new Float32Array(3 * SAMPLES);
      for (let at = 0; at < byAxis.length; at++) samples[3 * (at % SAMPLES) + Math.floor(at / SAMPLES)] = byAxis[at];
      return samples;
    });
  }

  get tree(): Float32Array {
    this.builtTree ??= withKernels((kernels) => {
      const { indices } = this.mesh;
      const address = kernels.buildTree(
        kernels.put(this.vertices),
        kernels.put(indices),
        indices.length / 3,
        this.diagonal / 2,
      );
      return kernels.view(Float32Array, address, kernels.view(Int32Array, address, 1)[0]).slice();
    });
    return this.builtTree;
  }

  /** Samples alone would miss a small hole, and vertices alone its walls, whose corners all lie on the other surface. */
  probes(): Float32Array {
    const {
      vertices,
      samples,
      mesh: { indices },
    } = this;
    const probes = new Float32Array(samples.length + vertices.length + indices.length);
    probes.set(samples);
    probes.set(vertices, samples.length);
    const centres = probes.subarray(samples.length + vertices.length);
    for (let at = 0; at < indices.length; at += 3) {
      for (let axis = 0; axis < 3; axis++)
        centres[at + axis] =
          (vertices[3 * indices[at] + axis] +
            vertices[3 * indices[at + 1] + axis] +
            vertices[3 * indices[at + 2] + axis]) /
          3;
    }
    return probes;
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

  /** The Euler characteristic, which counts through holes however small, if the surface is one closed manifold. */
  characteristic(): number | undefined {
    return withKernels((kernels) => {
      const mesh = loadMesh(kernels, this.mesh);
      const open = kernels.view(
        Int32Array,
        kernels.countOpenEdges(kernels.pairEdges(mesh.indices, mesh.faces, mesh.vertices), mesh.faces),
        2,
      );
      // Pieces that touch share more vertices once they are subdivided, which changes the count.
      return open[0] + open[1] === 0 && componentsOf(kernels, mesh).count === 1
        ? mesh.vertices - mesh.faces / 2
        : undefined;
    });
  }

  vertex(index: number): Vector {
    return range(3).map((axis) => this.vertices[3 * index + axis]) as Vector;
  }
}
