// Which earlier mesh a newly found one is, when its file has been edited.
import { basename } from 'node:path';
import { groupedBy } from '../../../../base/multimap.js';
import { lastNames } from './by-content.js';
import { type EditRule, isEdit, isSmallEdit, pairByShape } from './by-shape.js';
import type { Earlier, Pairing, Sighting } from './pairing.js';
import type { Sightings } from './sightings.js';

const fileOf = ({ file }: Sighting) => file;
/** The hash of a mesh's whole file. */
const bytesOf = ({ hash }: Sighting) => hash.split('#')[0];
const hasRecord = ({ record }: Sighting) => record !== null;

/** `before` and `after` are the meshes of one file each. */
function pairVersions(sightings: Sightings, before: Earlier[], after: Sighting[], rule: EditRule, pairing: Pairing) {
  // A file that is only read in another way, by parts or as a whole, is not edited.
  if (!before.some(hasRecord) || after.length === 0 || bytesOf(before[0]) === bytesOf(after[0])) return;
  const [earlier, later] = [before, after].map((meshes) => sightings.versions<Sighting>(meshes));
  for (const [{ mesh: arrival }, version] of pairByShape(earlier, later, rule)) {
    const mesh = version.mesh as Earlier;
    if (pairing.isFree(mesh)) {
      if (pairing.isOpen(arrival) || hasRecord(mesh)) pairing.pair(arrival, mesh);
    }
    // The old version was put aside under another name, and both go on with its label.
    else if (!pairing.same.has(arrival) && mesh.label !== null) pairing.copies.set(arrival, mesh.label);
  }
}

/** Pairs arrivals with the meshes that were in files of the same path, the latest version first. */
export function pairEditsInPlace(sightings: Sightings, arrivals: Sighting[], pairing: Pairing): void {
  const lost = groupedBy(sightings.lost(), fileOf);
  for (const [file, after] of groupedBy(arrivals, fileOf)) {
    for (const before of groupedBy(lost.get(file) ?? [], bytesOf).values()) {
      const open = after.filter((arrival) => !pairing.same.get(arrival)?.record);
      pairVersions(sightings, before, open, isEdit, pairing);
    }
  }
}

/** The latest of the versions whose path ends most like `path`, unless they are of several files. */
function nearestName(path: string, versions: Earlier[][]): Earlier[] | undefined {
  const isOneFile = (nearest: Earlier[][]) => nearest.every(([{ file }]) => file === nearest[0][0].file);
  let nearest = versions;
  for (let count = 2; !isOneFile(nearest); count++)
    nearest = nearest.filter(([{ file }]) => lastNames(file, count) === lastNames(path, count));
  return nearest[0];
}

/** Pairs arrivals with the labelled files that they were, before they were both moved and edited. */
function pairMovedEdits(
  sightings: Sightings,
  arrivals: Sighting[],
  pairing: Pairing,
  { keyOf, rule }: { keyOf(file: Pick<Sighting, 'file' | 'identity'>): string | null; rule: EditRule },
): void {
  if (arrivals.length === 0) return;
  const keys = new Set(arrivals.flatMap((arrival) => keyOf(arrival) ?? []));
  const mayBeOne = (file: Pick<Sighting, 'file' | 'identity'>) => keys.has(keyOf(file) as string);
  const elsewhere = sightings.earlier('file', sightings.lostElsewhere(mayBeOne)).filter(({ id }) => id === null);
  const versions = groupedBy(
    [...sightings.lost().filter(mayBeOne), ...elsewhere],
    (mesh) => `${mesh.file} ${bytesOf(mesh)}`,
  );
  const byKey = groupedBy(
    [...versions.values()].filter((meshes) => meshes.some(hasRecord)),
    ([mesh]) => keyOf(mesh),
  );
  for (const [file, after] of groupedBy(arrivals, fileOf)) {
    const before = nearestName(file, byKey.get(keyOf(after[0]) as string) ?? []);
    if (before?.every((mesh) => pairing.isFree(mesh))) pairVersions(sightings, before, after, rule, pairing);
  }
}

/** Where the file system tells that it is the same file. */
export function pairEditsOfSameFile(sightings: Sightings, arrivals: Sighting[], pairing: Pairing): void {
  pairMovedEdits(sightings, arrivals, pairing, { keyOf: ({ identity }) => identity, rule: isEdit });
}

/** Where a file of the same name has gone from another folder. */
export function pairEditsOfSameName(sightings: Sightings, arrivals: Sighting[], pairing: Pairing): void {
  pairMovedEdits(sightings, arrivals, pairing, { keyOf: ({ file }) => basename(file), rule: isSmallEdit });
}
