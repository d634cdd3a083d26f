// Reads a file's meshes, or the facts about them.
import { MeshkindError } from '../../../base/errors.js';
import {
  checkComplete,
  millimetresOf,
  type Named,
  named,
  type Outcome,
  type ReadOptions,
  workOn,
} from '../../../formats/meshes.js';
import { inspectMesh, type MeshFacts } from '../../../mesh/inspect.js';
import type { Mesh } from '../../../mesh/mesh.js';
import { unitName } from '../../../mesh/units.js';
import type { MeshItem } from '../../inputs/items.js';
import { openSource } from '../../inputs/sources.js';

export interface FileFacts {
  format: string;
  /** The unit of the file's lengths, and whether the file itself states it. */
  unit: string;
  unitStated: boolean;
}

export async function readItem(
  item: MeshItem,
  options: ReadOptions,
): Promise<Named<{ mesh: Mesh; format: string; millimetres: number }>> {
  const outcome = await workOn(item, await openSource(item), options, (mesh) => ({ mesh }));
  return named(item, options, outcome, ({ mesh }) => ({
    mesh,
    format: outcome.format,
    millimetres: millimetresOf(outcome, options),
  }));
}

/** A library's mesh is read in the unit that it was indexed with. */
export type ItemWithUnits = MeshItem & Pick<ReadOptions, 'units'>;

/** An item's file as one mesh, or as all its parts if the item names one. */
export async function readMeshes(item: MeshItem): Promise<Outcome<{ mesh: Mesh }>> {
  return workOn(item, await openSource(item), {}, (mesh) => ({ mesh }));
}

export function wantedMesh(item: MeshItem, outcome: Outcome<{ mesh: Mesh }>): Mesh {
  const [result] = named(item, {}, outcome, ({ mesh }) => ({ mesh }));
  if ('error' in result) throw new MeshkindError(result.error.code, result.error.message);
  return result.mesh;
}

/** The one mesh that an item names. */
export async function readWhole(item: ItemWithUnits, { units }: ReadOptions) {
  const outcome = await readMeshes(item);
  const millimetres = millimetresOf(outcome, { units: item.units ?? units });
  return { mesh: wantedMesh(item, outcome), format: outcome.format, millimetres, gaps: outcome.gaps };
}

/** An item's `original` and the item, to be compared. */
export async function readPair(item: MeshItem & { original: MeshItem }, options: ReadOptions) {
  const pair = [];
  for (const each of [item.original, item]) {
    const whole = await readWhole(each, options);
    checkComplete(each, whole);
    pair.push(whole);
  }
  return pair;
}

export async function inspectItem(item: MeshItem, options: ReadOptions): Promise<Named<FileFacts & MeshFacts>> {
  const outcome = await workOn(item, await openSource(item), options, inspectMesh);
  const { format, unit } = outcome;
  return named(item, options, outcome, (facts) => ({
    format,
    unit: unit ? unitName(unit) : (options.units ?? 'mm'),
    unitStated: unit !== undefined,
    ...facts,
  }));
}
