import { type Kernels, withKernels } from '../kernels/kernels.js';
import { type CleanMesh, cleanMesh, type Defects } from './clean.js';
import { boundsOf, isCloud } from './cloud.js';
import { componentsOf } from './components.js';
import { type Mesh, usedBounds, type Vector } from './mesh.js';
import { surfaceMoments } from './moments.js';
import { loadOriented, type OrientedMesh } from './orient.js';
import { sidesOf } from './vector.js';
import { enclosedVolume } from './volume.js';

/** What a mesh holds as read, and the defects that cleaning finds in it. Lengths are in the file's units. */
export interface MeshFacts extends Defects {
  vertices: number;
  triangles: number;
  area: number;
  /** What it encloses, less its cavities; null if it is not watertight. */
  volume: number | null;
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

export function topologyOf(kernels: Kernels, mesh: CleanMesh, oriented: OrientedMesh) {
  const open = kernels.countOpenEdges(oriented.partners, oriented.faces);
  const [boundaryEdges, nonManifoldEdges] = kernels.view(Int32Array, open, 2);
  const [components, watertight] = [componentsOf(kernels, oriented), boundaryEdges + nonManifoldEdges === 0];
  return {
    volume: watertight ? enclosedVolume(kernels, mesh, oriented, components) : null,
    components: components.count,
    watertight,
    flippedFaces: oriented.flippedFaces,
    boundaryEdges,
    nonManifoldEdges,
  };
}

/** A cloud has no triangles, and so no area, components or defects. */
function inspectCloud({ positions }: Mesh): MeshFacts {
  const box = sidesOf(boundsOf(positions));
  const topology = { components: 0, watertight: false, flippedFaces: 0, boundaryEdges: 0, nonManifoldEdges: 0 };
  const defects = { weldedVertices: 0, degenerateFaces: 0, doubledFaces: 0 };
  const vertices = positions.length / 3;
  return { vertices, triangles: 0, area: 0, volume: null, box, diagonal: Math.hypot(...box), ...topology, ...defects };
}

export function inspectMesh(mesh: Mesh): MeshFacts {
  if (isCloud(mesh)) return inspectCloud(mesh);
  const box = sidesOf(usedBounds(mesh.positions, mesh.indices));
  const clean = cleanMesh(mesh);
  return {
    vertices: mesh.positions.length / 3,
    triangles: mesh.indices.length / 3,
    area: surfaceMoments(mesh).area,
    box,
    diagonal: Math.hypot(...box),
    ...withKernels((kernels) => topologyOf(kernels, clean, loadOriented(kernels, clean))),
    ...clean.defects,
  };
}
