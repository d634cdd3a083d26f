// Slicers keep modifiers, negative volumes and support blockers as ordinary triangles, and name them in a side file.
import { append } from '../../base/multimap.js';
import type { Geometry } from '../../mesh/scene.js';
import type { ArchiveEntry } from '../packing.js';
import { ByteReader, decodeText, malformed } from '../source.js';
import type { Reference } from './model-file.js';
import { readTags } from './tags.js';

/** What a slicer says of one of an object's components. */
interface Volume {
  id: string;
  isSurface: boolean;
}

/** All go by the id of an object in the root part. */
export interface Modifiers {
  /** Bambu Studio, OrcaSlicer and PrusaSlicer 3: its components, in order. */
  volumes: Map<string, Volume[]>;
  /** PrusaSlicer 2: the first and last of each run of its triangles that is no surface. */
  runs: Map<string, number[][]>;
  /** What the slicer's list calls it. */
  names: Map<string, string>;
}

interface PrusaProject {
  objects?: { id: number; volumes?: { id: number; type?: string }[] }[];
}

const SIDE_FILES = ['metadata/model_settings.config', 'metadata/slic3r_pe_model.config'];
const PRUSA_PROJECT = 'metadata/prusaslicer3_project.json';

async function prusaVolumes(entry: ArchiveEntry): Promise<Modifiers['volumes']> {
  const { objects = [] }: PrusaProject = JSON.parse(decodeText(await new ByteReader(entry).rest()));
  return new Map(
    objects.map(({ id, volumes = [] }) => [
      `${id}`,
      volumes.map(({ id, type = 'ModelPart' }) => ({ id: `${id}`, isSurface: type === 'ModelPart' })),
    ]),
  );
}

export async function readModifiers(entries: Map<string, ArchiveEntry>): Promise<Modifiers> {
  const modifiers: Modifiers = { volumes: new Map(), runs: new Map(), names: new Map() };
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
        if (kind === 'part')
          append(modifiers.volumes, object, { id, isSurface: !subtype || subtype === 'normal_part' });
        if ((key === 'volume_type' && value !== 'ModelPart') || (key === 'modifier' && value === '1'))
          append(modifiers.runs, object, run);
      },
    });
  }
  const project = entries.get(PRUSA_PROJECT);
  for (const [id, volumes] of project ? await prusaVolumes(project).catch(malformed('3MF')) : [])
    modifiers.volumes.set(id, volumes);
  return modifiers;
}

/** A part and a modifier that share a mesh share its id too, so the nth component with an id is the nth volume with it. */
export function withoutModifiers(components: Reference[], volumes: Volume[] = []): Reference[] {
  const byId = new Map<string, boolean[]>();
  for (const { id, isSurface } of volumes.toReversed()) append(byId, id, isSurface);
  return components.filter(({ id }) => {
    const left = byId.get(id) ?? [true];
    return left.length > 1 ? left.pop() : left[0];
  });
}

export function withoutRuns({ positions, indices }: Geometry, runs: number[][]): Geometry {
  const isKept = new Uint8Array(indices.length / 3).fill(1);
  for (const [first, last] of runs) isKept.fill(0, first, last + 1);
  return { positions, indices: (indices as Uint32Array).filter((_, corner) => isKept[Math.floor(corner / 3)]) };
}
