// Takes labels along with the meshes that were moved, edited or copied. docs/libraries.md states the rules.
import { existsSync } from 'node:fs';
import { dirname, sep } from 'node:path';
import { groupedBy } from '../../../../base/multimap.js';
import { splitArchivePath } from '../../../inputs/archives.js';
import { type Connection, inTransaction } from '../../transaction.js';
import { shownPath } from '../entries.js';
import type { FolderReport, MeshChange } from '../entry.js';
import { isUnder, type RealPaths } from '../real-paths.js';
import { noteRevision, retirer } from '../update.js';
import { allClues, pairByContent, SAME_FILE } from './by-content.js';
import { pairEditsInPlace, pairEditsOfSameFile, pairEditsOfSameName } from './edits.js';
import { type NewLabel, writeLabels } from './history.js';
import { type Earlier, haveOneLabel, Pairing, type Sighting } from './pairing.js';
import { Sightings } from './sightings.js';

const LISTED_CHANGES = 1000;

const UNLIST = "UPDATE absent SET state = 'unlisted' WHERE id = ?";

/** Stops reporting the labels of the missing meshes under `roots`. They are still kept for them. */
export function dismissUnplaced(database: Connection, roots: Set<string>): void {
  inTransaction(database, () => {
    const rows = database.prepare("SELECT id, file FROM absent WHERE state = 'missing'").all([]) as Earlier[];
    const unlist = database.prepare(UNLIST);
    for (const { id, file } of rows) if (isUnder(file, roots)) unlist.run([id]);
  });
}

/** The outermost of the folders on the way to `folder` that no longer exist. */
function outermostGone(folder: string): string | undefined {
  if (existsSync(folder) || dirname(folder) === folder) return undefined;
  return outermostGone(dirname(folder)) ?? folder;
}

/** One reading of some folders. */
export class FolderReading {
  private readonly report: FolderReport = { added: 0, moved: 0, changed: 0, removed: 0, changes: [], unplaced: [] };
  /** The folders out of which the very same files have been moved. */
  private readonly formerFolders = new Set<string>();

  /** `roots` are the real paths that are being read, and `found` those of the files in them. */
  constructor(
    private readonly database: Connection,
    private readonly paths: RealPaths,
    private readonly roots: Set<string>,
    private readonly found: Set<string>,
  ) {}

  /** Labels those of these stored files that were certainly moved, so that a page shows them before all are read. */
  followMoves(files: string[]): void {
    inTransaction(this.database, () => {
      const sightings = new Sightings(this.database, this.paths, this.found);
      const arrivals = sightings.arrivals(files);
      const pairing = new Pairing();
      const identities = arrivals.map(({ identity }) => identity);
      pairByContent(arrivals, sightings.earlier('identity', identities), [SAME_FILE], pairing);
      this.takeOver(pairing);
    });
  }

  /** Once every file is stored, retires those that are `gone` and settles all that is still open. */
  finish(gone: string[]): FolderReport {
    return inTransaction(this.database, () => {
      const retire = retirer(this.database, 'file');
      for (const file of gone) retire(file);
      const sightings = new Sightings(this.database, this.paths, this.found);
      const arrivals = sightings.arrivals();
      const pairing = this.pair(sightings, arrivals);
      const lost = sightings.lost().filter((mesh) => pairing.isFree(mesh) && isUnder(mesh.file, this.roots));
      this.takeOver(pairing);
      const left = [...lost, ...this.leftBehind()];
      const justLeft = left.filter(({ state }) => state === 'pending');
      this.admit(
        arrivals.filter((arrival) => !pairing.same.has(arrival)),
        justLeft,
      );
      const copies = [...pairing.copies].filter(([{ record }, label]) => record === null && label !== null);
      this.labelCopies(copies.map(([{ path }, label]) => ({ path, label })));
      this.labelSurvivors(left.filter(({ state, label }) => state !== 'unlisted' && label !== null));
      if (gone.length + arrivals.length + justLeft.length > 0) noteRevision(this.database);
      return this.report;
    });
  }

