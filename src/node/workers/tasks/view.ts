// Prepares what the page's 3D views show.

import { overlay } from '../../../align/overlay.js';
import { type PatchField, patchFields } from '../../../descriptors/patch-fields.js';
import type { ReadOptions } from '../../../formats/meshes.js';
import { cleanMesh } from '../../../mesh/clean.js';
import { simplified } from '../../../mesh/display.js';
import type { Mesh } from '../../../mesh/mesh.js';
import type { Placement } from '../../../mesh/scene.js';
import { openSides, type UpAxis, upAxis } from '../../../mesh/upright.js';
import { drawable } from '../../../points/splats.js';
import type { MeshItem } from '../../inputs/items.js';
import { readWhole } from './read.js';

/** Triangles about the origin, one unit wide, and the side from which the thumbnail shows them. */
export interface Shape {
  positions: Float32Array;
  indices: Uint32Array;
  up: UpAxis;
  sides: [right: number, front: number];
}

export interface Views {
  surface: Shape;
  geodesics: Shape & { features: PatchField[] };
  /** The item's `original` laid on it, and then the item. */
  overlay: { layers: (Shape & { gaps: Float32Array })[] };
}

/** The cleaned mesh, and a function that shows a mesh as this one's thumbnail does. */
async function readForView(item: MeshItem, options: ReadOptions, prepare = (shape: Mesh) => shape) {
  const { mesh: shape, format } = await readWhole(item, options);
  const mesh = prepare(shape);
  const up = upAxis(mesh, format);
  const sides = openSides(mesh, up);
  const shapeOf = ({ positions, indices }: Mesh): Shape => ({
    positions: positions.map((value) => value / mesh.width),
    indices,
    up,
    sides,
  });
  return { clean: cleanMesh(mesh), shapeOf };
}

export async function surfaceView(item: MeshItem, options: ReadOptions): Promise<Views['surface'][]> {
  const { clean, shapeOf } = await readForView(item, options, drawable);
  return [shapeOf(await simplified(clean))];
}

export async function geodesicsView(item: MeshItem, options: ReadOptions): Promise<Views['geodesics'][]> {
  const { clean, shapeOf } = await readForView(item, options);
  const { surface, features } = patchFields(clean);
  return [{ ...shapeOf(surface), features }];
}

export async function overlayView(
  item: MeshItem & { original: MeshItem },
  settings: ReadOptions & { transform: Placement },
): Promise<Views['overlay'][]> {
  const { clean, shapeOf } = await readForView(item, settings);
  const layers = await overlay((await readWhole(item.original, settings)).mesh, clean, settings.transform);
  return [{ layers: layers.map((layer) => ({ ...shapeOf(layer.mesh), gaps: layer.gaps })) }];
}
