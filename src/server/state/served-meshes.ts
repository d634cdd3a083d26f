// The served folder's meshes, kept in step with the library. The library is the record; this is a copy in memory.
import { createHash } from 'node:crypto';
import { basename, sep } from 'node:path';
import { setImmediate } from 'node:timers/promises';
import { MeshkindError } from '../../base/errors.js';
import type { Description } from '../../descriptors/descriptors.js';
import { meshName } from '../../mesh/names.js';
import { type MeshItem, splitPartName } from '../../node/inputs/items.js';
import { withLibrary } from '../../node/store/library/database.js';
import { detailsIn } from '../../node/store/library/details.js';
import type { Details } from '../../node/store/library/entry.js';
import { descriptionsOf, type FolderRow, meshesRevision, rowsUnder } from '../../node/store/library/folder-rows.js';
import { lastChange, relabelledSince } from '../../node/store/library/labels/history.js';
import { isUnder, RealPaths } from '../../node/store/library/real-paths.js';
import type { Connection } from '../../node/store/transaction.js';
import type { Listed, MeshList } from '../wire.js';

export interface ServedMesh extends Listed, Description, Details {
  values: Int8Array;
  hash: string;
  /** How to read it. Its `path` is the library's. */
  item: MeshItem;
  /** The revision at which it last changed. */
  changed: number;
}

/** Their fingerprints then take nearly a gigabyte. */
export const MAX_MESHES = 100_000;
/** Requests are answered between pages of this many rows. */
const PAGE_ROWS = 256;
const DIGEST_CHARACTERS = 12;

export function checkCollectionSize(count: number): void {
  if (count <= MAX_MESHES) return;
  throw new MeshkindError(
    'TOO_LARGE',
    `the page takes at most ${MAX_MESHES} meshes, and the folder holds ${count} or more; serve one of its subfolders`,
  );
}

function digest(text: string): string {
  return createHash('sha256').update(text).digest('base64url').slice(0, DIGEST_CHARACTERS);
}

export const byPath = (a: ServedMesh, b: ServedMesh) => (a.path < b.path ? -1 : 1);

export function listed(member: ServedMesh): Listed {
  const { id, version, label, origin } = member;
  return { id, ...meshName(member), version, label, origin };
}

export class ServedMeshes {
  /** The files that the folder held when it was last listed, by real path, and the real folders that they are in. */
  files = new Map<string, MeshItem>();
  roots = new Set<string>();
  /** They start at the time, so that a page left open finds a restarted server's to be newer. */
  readonly revisions = { meshes: Date.now(), shapes: Date.now(), labels: 0 };
  private lastRemoval = this.revisions.meshes;
  /** How far the library has been followed. */
  private followed: { meshes?: number; change?: number } = {};
  private loading: Promise<unknown> = Promise.resolve();
  private readonly byId = new Map<string, ServedMesh>();
  private readonly byPath = new Map<string, ServedMesh>();

  /** `root` is absolute. */
  constructor(
    readonly root: string,
    readonly library: string,
  ) {}

  get size(): number {
    return this.byId.size;
  }

  all(): ServedMesh[] {
    return [...this.byId.values()];
  }

  holds(member: ServedMesh): boolean {
    return this.byId.get(member.id) === member;
  }

  get(id: string): ServedMesh {
    const member = this.byId.get(id);
    if (!member) throw new MeshkindError('NOT_FOUND', 'no mesh has this id; its file may have been moved or deleted');
    return member;
  }

  /** By the library's path. */
  at(path: string): ServedMesh | undefined {
    return this.byPath.get(path);
  }

  setFiles(items: MeshItem[]): void {
    ({ roots: this.roots, files: this.files } = new RealPaths().locate([this.root], items));
  }