  /** Retires what is still listed under a folder's old name. Nobody will read that again, so it would stay for ever. */
  private leftBehind(): Earlier[] {
    const renamed = new Set([...this.formerFolders].flatMap((folder) => outermostGone(folder) ?? []));
    if (renamed.size === 0) return [];
    const isLeftBehind = ({ file }: Sighting) => isUnder(file, renamed) && !isUnder(file, this.roots);
    const retire = retirer(this.database, 'file');
    const rows = this.database.prepare('SELECT DISTINCT file FROM meshes').all([]) as Sighting[];
    for (const { file } of rows.filter(isLeftBehind)) retire(file);
    return new Sightings(this.database, this.paths, this.found).lost().filter(isLeftBehind);
  }

  private pair(sightings: Sightings, arrivals: Sighting[]): Pairing {
    const pairing = new Pairing();
    const hashes = arrivals.map(({ hash }) => hash);
    const earlier = sightings.earlier('hash', hashes);
    pairByContent(arrivals, earlier, [SAME_FILE], pairing);

    // An edited file is itself, even if a backup of its old bytes has turned up beside it.
    pairEditsOfSameFile(
      sightings,
      arrivals.filter((arrival) => pairing.isOpen(arrival)),
      pairing,
    );
    const lostHashes = new Set(
      earlier.filter((mesh) => pairing.isFree(mesh) && mesh.state !== 'succeeded').map(({ hash }) => hash),
    );
    const novel = arrivals.filter((arrival) => pairing.isOpen(arrival) && !lostHashes.has(arrival.hash));
    pairEditsInPlace(sightings, novel, pairing);

    const depth = arrivals.reduce((deepest, { file }) => Math.max(deepest, file.split(sep).length), 0);
    pairByContent(arrivals, earlier, allClues(depth), pairing);
    const tried = new Set(novel);
    // Such as a draft that was renamed over the labelled version.
    const others = arrivals.filter((arrival) => !tried.has(arrival) && !pairing.same.get(arrival)?.record);
    pairEditsInPlace(sightings, others, pairing);
    pairEditsOfSameName(
      sightings,
      arrivals.filter((arrival) => !pairing.same.has(arrival) && !pairing.copies.get(arrival)),
      pairing,
    );

    // A copy of a file that was edited since the last reading has only that arrival for its original.
    const edited = [...pairing.same].flatMap(([arrival, { hash, label, origin }]): Earlier[] =>
      hash === arrival.hash ? [] : [{ ...arrival, label, origin, id: null, state: 'present' }],
    );
    pairByContent(arrivals, edited, allClues(depth), pairing);
    return pairing;
  }

  /** Gives each arrival the record of the mesh that it is. */
  private takeOver({ same }: Pairing): void {
    if (same.size === 0) return;
    const { database } = this;
    const retire = retirer(database, 'path');
    const [lastAbsent, forgetOlder, copyRecord, succeed, forget, moveRecord, settle] = [
      'SELECT max(id) AS id FROM absent',
      "DELETE FROM absent WHERE hash = ? AND path = ? AND state = 'succeeded' AND id != ?",
      'INSERT INTO records (label, origin) SELECT label, origin FROM records WHERE id = ?',
      "UPDATE absent SET record = ?, state = 'succeeded', fingerprint = NULL WHERE id = ?",
      'DELETE FROM absent WHERE id = ?',
      'UPDATE records SET path = ? WHERE id = ?',
      'DELETE FROM arrivals WHERE path = ?',
    ].map((text) => database.prepare(text));
    for (const [arrival, earlier] of same) {
      if (earlier.id === null) retire(earlier.path);
      const id = earlier.id ?? (lastAbsent.all([]) as { id: number }[])[0].id;
      const isSameFile = arrival.file === earlier.file || arrival.identity === earlier.identity;
      if (arrival.identity !== null && arrival.identity === earlier.identity)
        this.formerFolders.add(dirname(splitArchivePath(earlier.file).file));
      const isCertain = arrival.hash === earlier.hash && isSameFile;
      // Somebody labelled the arrival while the folder was being read, and that is the later word.
      const isRelabelled = arrival.record !== null;
      if (earlier.record === null || (isCertain && !isRelabelled)) forget.run([id]);
      else {
        forgetOlder.run([earlier.hash, earlier.path, id]);
        succeed.run([isRelabelled ? earlier.record : copyRecord.run([earlier.record]).lastInsertRowid, id]);
      }
      if (earlier.record !== null && !isRelabelled) moveRecord.run([arrival.path, earlier.record]);
      settle.run([arrival.path]);

      if (earlier.state === 'succeeded') this.note('added', arrival);
      else if (arrival.file !== earlier.file) this.note('moved', arrival, earlier);
      else if (earlier.state !== 'pending') this.note('added', arrival);
      else if (arrival.hash !== earlier.hash) this.note('changed', arrival);
    }
    noteRevision(database);
  }

