// Keeps the meshes that a worker has lately aligned. A group's first comes again for each of its candidates, and a
// plate for each of its parts.
import { Surface } from '../../../align/surface.js';
import { sum } from '../../../base/arrays.js';
import { checkComplete, millimetresOf, type ReadOptions } from '../../../formats/meshes.js';
import { type CleanMesh, cleanMesh } from '../../../mesh/clean.js';
import type { Mesh } from '../../../mesh/mesh.js';
import { type ItemWithUnits, readMeshes, wantedMesh } from './read.js';

export interface RecentOptions extends ReadOptions {
  /** Names the call that the task belongs to. Nothing that was read for another is used, as the files may have changed. */
  run: string;
}

/** A triangle takes up to about 200 bytes once it is aligned, and a mesh as much as this many before any. */
const KEPT_TRIANGLES = 400_000;
const TRIANGLES_A_SURFACE = 300;
/** However large they are, both files of a pair are kept. */
const LEAST_KEPT = 2;

/** What is made of a mesh on first use. */
export class RecentMesh {
  private cleaned: CleanMesh | undefined;
  private prepared: Surface | undefined;

  constructor(
    readonly mesh: Mesh,
    readonly millimetres: number,
  ) {}

  get clean(): CleanMesh {
    this.cleaned ??= cleanMesh(this.mesh);
    return this.cleaned;
  }

  get surface(): Surface {
    this.prepared ??= new Surface(this.clean, this.millimetres);
    return this.prepared;
  }
}

interface RecentFile {
  outcome: Awaited<ReturnType<typeof readMeshes>>;
  triangles: number;
  /** The latest used last. */
  meshes: Map<Mesh, RecentMesh>;
}

const files = new Map<string, RecentFile>();
let currentRun: string | undefined;

/** Makes `key` the latest, and drops the earliest entries until the rest weigh little enough. */
function touch<Key, Value>(entries: Map<Key, Value>, key: Key, value: Value, weightOf: (value: Value) => number): void {
  const isNew = !entries.delete(key);
  entries.set(key, value);
  let weight = isNew ? sum([...entries.values()].map(weightOf)) : 0;
  for (const [earliest, dropped] of entries) {
    if (weight <= KEPT_TRIANGLES || entries.size <= LEAST_KEPT) break;
    entries.delete(earliest);
    weight -= weightOf(dropped);
  }
}

const trianglesOf = ({ mesh }: { mesh: Mesh }) => mesh.indices.length / 3;

export async function recentMesh(item: ItemWithUnits, options: RecentOptions): Promise<RecentMesh> {
  if (options.run !== currentRun) files.clear();
  currentRun = options.run;
  const units = item.units ?? options.units;
  const key = item.place && JSON.stringify([item.place, item.part === undefined, units]);
  let file = key === undefined ? undefined : files.get(key);
  if (!file) {
    const outcome = await readMeshes(item);
    const triangles = sum(outcome.results.map((result) => ('error' in result ? 0 : trianglesOf(result))));
    file = { outcome, triangles, meshes: new Map() };
  }
  if (key !== undefined) touch(files, key, file, ({ triangles }) => triangles + TRIANGLES_A_SURFACE);
  const mesh = wantedMesh(item, file.outcome);
  checkComplete(item, file.outcome);
  const recent = file.meshes.get(mesh) ?? new RecentMesh(mesh, millimetresOf(file.outcome, { units }));
  touch(file.meshes, mesh, recent, (part) => trianglesOf(part) + TRIANGLES_A_SURFACE);
  return recent;
}
