// The served folder's duplicates, and whether its files are still as they were when those were found.
import type { MeshItem } from '../../node/inputs/items.js';
import type { TidyInput } from '../background/duplicate-tasks.js';
import { inBackground } from '../background/run.js';
import type { DuplicateList, FoundDuplicates } from '../duplicates-wire.js';
import { Analysis } from './analysis.js';
import { folderOf, type Site } from './site.js';

function versionOf({ place }: MeshItem): string {
  return JSON.stringify([place?.identity, place?.entry, place?.stamp]);
}

export class ServedDuplicates {
  analysis: Analysis<FoundDuplicates>;
  private turn: Promise<unknown> = Promise.resolve();

  constructor(private readonly site: Site) {
    this.analysis = this.newAnalysis();
  }

  /** Reads the folder again, and forgets the last search even if no shape has changed: a comparison may have failed. */
  async refresh(): Promise<void> {
    const { indexer } = folderOf(this.site);
    // A reading that is under way may have listed the folder too early.
    await indexer.finished();
    await indexer.start();
    this.analysis = this.newAnalysis();
  }

  /** The last search, checked against a listing of the folder, which is far quicker than reading it. */
  async list(): Promise<DuplicateList> {
    const found = await this.analysis.result();
    const { collection } = folderOf(this.site);
    const now = new Set((await inBackground('listFiles', collection.root, this.site.options)).map(versionOf));
    const known = new Set([...collection.files.values()].map(versionOf));
    const current = new Set(collection.all().flatMap(({ id, item }) => (now.has(versionOf(item)) ? id : [])));
    const listed = new Set(
      [...found.groups.flatMap(({ members }) => members), ...found.near.flat()].map(({ id }) => id),
    );
    const outdated = [...listed].filter((id) => !current.has(id));
    const isStale = outdated.length > 0 || now.size !== known.size || [...now].some((version) => !known.has(version));
    return { ...found, isStale, outdated };
  }

  async tidyInput(keep: string[] = []): Promise<TidyInput> {
    const { collection } = folderOf(this.site);
    const { groups } = await this.analysis.result();
    const items = new Map(collection.all().map(({ id, item }) => [id, item]));
    const files = groups.flatMap(({ members }, group) =>
      members.flatMap(({ id, path, scale, mirrored }) => {
        const { place, part } = items.get(id) ?? {};
        const isWholeFile = place && place.entry === undefined && part === undefined;
        return isWholeFile ? [{ id, path, file: place.file, group, scale, mirrored }] : [];
      }),
    );
    return { root: collection.root, library: collection.library, files, keep };
  }

  /** Moves files for one request at a time, and then reads the folder again. */
  moving<Result>(move: () => Promise<Result>): Promise<Result> {
    const result = this.turn.then(move).finally(() => this.refresh());
    this.turn = result.catch(() => {});
    return result;
  }

  private newAnalysis(): Analysis<FoundDuplicates> {
    return new Analysis(this.site, (members, counter) => {
      const meshes = members.map(({ id, path, name, values, extents, hash, item }) => ({
        ...{ id, path, name, values, extents, hash },
        item: { ...item, path },
      }));
      return inBackground('copies', meshes, this.site.options, counter);
    });
  }
}
