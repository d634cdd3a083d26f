import { withKernels } from '../kernels/kernels.js';
import { type CleanMesh, cleanMesh, type Defects } from './clean.js';
import { componentsOf } from './components.js';
import { type Mesh, usedBounds, type Vector } from './mesh.js';
import { surfaceMoments } from './moments.js';
import { loadOriented } from './orient.js';

/** What a mesh holds as read, and the defects that cleaning finds in it. Lengths are in the file's units. */
export interface MeshFacts extends Defects {
  vertices: number;
  triangles: number;
  area: number;
  /** The sides of the bounding box, and its diagonal. */
  box: Vector;
  diagonal: number;
  /** Connected pieces after welding. */
  components: number;
  /** Whether every edge has exactly two faces after cleaning. */
  watertight: boolean;
  /** Faces that are wound against their neighbours, or inwards. */
  flippedFaces: number;
  /** Edges of one face, and of more than two, after cleaning. */
  boundaryEdges: number;
  nonManifoldEdges: number;
}

function topologyOf(mesh: CleanMesh) {
  return withKernels((kernels) => {
    const oriented = loadOriented(kernels, mesh);
    const [boundaryEdges, nonManifoldEdges] = kernels.view(
      Int32Array,
      kernels.countOpenEdges(oriented.partners, oriented.faces),
      2,
    );
    return {
      components: componentsOf(kernels, oriented).count,
      watertight: boundaryEdges + nonManifoldEdges === 0,
      flippedFaces: oriented.flippedFaces,
      boundaryEdges,
      nonManifoldEdges,
    };
  });
}

export function inspectMesh(mesh: Mesh): MeshFacts {
  const { low, high } = usedBounds(mesh.positions, mesh.indices);
  const box = high.map((value, axis) => value - low[axis]) as Vector;
  const clean = cleanMesh(mesh);
  return {
    vertices: mesh.positions.length / 3,
    triangles: mesh.indices.length / 3,
    area: surfaceMoments(mesh).area,
    box,
    diagonal: Math.hypot(...box),
    ...topologyOf(clean),
    ...clean.defects,
  };
}
