// The served folder's meshes, kept in step with the library. The library is the record; this is a copy in memory.
import { createHash } from 'node:crypto';
import { existsSync } from 'node:fs';
import { basename, sep } from 'node:path';
import { setImmediate } from 'node:timers/promises';
import { MeshkindError } from '../../base/errors.js';
import type { Description } from '../../descriptors/descriptors.js';
import type { Codes } from '../../learn/codes.js';
import { unifySpelling } from '../../node/datasets/spelling.js';
import { type MeshItem, splitPartName } from '../../node/inputs/items.js';
import { withLibrary } from '../../node/store/library/database.js';
import { descriptionsOf, type FolderRow, rowsUnder } from '../../node/store/library/folder-rows.js';
import { storeLabels } from '../../node/store/library/update.js';
import type { Connection } from '../../node/store/transaction.js';
import { searchCodes } from '../../search/similarity.js';
import type { LabelChange, Listed, MeshList } from '../wire.js';

export interface Member extends Listed, Description {
  values: Int8Array;
  hash: string;
  /** How to read it. Its `path` is the library's. */
  item: MeshItem;
  /** The revision at which it last changed. */
  changed: number;
}

/** Their fingerprints and search codes then take over a gigabyte. */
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

export function listed({ id, path, version, label }: Member): Listed {
  return { id, path, version, label };
}

export class ServedMeshes {
  /** The files that the folder held when it was last listed, by absolute path. */
  files = new Map<string, MeshItem>();
  /** Meshes that were loaded together, with their search codes. One that has since gone is still here. */
  pages: { members: Member[]; codes: Codes }[] = [];
  /** They start at the time, so that a page left open finds a restarted server's to be newer. */
  readonly revisions = { meshes: Date.now(), shapes: Date.now(), labels: 0 };
  private lastRemoval = this.revisions.meshes;
  private readonly byId = new Map<string, Member>();
  private readonly byPath = new Map<string, Member>();

  /** `root` is absolute. */
  constructor(
    readonly root: string,
    readonly library: string,
  ) {}

  get size(): number {
    return this.byId.size;
  }

  all(): Member[] {
    return [...this.byId.values()];
  }

  holds(member: Member): boolean {
    return this.byId.get(member.id) === member;
  }

  get(id: string): Member {
    const member = this.byId.get(id);
    if (!member) throw new MeshkindError('NOT_FOUND', 'no mesh has this id; its file may have been moved or deleted');
    return member;
  }

  /** An absolute path as the page shows it. */
  nameOf(path: string): string {
    const inner = path.slice(this.root.length).replaceAll(sep, '/').replace(/^!?\//, '');
    return /^(#\d+)?$/.test(inner) ? basename(path) : inner;
  }

  list(since = 0): MeshList {
    const revision = this.revisions.meshes;
    const complete = since < this.lastRemoval || since > revision;
    const members = this.all().filter(({ changed }) => complete || changed > since);
    return { revision, complete, meshes: members.map(listed) };
  }

  /** Saves labels, and gives them as spelt. If an id is unknown or the library fails, none is changed. */
  setLabels(changes: LabelChange[]): Promise<LabelChange[]> {
    if (!existsSync(this.library))
      throw new MeshkindError('UNWRITABLE', `the library ${this.library} is gone; put it back, or restart the server`);
    return withLibrary(this.library, false, (database) => {
      const members = new Map(changes.map(({ id, label }) => [this.get(id), label]));
      const items = [...members].flatMap(([{ item }, label]) => (label === null ? [] : { ...item, label }));
      // A class that is relabelled whole may change its spelling.
      const known = this.all().flatMap((member) => (members.has(member) ? [] : (member.label ?? [])));
      const spelt = unifySpelling({ items, strays: [], notes: [] }, [...new Set(known)]).items;
      const labels = new Map(spelt.map(({ path, label }) => [path, label]));
      const rows = [...members.keys()].map(({ item: { path } }) => ({ path, label: labels.get(path) ?? null }));
      const absent = new Set(storeLabels(database, rows));
      for (const { path, label } of rows) if (!absent.has(path)) this.relabel(this.byPath.get(path) as Member, label);
      if (absent.size > 0)
        throw new MeshkindError(
          'NOT_FOUND',
          `${this.nameOf([...absent][0])} has left the library; read the folder again`,
        );
      return [...members.keys()].map(({ id, label }) => ({ id, label }));
    });
  }

  /** Takes up what has changed in the library. */
  async load(): Promise<void> {
    const seen = new Set<string>();
    for (let after: string | undefined = ''; after !== undefined; await setImmediate()) {
      const start: string = after;
      after = await withLibrary(this.library, false, (database) => {
        const rows = rowsUnder(database, this.root, start, PAGE_ROWS);
        const own = rows.filter(({ file }) => this.files.has(file));
        for (const { path } of own) seen.add(path);
        checkCollectionSize(seen.size);
        this.take(database, own);
        return rows[PAGE_ROWS - 1]?.path;
      });
    }
    for (const [path, member] of this.byPath) if (!seen.has(path)) this.remove(member);
    this.pages = this.pages.filter(({ members }) => members.some((member) => this.holds(member)));
  }

  private take(database: Connection, rows: FolderRow[]): void {
    const itemOf = ({ path, file }: FolderRow): MeshItem => ({
      ...(this.files.get(file) as MeshItem),
      path,
      part: path === file ? undefined : splitPartName(path).part,
    });
    const fresh = rows.filter((row) => {
      const member = this.byPath.get(row.path);
      if (member?.hash !== row.hash) return true;
      member.item = itemOf(row);
      this.relabel(member, row.label);
      return false;
    });
    if (fresh.length === 0) return;
    const descriptions = descriptionsOf(
      database,
      fresh.map(({ path }) => path),
    );
    const changed = ++this.revisions.meshes;
    const members = fresh.map((row, place) => {
      const { hash, label } = row;
      const path = this.nameOf(row.path);
      const earlier = this.byPath.get(row.path);
      const member = { ...descriptions[place], id: digest(row.path), path, version: digest(hash), label, hash };
      if (label !== null || earlier?.label) this.revisions.labels++;
      return { ...member, item: itemOf(row), changed };
    });
    for (const member of members) {
      this.byId.set(member.id, member);
      this.byPath.set(member.item.path, member);
    }
    this.pages.push({ members, codes: searchCodes(members.map(({ values }) => values)) });
    this.revisions.shapes++;
  }

  private relabel(member: Member, label: string | null): void {
    if (member.label === label) return;
    Object.assign(member, { label, changed: ++this.revisions.meshes });
    this.revisions.labels++;
  }

  private remove(member: Member): void {
    this.relabel(member, null);
    this.byId.delete(member.id);
    this.byPath.delete(member.item.path);
    this.lastRemoval = ++this.revisions.meshes;
    this.revisions.shapes++;
  }
}
