// Slicers keep modifiers, negative volumes and support blockers as ordinary triangles, and name them in a side file.
import type { Geometry } from '../../mesh/scene.js';
import type { ArchiveEntry } from '../packing.js';
import { readTags } from './tags.js';

/** All go by the id of an object in the root part. */
export interface Modifiers {
  /** Bambu Studio and OrcaSlicer: the ids of its components that are no surface. */
  components: Map<string, Set<string>>;
  /** PrusaSlicer: the first and last of each run of its triangles that is no surface. */
  runs: Map<string, number[][]>;
  /** What the slicer's list calls it. */
  names: Map<string, string>;
}

const SIDE_FILES = ['metadata/model_settings.config', 'metadata/slic3r_pe_model.config'];

export async function readModifiers(entries: Map<string, ArchiveEntry>): Promise<Modifiers> {
  const modifiers: Modifiers = { components: new Map(), runs: new Map(), names: new Map() };
  for (const name of SIDE_FILES) {
    let object = '';
    let run: number[] = [];
    let isOwnSetting = false;
    await readTags(name, entries.get(name)?.chunks() ?? [], {
      tag({ name: kind, attributes: { id, subtype, firstid, lastid, key, value } }) {
        if (kind === 'object') object = id;
        if (/^(\/?object|volume|part)$/.test(kind)) isOwnSetting = kind === 'object';
        if (isOwnSetting && key === 'name') modifiers.names.set(object, value);
        if (kind === 'volume') run = [Number(firstid), Number(lastid)];
        if (kind === 'part' && subtype && subtype !== 'normal_part')
          modifiers.components.set(object, (modifiers.components.get(object) ?? new Set<string>()).add(id));
        if ((key === 'volume_type' && value !== 'ModelPart') || (key === 'modifier' && value === '1')) {
          if (!modifiers.runs.get(object)?.push(run)) modifiers.runs.set(object, [run]);
        }
      },
    });
  }
  return modifiers;
}

export function withoutRuns({ positions, indices }: Geometry, runs: number[][]): Geometry {
  const isKept = new Uint8Array(indices.length / 3).fill(1);
  for (const [first, last] of runs) isKept.fill(0, first, last + 1);
  return { positions, indices: (indices as Uint32Array).filter((_, corner) => isKept[Math.floor(corner / 3)]) };
}