  /** Settles the arrivals that are new, and the meshes that have just left for nowhere. */
  private admit(newcomers: Sighting[], justLeft: Earlier[]): void {
    const [settle, forget, keep] = [
      'DELETE FROM arrivals WHERE path = ?',
      'DELETE FROM absent WHERE id = ?',
      "UPDATE absent SET state = 'missing' WHERE id = ?",
    ].map((text) => this.database.prepare(text));
    const [filled, emptied] = [newcomers, justLeft].map((meshes) => new Set(meshes.map(({ path }) => path)));
    for (const mesh of newcomers) {
      settle.run([mesh.path]);
      this.note(emptied.has(mesh.path) ? 'changed' : 'added', mesh);
    }
    for (const mesh of justLeft) {
      (mesh.record === null ? forget : keep).run([mesh.id]);
      if (!filled.has(mesh.path)) this.note('removed', mesh);
    }
  }

  private labelCopies(labels: Omit<NewLabel, 'origin'>[]): void {
    writeLabels(
      this.database,
      labels.map((copy) => ({ ...copy, origin: 'copy' })),
    );
  }

  /** The label of a missing mesh passes to identical ones in the same folders that never had one. */
  private labelSurvivors(missing: Earlier[]): void {
    const hashes = missing.map(({ hash }) => hash);
    const present = new Sightings(this.database, this.paths, this.found)
      .earlier('hash', hashes)
      .filter(({ state, file }) => state === 'present' && isUnder(file, this.roots));
    const survivors = groupedBy(present, ({ hash }) => hash);
    const unlist = this.database.prepare(UNLIST);
    const inherited: Omit<NewLabel, 'origin'>[] = [];
    for (const [hash, identical] of groupedBy(missing, ({ hash }) => hash)) {
      const held = new Set(survivors.get(hash)?.map(({ label }) => label));
      const unheld = identical.filter(({ label }) => !held.has(label));
      const heirs = survivors.get(hash)?.filter(({ label, origin }) => label === null && origin === null) ?? [];
      if (unheld.length > 0 && heirs.length > 0 && haveOneLabel(unheld)) {
        for (const { path } of heirs) inherited.push({ path, label: unheld[0].label });
        held.add(unheld[0].label);
      }
      for (const mesh of identical) {
        if (held.has(mesh.label)) unlist.run([mesh.id]);
        else this.report.unplaced.push({ path: shownPath(mesh, this.paths), label: mesh.label as string });
      }
    }
    this.labelCopies(inherited);
    this.report.unplaced.sort((a, b) => (a.path < b.path ? -1 : 1));
  }

  private note(kind: MeshChange['kind'], mesh: Sighting, from?: Sighting): void {
    if (++this.report[kind] > LISTED_CHANGES) return;
    const path = shownPath(mesh, this.paths);
    this.report.changes.push({ kind, path, ...(from && { from: shownPath(from, this.paths) }) });
  }
}
