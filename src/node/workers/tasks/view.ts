// Prepares what the page's 3D views show.

import { compareSurfaces, type MeshComparison } from '../../../align/comparison.js';
import { overlay } from '../../../align/overlay.js';
import { Surface } from '../../../align/surface.js';
import { type PatchField, patchFields } from '../../../descriptors/patch-fields.js';
import type { ReadOptions } from '../../../formats/meshes.js';
import { cleanMesh } from '../../../mesh/clean.js';
import { simplified } from '../../../mesh/display.js';
import type { Mesh } from '../../../mesh/mesh.js';
import { openSides, type UpAxis, upAxis } from '../../../mesh/upright.js';
import { drawable } from '../../../points/splats.js';
import type { MeshItem } from '../../inputs/items.js';
import { readPair, readWhole } from './read.js';

/** Triangles about the origin, one unit wide, and the side from which the thumbnail shows them. */
export interface ShownMesh {
  positions: Float32Array;
  indices: Uint32Array;
  up: UpAxis;
  sides: [right: number, front: number];
}

export interface Views {
  surface: ShownMesh;
  geodesics: ShownMesh & { features: PatchField[] };
  /** The item's `original` against it. */
  difference: {
    comparison: MeshComparison;
    /** The first and the second, turned alike and at one size if they align. Each keeps its own hand. */
    shapes: ShownMesh[];
    /** The first where it lies on the second, if one holds the other. */
    overlaid?: ShownMesh;
    /** The changed pieces of both, with each vertex's distance in millimetres. */
    changes: ShownMesh & { distances: Float32Array };
  };
}

/** The cleaned mesh, and a function that shows a mesh as this one's thumbnail does. */
function forView({ mesh, format }: { mesh: Mesh; format: string }) {
  const up = upAxis(mesh, format);
  const sides = openSides(mesh, up);
  const shapeOf = ({ positions, indices }: Pick<Mesh, 'positions' | 'indices'>): ShownMesh => ({
    positions: positions.map((value) => value / mesh.width),
    indices,
    up,
    sides,
  });
  return { clean: cleanMesh(mesh), shapeOf };
}

export async function surfaceView(item: MeshItem, options: ReadOptions): Promise<Views['surface'][]> {
  const { mesh, format } = await readWhole(item, options);
  const { clean, shapeOf } = forView({ mesh: drawable(mesh), format });
  return [shapeOf(await simplified(clean))];
}

export async function geodesicsView(item: MeshItem, options: ReadOptions): Promise<Views['geodesics'][]> {
  const { clean, shapeOf } = forView(await readWhole(item, options));
  const { surface, features } = patchFields(clean);
  return [{ ...shapeOf(surface), features }];
}

export async function differenceView(
  item: MeshItem & { original: MeshItem },
  options: ReadOptions,
): Promise<Views['difference'][]> {
  const pair = await readPair(item, options);
  const read = pair.map(forView);
  const [first, second] = read.map(({ clean }, side) => new Surface(clean, pair[side].millimetres));
  const { pieces, ...comparison } = compareSurfaces(first, second, {});
  const { shapeOf } = read[1];
  const [own, other] = [await simplified(first.mesh), await simplified(second.mesh)];
  const { placed, unmirrored, changes } = overlay({ first, second, shown: own }, comparison, pieces);
  return [
    {
      comparison,
      shapes: [comparison.regions ? shapeOf(unmirrored) : read[0].shapeOf(own), shapeOf(other)],
      overlaid: comparison.occurrences ? shapeOf(placed) : undefined,
      changes: { ...shapeOf(changes), distances: changes.distances },
    },
  ];
}
