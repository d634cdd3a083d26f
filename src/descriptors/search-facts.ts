// What a library keeps of a mesh beside its fingerprint.
import { withKernels } from '../kernels/kernels.js';
import type { CleanMesh } from '../mesh/clean.js';
import type { Vector } from '../mesh/mesh.js';
import { loadOriented } from '../mesh/orient.js';
import type { Description } from './descriptors.js';
import { dimensionsOf, inMillimetres } from './dimensions.js';
import { fingerprintOf } from './fingerprint.js';
import { packSketch, sketchOf } from './sketch.js';

export interface SearchFacts {
  /** The three sides that a person would measure, largest first, in millimetres. */
  dimensions: Vector;
  /** A packed `Sketch`, by which a shape is found inside another. */
  sketch: Uint32Array;
}

/** All three share the loaded mesh and its paired edges, which cost more than the facts do. */
export function describeForSearch(mesh: CleanMesh): Description & SearchFacts {
  return withKernels((kernels) => {
    const oriented = loadOriented(kernels, mesh);
    const facts = withKernels(() => ({
      dimensions: dimensionsOf(kernels, oriented),
      sketch: packSketch(sketchOf(kernels, oriented)),
    }));
    return { values: fingerprintOf(kernels, oriented), extents: mesh.moments.extents, ...facts };
  });
}

/** The facts of a mesh whose unit of length is this many millimetres. */
export function scaledFacts({ dimensions, sketch }: SearchFacts, millimetres: number): SearchFacts {
  return { dimensions: inMillimetres(dimensions, millimetres), sketch };
}
