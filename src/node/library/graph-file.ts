// A large library's neighbour graph. It is a file beside the library, made again if it is lost, damaged or behind.
import { access, constants } from 'node:fs/promises';
import { evenlyAmong } from '../../base/arrays.js';
import type { Host } from '../../methods/method.js';
import { AXES_SAMPLE, fitAxes } from '../../search/compact.js';
import { LEAST_GRAPH_SHAPES, NeighbourGraph } from '../neighbour-graph.js';
import { prepareOutput, replaceFile } from '../output-file.js';
import { fileChunks, hashOf } from '../sources.js';
import type { Connection } from '../transaction.js';
import { hasShapes } from './database.js';

/** What the library knows of the file. USearch aborts on a damaged one, so its checksum is tested first. */
interface Record {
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

export class GraphFile {
  private readonly path: string;
  private opened: { state: string; graph: Promise<NeighbourGraph | undefined> } | undefined;

  constructor(
    private readonly database: Connection,
    private readonly library: string,
  ) {
    this.path = `${library}.neighbours`;
  }

  /** A graph of every shape; none for a small library, or if none can be kept. It is quick while nothing changes. */
  async current(host: Host): Promise<NeighbourGraph | undefined> {
    if (!hasShapes(this.database)) return undefined;
    if (this.opened?.state !== this.state()) this.opened = { state: this.state(), graph: this.refresh(host) };
    const { opened } = this;
    try {
      const graph = await opened.graph;
      opened.state = opened.state.replace(/ .*/, ` ${this.value('SELECT checksum FROM graph')}`);
      return graph;
    } catch (error) {
      this.opened = undefined;
      throw error;
    }
  }

  private value<T = number>(query: string): T {
    return (this.database.prepare(`SELECT (${query}) AS value`).get([]) as { value: T }).value;
  }

  private state(): string {
    return `${this.value('SELECT max(id) FROM shapes')} ${this.value('SELECT checksum FROM graph')}`;
  }

  private shapesAfter(id: number, count: number): { key: number; fingerprint: Int8Array }[] {
    const rows = this.database
      .prepare(
        'SELECT id, (SELECT fingerprint FROM meshes WHERE hash = shapes.hash) AS fingerprint FROM shapes WHERE id > ? ORDER BY id LIMIT ?',
      )
      .all([id, count]) as { id: number; fingerprint: ArrayBuffer }[];
    return rows.map((row) => ({ key: row.id, fingerprint: new Int8Array(row.fingerprint) }));
  }

  private async refresh(host: Host): Promise<NeighbourGraph | undefined> {
    const count = this.value('SELECT count(*) FROM shapes');
    if (count < LEAST_GRAPH_SHAPES) return undefined;
    const [record] = this.database.prepare('SELECT * FROM graph').all([]) as Record[];
    const isSound = record && count < GROWTH * record.fitted && (await this.checksum(this.path)) === record.checksum;
    const graph = isSound ? await NeighbourGraph.create(() => new Int8Array(record.axes)) : undefined;
    const isBehind = !graph || record.last < this.value('SELECT max(id) FROM shapes');
    graph?.index[isBehind ? 'load' : 'view'](this.path);
    const isKept = graph && graph.index.size() < SHRINKAGE * count;
    if (isKept && !isBehind) return graph;

    try {
      await Promise.all([prepareOutput(this.path), access(this.library, constants.W_OK)]);
    } catch {
      host.onWarning?.(`${this.path} cannot be written, so each search compares every mesh.`);
      return undefined;
    }
    return isKept ? this.extend(graph, record, count, host) : this.build(count, host);
  }

  private checksum(path: string): Promise<string | undefined> {
    return hashOf(fileChunks(path)).catch(() => undefined);
  }

  private async build(count: number, host: Host): Promise<NeighbourGraph | undefined> {
    const ids = JSON.parse(this.value<string>('SELECT json_group_array(id) FROM shapes')) as number[];
    const sample = () => evenlyAmong(ids.length, AXES_SAMPLE).flatMap((place) => this.shapesAfter(ids[place] - 1, 1));
    const graph = await NeighbourGraph.create(() => fitAxes(sample().map(({ fingerprint }) => fingerprint)));
    if (!graph) host.onWarning?.('usearch is not installed, so each search compares every mesh.');
    return graph && this.extend(graph, { last: 0, fitted: count }, count, host);
  }

  private async extend(graph: NeighbourGraph, from: Pick<Record, 'last' | 'fitted'>, total: number, host: Host) {
    let { last } = from;
    let linking = Promise.resolve();
    for (let page = this.shapesAfter(last, PAGE_ROWS); page.length > 0; page = this.shapesAfter(last, PAGE_ROWS)) {
      host.onProgress?.({ stage: 'linking', done: Math.min(graph.index.size(), total - 1), total });
      // Other cores make this page's codes while this one links the page before.
      const [codes] = await Promise.all([
        graph.encode(
          page.map(({ fingerprint }) => fingerprint),
          host,
        ),
        linking,
      ]);
      linking = graph.add(
        page.map(({ key }) => key),
        codes,
      );
      last = page[page.length - 1].key;
    }
    await linking;
    let checksum: string | undefined;
    await replaceFile(this.path, async (partial) => {
      graph.index.save(partial);
      checksum = await this.checksum(partial);
    });
    this.database
      .prepare('REPLACE INTO graph (rowid, checksum, last, fitted, axes) VALUES (1, ?, ?, ?, ?)')
      .run([checksum, last, from.fitted, Buffer.from(graph.axes.buffer)]);
    host.onProgress?.({ stage: 'linking', done: total, total });
    return graph;
  }
}
