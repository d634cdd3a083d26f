// A large library's neighbour graph. It is a file beside the library, made again if it is lost, damaged or behind.
import { realpathSync, statSync } from 'node:fs';
import { access, constants } from 'node:fs/promises';
import { evenlyAmong } from '../../../base/arrays.js';
import type { Host } from '../../../methods/method.js';
import { AXES_SAMPLE, COMPACT_LENGTH, fitAxes } from '../../../search/compact.js';
import { SEARCH_BLOCKS, SEARCH_WEIGHTS } from '../../../search/similarity.js';
import { fileChunks, hashOf } from '../../inputs/sources.js';
import { prepareOutput, replaceFile } from '../../outputs/output-file.js';
import { LEAST_GRAPH_SHAPES, NeighbourGraph } from '../neighbour-graph.js';
import { type Connection, valueFrom } from '../transaction.js';
import { hasShapes } from './database.js';
import { RECIPE_KEY } from './entries.js';
import { countShapes, forgetStaleShapes, holdsStaleMeshes, lastShape, shapeIds, shapesAfter } from './shapes.js';

/** What the library knows of the file. USearch aborts on a damaged one, so its checksum is tested first. */
interface GraphRecord {
  checksum: string;
  /** The last shape in the graph, and how many shapes there were when its axes were fitted. */
  last: number;
  fitted: number;
  axes: ArrayBuffer;
}

/** The graph is made anew once the library has grown this many times, or holds this many times fewer shapes than it. */
const GROWTH = 4;
const SHRINKAGE = 1.5;
const PAGE_ROWS = 3072;

/** It covers what the codes were made by, so that a release with other codes takes the file for a damaged one. */
async function checksumOf(path: string): Promise<string> {
  const coding = [RECIPE_KEY, SEARCH_BLOCKS, SEARCH_WEIGHTS, COMPACT_LENGTH];
  return hashOf([Buffer.from(JSON.stringify([coding, await hashOf(fileChunks(path))]))]);
}

function stampOf(path: string): string {
  const stats = statSync(path, { bigint: true, throwIfNoEntry: false });
  return `${stats?.ino} ${stats?.mtimeNs}`;
}

export class GraphFile {
  private readonly library: string;
  private readonly path: string;
  private opened: { state: string; graph?: NeighbourGraph } | undefined;
  private turn: Promise<unknown> = Promise.resolve();

  constructor(
    private readonly database: Connection,
    library: string,
  ) {
    // A library records one graph, whatever links lead to it.
    this.library = realpathSync(library);
    this.path = `${this.library}.neighbours`;
  }

  /** A graph of every shape; none for a small library, or if none can be kept. It is quick while nothing changes. */
  current(host: Host): Promise<NeighbourGraph | undefined> {
    // Callers take turns, so that they neither hold a graph each nor fail by each other's signals.
    const graph = this.turn.then(async () => {
      if (!hasShapes(this.database)) return undefined;
      const state = `${lastShape(this.database)} ${valueFrom(this.database, 'SELECT checksum FROM graph')}`;
      if (this.opened?.state !== state) this.opened = { state, graph: await this.refresh(host) };
      return this.opened.graph;
    });
    this.turn = graph.catch(() => {});
    return graph;
  }

  private async refresh(host: Host): Promise<NeighbourGraph | undefined> {
    const count = countShapes(this.database);
    if (count < LEAST_GRAPH_SHAPES) return undefined;
    const saved = await this.open(count);
    if (saved && !saved.isBehind) return saved.graph;
    try {
      await Promise.all([prepareOutput(this.path), access(this.library, constants.W_OK)]);
    } catch {
      host.onWarning?.(`${this.path} cannot be written, so each search compares every mesh.`);
      return undefined;
    }
    return saved ? this.extend(saved.graph, saved.record, host) : this.build(host);
  }

  /** The saved graph, if it is sound and still suits `count` shapes. Another process may replace it at any time. */
  private async open(count: number) {
    for (;;) {
      const stamp = stampOf(this.path);
      const checksum = await checksumOf(this.path).catch(() => undefined);
      const [record] = this.database.prepare('SELECT * FROM graph').all([]) as GraphRecord[];
      const isSound = record && record.checksum === checksum && count < GROWTH * record.fitted;
      const graph = isSound ? await NeighbourGraph.create(() => new Int8Array(record.axes)) : undefined;
      const isBehind = isSound && record.last < lastShape(this.database);
      if (isBehind) graph?.index.load(this.path);
      else graph?.view(this.path);
      if (stampOf(this.path) !== stamp) continue;
      return graph && graph.index.size() < SHRINKAGE * count ? { graph, record, isBehind } : undefined;
    }
  }

  private async build(host: Host): Promise<NeighbourGraph | undefined> {
    // A shape keeps its place when it is described again, so none may enter with the fingerprint of another release.
    if (holdsStaleMeshes(this.database)) return undefined;
    forgetStaleShapes(this.database);
    const ids = shapeIds(this.database);
    if (ids.length < LEAST_GRAPH_SHAPES) return undefined;
    const sample = () =>
      evenlyAmong(ids.length, AXES_SAMPLE).flatMap((place) => shapesAfter(this.database, ids[place] - 1, 1));
    const graph = await NeighbourGraph.create(() => fitAxes(sample().map(({ fingerprint }) => fingerprint)));
    if (!graph) host.onWarning?.('usearch is not installed, so each search compares every mesh.');
    return graph && this.extend(graph, { last: 0, fitted: ids.length }, host);
  }

  private async extend(graph: NeighbourGraph, from: Pick<GraphRecord, 'last' | 'fitted'>, host: Host) {
    const total = countShapes(this.database);
    let { last } = from;
    let linking = Promise.resolve();
    const nextPage = () => shapesAfter(this.database, last, PAGE_ROWS);
    for (let page = nextPage(); page.length > 0; page = nextPage()) {
      host.onProgress?.({ stage: 'linking', done: Math.min(graph.index.size(), total - 1), total });
      const [keys, fingerprints] = [page.map(({ key }) => key), page.map(({ fingerprint }) => fingerprint)];
      // Other cores make this page's codes while this one links the page before.
      const [codes] = await Promise.all([graph.encode(fingerprints, host), linking]);
      linking = graph.add(keys, codes);
      last = keys[keys.length - 1];
    }
    await linking;
    await this.save(graph, last, from.fitted).catch((error) =>
      host.onWarning?.(`the library's neighbour graph was not saved, so the next search is slow: ${error.message}`),
    );
    host.onProgress?.({ stage: 'linking', done: total, total });
    return graph;
  }

  private async save(graph: NeighbourGraph, last: number, fitted: number): Promise<void> {
    let checksum: string | undefined;
    await replaceFile(this.path, async (partial) => {
      await graph.save(partial);
      checksum = await checksumOf(partial);
    });
    this.database
      .prepare('REPLACE INTO graph (rowid, checksum, last, fitted, axes) VALUES (1, ?, ?, ?, ?)')
      .run([checksum, last, fitted, Buffer.from(graph.axes.buffer)]);
  }
}
