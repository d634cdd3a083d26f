// A large library's neighbour graph. It is a file beside the library, made again if it is lost, damaged or behind.
import { realpathSync, statSync } from 'node:fs';
import { access, chmod, constants } from 'node:fs/promises';
import { spans } from '../../../../base/arrays.js';
import { CODE_SCALE, EMBEDDING_LENGTH } from '../../../../learn/metric.js';
import type { Host } from '../../../../methods/method.js';
import { COMPACT_LENGTH } from '../../../../search/compact.js';
import { SEARCH_BLOCKS, SEARCH_WEIGHTS } from '../../../../search/similarity.js';
import { fileChunks, hashOf } from '../../../inputs/sources.js';
import { claimOutput, type Output } from '../../../outputs/output-file.js';
import { LEAST_GRAPH_SHAPES, NeighbourGraph } from '../../neighbour-graph.js';
import type { Connection } from '../../transaction.js';
import { VectorGraph } from '../../vector-graph.js';
import { hasShapes } from '../database.js';
import { RECIPE_KEY } from '../entries.js';
import { countShapes, lastShape } from '../shapes.js';
import { codesAfter, type Learning, readLearning } from './tables.js';

/** What the library knows of the file. USearch aborts on a damaged one, so its checksum is tested first. */
interface GraphRecord {
  checksum: string;
  /** The last shape in the graph. */
  last: number;
  /** Only a graph of compact codes has any. */
  axes: ArrayBuffer;
}

/** The graph is made anew once the library holds this many times fewer shapes than it. */
const SHRINKAGE = 1.5;
const PAGE_ROWS = 3072;
/** What the codes were made by in a library that has learned no metric. */
const COMPACT_CODING = [RECIPE_KEY, SEARCH_BLOCKS, SEARCH_WEIGHTS, COMPACT_LENGTH];

/** It covers what the codes were made by, so that a file of other codes is taken for a damaged one. */
async function checksumOf(path: string, coding: unknown): Promise<string> {
  return hashOf([Buffer.from(JSON.stringify([coding, await hashOf(fileChunks(path))]))]);
}

function stampOf(path: string): string {
  const stats = statSync(path, { bigint: true, throwIfNoEntry: false });
  return `${stats?.ino} ${stats?.mtimeNs}`;
}

/** Codes as the unit vectors that the graph takes. */
export function vectorsOf(data: Int8Array): Float32Array[] {
  const values = new Float32Array(data);
  for (let at = 0; at < values.length; at++) values[at] /= CODE_SCALE;
  return spans(values.length, EMBEDDING_LENGTH).map((span) => values.subarray(...span));
}

const emptyGraph = () => VectorGraph.empty(EMBEDDING_LENGTH);

export class GraphFile {
  private readonly library: string;
  private readonly path: string;

  constructor(
    private readonly database: Connection,
    library: string,
  ) {
    // A library records one graph, whatever links lead to it.
    this.library = realpathSync(library);
    this.path = `${this.library}.neighbours`;
  }

  /** A graph of every shape's code, or none if none can be kept. */
  async ofCodes({ name }: Learning, host: Host): Promise<VectorGraph | undefined> {
    const saved = await this.open(name, emptyGraph);
    if (saved && !saved.isBehind) return saved.graph;
    const output = await access(this.library, constants.W_OK)
      .then(() => claimOutput(this.path, 'graph', []))
      .catch(() => host.onWarning?.(`${this.path} cannot be written, so each search compares every mesh.`));
    if (!output) return undefined;
    const graph = saved?.graph ?? (await emptyGraph());
    if (!graph) {
      host.onWarning?.('usearch is not installed, so each search compares every mesh.');
      return undefined;
    }
    const total = countShapes(this.database);
    let last = saved?.last ?? 0;
    const nextPage = () => codesAfter(this.database, last, PAGE_ROWS);
    for (let page = nextPage(); page.ids.length > 0; page = nextPage()) {
      host.signal?.throwIfAborted();
      host.onProgress?.({ stage: 'linking', done: Math.min(graph.index.size(), total - 1), total });
      await graph.add(page.ids, vectorsOf(page.codes.data));
      last = page.ids[page.ids.length - 1];
    }
    await this.save(graph, output, { name, last }).catch((error) =>
      host.onWarning?.(`the library's neighbour graph was not saved, so the next search is slow: ${error.message}`),
    );
    host.onProgress?.({ stage: 'linking', done: total, total });
    return graph;
  }

  /** The graph that a library had before it learned a metric, if that is whole. */
  async ofCompactCodes(host: Host): Promise<NeighbourGraph | undefined> {
    if (!hasShapes(this.database) || countShapes(this.database) < LEAST_GRAPH_SHAPES) return undefined;
    const saved = await this.open(COMPACT_CODING, ({ axes }) => NeighbourGraph.create(() => new Int8Array(axes)));
    if (saved && !saved.isBehind) return saved.graph;
    host.onWarning?.(`Each search compares every mesh until ${this.library} is indexed again.`);
    return undefined;
  }

  /** The saved graph, if it is sound and still suits the library. Another process may replace it at any time. */
  private async open<Graph extends VectorGraph>(
    coding: unknown,
    create: (record: GraphRecord) => Promise<Graph | undefined>,
  ) {
    for (;;) {
      const stamp = stampOf(this.path);
      const checksum = await checksumOf(this.path, coding).catch(() => undefined);
      const [record] = this.database.prepare('SELECT * FROM graph').all([]) as GraphRecord[];
      const graph = record && record.checksum === checksum ? await create(record) : undefined;
      const isBehind = record?.last < lastShape(this.database);
      if (isBehind) graph?.index.load(this.path);
      else graph?.view(this.path);
      if (stampOf(this.path) !== stamp) continue;
      const suits = graph && graph.index.size() < SHRINKAGE * countShapes(this.database);
      return suits ? { graph, last: record.last, isBehind } : undefined;
    }
  }

  private async save(graph: VectorGraph, output: Output, { name, last }: Pick<Learning, 'name' | 'last'>) {
    // Another process has refitted the metric meanwhile, and makes a graph of its own.
    if (readLearning(this.database)?.name !== name) return;
    let checksum: string | undefined;
    await output.replace(async (partial) => {
      graph.save(partial);
      await chmod(partial, statSync(this.library).mode);
      checksum = await checksumOf(partial, name);
    });
    this.database
      .prepare("REPLACE INTO graph (rowid, checksum, last, fitted, axes) VALUES (1, ?, ?, 0, x'')")
      .run([checksum, last]);
  }
}
