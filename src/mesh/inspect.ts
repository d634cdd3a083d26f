import { withKernels } from '../kernels/kernels.js';
import { cleanMesh, type Defects } from './clean.js';
import { componentsOf } from './components.js';
import { loadMesh } from './loaded.js';
import { type Mesh, usedBounds, type Vector } from './mesh.js';
import { surfaceMoments } from './moments.js';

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
    components: withKernels((kernels) => componentsOf(kernels, loadMesh(kernels, clean)).count),
    watertight: clean.defects.boundaryEdges + clean.defects.nonManifoldEdges === 0,
    ...clean.defects,
  };
}
