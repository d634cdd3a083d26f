// Prepares what the page's 3D views show, in a child process.

import { type PatchField, patchFields } from '../descriptors/patch-fields.js';
import { cleanMesh } from '../mesh/clean.js';
import { simplified } from '../mesh/display.js';
import type { Mesh } from '../mesh/mesh.js';
import type { Placement } from '../mesh/scene.js';
import { openSides, type UpAxis, upAxis } from '../mesh/upright.js';
import { overlay } from '../search/overlay.js';
import type { MeshItem } from './inputs.js';
import { type ReadOptions, readWhole, type TaskItem } from './mesh-task.js';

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

export type ViewRequest = { kind: 'view' } & (
  | { view: 'surface' | 'geodesics' }
  | { view: 'overlay'; transform: Placement }
);

export async function viewItem(item: TaskItem, task: ReadOptions & ViewRequest): Promise<Views[keyof Views][]> {
  const { mesh, format } = await readWhole(item, task);
  const up = upAxis(mesh, format);
  const sides = openSides(mesh, up);
  const shapeOf = ({ positions, indices }: Mesh): Shape => ({
    positions: positions.map((value) => value / mesh.width),
    indices,
    up,
    sides,
  });
  const clean = cleanMesh(mesh);
  if (task.view === 'overlay') {
    const layers = await overlay((await readWhole(item.original as MeshItem, task)).mesh, clean, task.transform);
    return [{ layers: layers.map((layer) => ({ ...shapeOf(layer.mesh), gaps: layer.gaps })) }];
  }
  if (task.view === 'surface') return [shapeOf(await simplified(clean))];
  const { surface, features } = patchFields(clean);
  return [{ ...shapeOf(surface), features }];
}
