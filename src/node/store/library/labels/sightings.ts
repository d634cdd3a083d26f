// What a library knows of the meshes that have come and gone.
import type { Connection } from '../../transaction.js';
import { SEARCHABLE } from '../entries.js';
import { fileNumber, fileNumberAt } from '../file-identity.js';
import type { RealPaths } from '../real-paths.js';
import type { Version } from './by-shape.js';
import type { Earlier, Sighting } from './pairing.js';

const COLUMNS = 'mesh.path, file, given, hash, stamp, identity, records.id AS record, records.label, origin';
const PRESENT = 'meshes AS mesh LEFT JOIN records USING (path)';
const ABSENT = 'absent AS mesh LEFT JOIN records ON records.id = mesh.record';
const IS_ARRIVAL = 'mesh.path IN (SELECT path FROM arrivals)';
const AMONG = 'IN (SELECT value FROM json_each(?))';

/** It gives the same object each time for one earlier mesh, so keep it for no longer than a transaction. */
export class Sightings {
  private readonly known = new Map<number | string, Earlier>();
  private arrived = new Set<string | null>();

  /** `found` are the files that this reading has listed. */
  constructor(
    private readonly database: Connection,
    private readonly paths: RealPaths,
    private readonly found: Set<string>,
  ) {}

  /** Of these files, or else of all that were found. */
  arrivals(files?: string[]): Sighting[] {
    // The plus keeps SQLite from going through every arrival for a few files.
    const condition = files ? `file ${AMONG} AND +${IS_ARRIVAL}` : IS_ARRIVAL;
    const rows = this.database
      .prepare(`SELECT ${COLUMNS} FROM ${PRESENT} WHERE ${condition}`)
      .all(files ? [JSON.stringify(files)] : []);
    const arrivals = (rows as Sighting[]).filter(({ file }) => this.found.has(file));
    this.arrived = new Set(arrivals.flatMap(({ identity }) => identity ?? []));
    return arrivals;
  }

  /** The meshes, present or absent, whose `column` has one of the values. Arrivals are not among them. */
  earlier(column: 'hash' | 'identity' | 'file', values: (string | null)[]): Earlier[] {
    const among = [JSON.stringify([...new Set(values)])];
    return [
      ...this.absent(`${column} ${AMONG}`, among),
      ...this.present(`${column} ${AMONG} AND NOT ${IS_ARRIVAL}`, among),
    ];
  }

  /** The meshes that are gone, and whose labels no other has taken over. */
  lost(): Earlier[] {
    return this.absent("state != 'succeeded'");
  }

  /** The files with labels that are gone from folders that are not being read, if `accepts` wants them. */
  lostElsewhere(accepts: (file: Pick<Sighting, 'file' | 'identity'>) => boolean): string[] {
    const rows = this.database
      .prepare(
        'SELECT DISTINCT file, identity FROM records CROSS JOIN meshes USING (path) WHERE records.label NOT NULL',
      )
      .all([]) as Sighting[];
    return rows.filter((row) => accepts(row) && this.isGone(row)).map(({ file }) => file);
  }

  /** Those that have a fingerprint to compare. */
  versions<T extends Sighting>(meshes: T[]): (Version & { mesh: T })[] {
    const [inMeshes, inAbsent] = ['meshes WHERE path', 'absent WHERE id'].map((from) =>
      this.database.prepare(`SELECT recipe, extents, fingerprint FROM ${from} = ?`),
    );
    return meshes.flatMap((mesh) => {
      const { id = null, path, label } = mesh as Sighting & Partial<Earlier>;
      const rows = id === null ? inMeshes.all([path]) : inAbsent.all([id]);
      const [{ recipe, extents, fingerprint }] = rows as {
        recipe: string;
        extents: string;
        fingerprint: ArrayBuffer;
      }[];
      if (!fingerprint || !SEARCHABLE.includes(recipe)) return [];
      return { mesh, path, label, extents: JSON.parse(extents), fingerprint: new Int8Array(fingerprint) };
    });
  }

  private absent(condition: string, parameters: string[] = []): Earlier[] {
    const select = `SELECT mesh.id, state, ${COLUMNS} FROM ${ABSENT} WHERE ${condition} ORDER BY mesh.id DESC`;
    return (this.database.prepare(select).all(parameters) as Earlier[]).map((row) => this.once(row));
  }

  private present(condition: string, parameters: string[]): Earlier[] {
    const rows = this.database.prepare(`SELECT ${COLUMNS} FROM ${PRESENT} WHERE ${condition}`).all(parameters);
    return (rows as Sighting[]).map((row) =>
      this.once({ ...row, id: null, state: this.isGone(row) ? 'missing' : 'present' }),
    );
  }

  private once(mesh: Earlier): Earlier {
    const key = mesh.id ?? mesh.path;
    if (!this.known.has(key)) this.known.set(key, mesh);
    return this.known.get(key) as Earlier;
  }

  /** A file that was moved may have left another in its place, and a folder a link. */
  private isGone({ file, identity }: Pick<Sighting, 'file' | 'identity'>): boolean {
    if (this.found.has(file)) return false;
    const number = fileNumberAt(file);
    if (number === undefined || this.paths.ofFile(file) !== file) return true;
    return this.arrived.has(identity) && number !== fileNumber(identity);
  }
}
