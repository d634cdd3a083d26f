// Which of a scene's meshes are its surface: those that a viewer shows from close by.
import { MeshkindError } from '../base/errors.js';
import { type Geometry, MAX_INSTANCES, type Placement, Scene, tooManyInstances } from '../mesh/scene.js';
import { helperNames } from './helper-nodes.js';

/** What a node is for. Its children are for the same. */
export interface Role {
  isHidden?: boolean;
  /** Of the nodes of one `group`, those of the lowest `level` are the finest. */
  detail?: { group: unknown; level: number };
}

export interface SceneMesh {
  role: Role;
  /** Its node's. */
  name?: string;
  /** Called only if it is shown, so that what is not costs nothing and cannot fail. */
  place(): { geometry: Geometry; placement: Placement } | undefined;
}

/** Gathers the meshes of a scene, and then keeps those that are surface. */
export class ShownMeshes {
  private readonly candidates: SceneMesh[] = [];

  add(candidate: SceneMesh): void {
    if (this.candidates.push(candidate) > MAX_INSTANCES) throw tooManyInstances();
  }

  scene(): Scene {
    if (this.candidates.length === 0)
      throw new MeshkindError('NO_SURFACE', 'its scene has no mesh; export it with its meshes');
    const visible = this.candidates.filter(({ role }) => !role.isHidden);
    if (visible.length === 0)
      throw new MeshkindError('NO_SURFACE', 'every mesh in it is hidden; show them, and export it again');
    const helpers = helperNames(visible.map(({ name = '' }) => name));
    const drawn = visible.filter(({ name = '' }) => !helpers.has(name));
    const finest = new Map<unknown, number>();
    for (const { group, level } of drawn.flatMap(({ role }) => role.detail ?? []))
      finest.set(group, Math.min(level, finest.get(group) ?? level));
    const scene = new Scene();
    for (const { role, name, place } of drawn) {
      const placed = role.detail && role.detail.level !== finest.get(role.detail.group) ? undefined : place();
      if (placed) scene.add(placed.geometry, placed.placement, name);
    }
    return scene;
  }
}
