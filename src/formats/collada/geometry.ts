// A `mesh` element's faces.
import { MeshBuilder } from '../../mesh/builder.js';
import type { Geometry } from '../../mesh/scene.js';
import { triangulateWithHoles } from '../../mesh/triangulate.js';
import {
  type ColladaDocument,
  childrenNamed,
  elementAt,
  indexReader,
  numbersInside,
  type XmlElement,
} from './document.js';

const SURFACES = ['triangles', 'polylist', 'polygons', 'trifans', 'tristrips'];

/** A geometry may also be lines or a spline. */
export function surfacesOf(geometry: XmlElement): XmlElement[] {
  return elementAt(geometry, 'mesh')?.children.filter(({ tag }) => SURFACES.includes(tag)) ?? [];
}

export function positionsOf(document: ColladaDocument, geometry: XmlElement): Float64Array {
  const vertices = elementAt(geometry, 'mesh', 'vertices');
  if (!vertices) throw new Error('a mesh has no vertices');
  return document.entries(document.source(vertices, 'POSITION'), 3);
}

function addFaces(builder: MeshBuilder, surface: XmlElement, positions: Float64Array): void {
  const { tag } = surface;
  const cornersIn = indexReader(surface, 'VERTEX');
  const emit = builder.addTriangle.bind(builder);
  for (const corners of childrenNamed(surface, 'p').map(cornersIn)) {
    if (tag === 'polygons') {
      builder.addFace(corners, 0, corners.length);
    } else if (tag === 'polylist') {
      let start = 0;
      for (const size of numbersInside(elementAt(surface, 'vcount'))) {
        if (!(size >= 0 && start + size <= corners.length)) throw new Error('a polygon lacks some of its corners');
        builder.addFace(corners, start, size);
        start += size;
      }
    } else {
      for (let at = 2; at < corners.length; at += tag === 'triangles' ? 3 : 1) {
        if (tag === 'trifans') emit(corners[0], corners[at - 1], corners[at]);
        // Every second triangle of a strip runs the other way.
        else if (tag === 'tristrips' && at % 2 === 1) emit(corners[at - 1], corners[at - 2], corners[at]);
        else emit(corners[at - 2], corners[at - 1], corners[at]);
      }
    }
  }
  for (const polygon of childrenNamed(surface, 'ph'))
    triangulateWithHoles(
      positions,
      cornersIn(elementAt(polygon, 'p')),
      childrenNamed(polygon, 'h').map(cornersIn),
      emit,
    );
}

/** A geometry's faces on `positions`, which are its own or those that a controller has made of them. */
export function geometryOf(geometry: XmlElement, positions: Float64Array): Geometry {
  const builder = new MeshBuilder();
  if (!builder.addVertices(positions)) throw new Error('a vertex is not three numbers');
  for (const surface of surfacesOf(geometry)) addFaces(builder, surface, positions);
  return builder.geometry();
}