  /** An absolute path as the page shows it. One outside the folder stays whole. */
  nameOf(given: string): string {
    const isInside = isUnder(given, new Set([this.root]));
    const [realRoot] = this.roots;
    const [path, root] = isInside ? [given, this.root] : [new RealPaths().ofFile(given), realRoot];
    if (!isInside && !isUnder(path, new Set([root]))) return path;
    const inner = path.slice(root.length).replaceAll(sep, '/').replace(/^!?\//, '');
    return /^(#\d+)?$/.test(inner) ? basename(path) : inner;
  }

  list(since = 0): MeshList {
    const revision = this.revisions.meshes;
    const complete = since < this.lastRemoval || since > revision;
    const members = this.all().filter(({ changed }) => complete || changed > since);
    return { revision, complete, meshes: members.map(listed) };
  }

  /** Takes up the labels that have changed, whoever changed them. Gives whether meshes have too, which needs `load`. */
  followLabels(database: Connection): boolean {
    const change = lastChange(database);
    for (const row of relabelledSince(database, this.followed.change ?? change)) {
      const member = this.byPath.get(row.path);
      if (member) this.relabel(member, row);
    }
    this.followed.change = change;
    return this.followed.meshes !== meshesRevision(database);
  }

  /** Takes up all that has changed in the library. Gives whether it knows of a file that the listing lacks. */
  load(): Promise<boolean> {
    const loaded = this.loading.then(() => this.loadInTurn());
    this.loading = loaded.catch(() => {});
    return loaded;
  }

  private async loadInTurn(): Promise<boolean> {
    const revision = await withLibrary(this.library, false, (database) => {
      this.followLabels(database);
      return meshesRevision(database);
    });
    const seen = new Set<string>();
    let isListingBehind = false;
    for (const root of this.roots) {
      for (let after: string | undefined = ''; after !== undefined; await setImmediate()) {
        const start: string = after;
        after = await withLibrary(this.library, false, (database) => {
          const rows = rowsUnder(database, root, start, PAGE_ROWS);
          isListingBehind ||= rows.some(({ file }) => !this.files.has(file) && isUnder(file, this.roots));
          const own = rows.filter(({ file }) => this.files.has(file));
          for (const { path } of own) seen.add(path);
          checkCollectionSize(seen.size);
          this.take(database, own);
          return rows[PAGE_ROWS - 1]?.path;
        });
      }
    }
    for (const [path, member] of this.byPath) if (!seen.has(path)) this.remove(member);
    this.followed.meshes = revision;
    return isListingBehind;
  }

  private take(database: Connection, rows: FolderRow[]): void {
    const itemOf = ({ path, file }: FolderRow): MeshItem => ({
      ...(this.files.get(file) as MeshItem),
      path,
      part: path === file ? undefined : splitPartName(path).part,
    });
    const factsOf = (row: FolderRow) => ({ item: itemOf(row), ...detailsIn(row) });
    const fresh = rows.filter((row) => {
      const member = this.byPath.get(row.path);
      if (member?.hash !== row.hash) return true;
      this.relabel(Object.assign(member, factsOf(row)), row);
      return false;
    });
    if (fresh.length === 0) return;
    const descriptions = descriptionsOf(
      database,
      fresh.map(({ path }) => path),
    );
    const changed = ++this.revisions.meshes;
    const members = fresh.map((row, place) => {
      const { hash, label, origin } = row;
      const path = this.nameOf(this.files.get(row.file)?.path + row.path.slice(row.file.length));
      const earlier = this.byPath.get(row.path);
      const member = { ...descriptions[place], id: digest(row.path), path, version: digest(hash), label, hash };
      if (label !== null || earlier?.label) this.revisions.labels++;
      return { ...member, ...factsOf(row), origin, changed };
    });
    for (const member of members) {
      this.byId.set(member.id, member);
      this.byPath.set(member.item.path, member);
    }
    this.revisions.shapes++;
  }

  private relabel(member: ServedMesh, { label, origin }: Pick<Listed, 'label' | 'origin'>): void {
    if (member.label === label && member.origin === origin) return;
    if (member.label !== label) this.revisions.labels++;
    Object.assign(member, { label, origin, changed: ++this.revisions.meshes });
  }

  private remove(member: ServedMesh): void {
    this.relabel(member, { label: null, origin: null });
    this.byId.delete(member.id);
    this.byPath.delete(member.item.path);
    this.lastRemoval = ++this.revisions.meshes;
    this.revisions.shapes++;
  }
}
