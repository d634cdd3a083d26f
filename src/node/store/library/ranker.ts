// Ranks a library's meshes for queries. It keeps what the library has learned in memory, and follows its changes.
import { access, constants } from 'node:fs/promises';
import { setImmediate } from 'node:timers/promises';
import { MeshkindError } from '../../../base/errors.js';
import { type DiffusionGraph, diffusionGraph } from '../../../learn/diffusion.js';
import type { Matrix } from '../../../learn/matrix.js';
import { embeddings, embedRows, type Metric, toCodes } from '../../../learn/metric.js';
import type { Host } from '../../../methods/method.js';
import type { NeighbourGraph } from '../neighbour-graph.js';
import { type Connection, valueFrom } from '../transaction.js';
import type { VectorGraph } from '../vector-graph.js';
import { hasShapes } from './database.js';
import { rankAmongAll, rankAmongNearest } from './ranking/by-metric.js';
import { askGraph, scanMeshes } from './ranking/by-similarity.js';
import { GraphFile } from './ranking/graph-file.js';
import { catchUp, fitLibraryMetric, isBehind, isLarge, learnLibrary } from './ranking/learn.js';
import type { RankedMeshes, RankQuery } from './ranking/meshes.js';
import { readLearning, readMetric, readNeighbourhoods, type ShapeCodes } from './ranking/tables.js';
import { lastShape } from './shapes.js';

export type { MeshFilter, RankedMesh, RankedMeshes, RankQuery } from './ranking/meshes.js';

export interface RankOptions {
  top: number;
  /** Leave out the neighbour graph, which may miss a shape. */
  exact?: boolean;
}

/** What is in memory of the library as it was in one `state`. The graphs are opened when first wanted. */
interface Loaded {
  state: string;
  /** Undefined if the library has learned nothing, or is behind and cannot be written. */
  metric?: Metric;
  small?: { shapes: ShapeCodes; graph: DiffusionGraph };
  graph?: { value: VectorGraph | undefined };
  compactGraph?: { value: NeighbourGraph | undefined };
  /** The metric that its next `index` would learn. */
  unsavedMetric?: Metric;
}

/** What a ranker keeps between calls. It holds no connection, so the rankers of one library may share it. */
export class RankerMemory {
  loaded: Loaded | undefined;
  private turn: Promise<unknown> = Promise.resolve();

  /** Callers take turns, so that they neither hold a graph each nor fail by each other's signals. */
  inTurn<T>(work: () => Promise<T>): Promise<T> {
    const result = this.turn.then(work);
    this.turn = result.catch(() => {});
    return result;
  }
}

export class LibraryRanker {
  private readonly graphFile: GraphFile;

  constructor(
    private readonly database: Connection,
    private readonly library: string,
    private readonly memory = new RankerMemory(),
  ) {
    this.graphFile = new GraphFile(database, library);
  }

  /** Learns from what has changed. `index` ends with this. */
  update(host: Host): Promise<void> {
    return this.memory.inTurn(async () => {
      await learnLibrary(this.database, host);
      const learning = readLearning(this.database);
      if (learning && isLarge(this.database)) await this.graphFile.ofCodes(learning, host);
    });
  }

  async rank(queries: RankQuery[], options: RankOptions, host: Host): Promise<RankedMeshes[]> {
    const answers: RankedMeshes[] = [];
    while (answers.length < queries.length) {
      const loaded = await this.memory.inTurn(() => this.load(host, !options.exact));
      if (!loaded.metric)
        return [...answers, ...(await this.bySimilarity(loaded, queries.slice(answers.length), options, host))];
      const answer = await this.byMetric(loaded, loaded.metric, queries[answers.length], options);
      // A large library's codes are read as they are wanted, and another process may have refitted them meanwhile.
      if (loaded.small || loaded.state.startsWith(`${readLearning(this.database)?.name} `)) answers.push(answer);
      await setImmediate();
      host.signal?.throwIfAborted();
    }
    return answers;
  }

  /** The library's metric. If it has learned none, it is the one that its meshes give, and nothing is written. */
  metric(host: Host): Promise<Metric> {
    return this.memory.inTurn(async () => {
      if (readLearning(this.database)) return readMetric(this.database, host);
      const loaded = await this.load(host, false);
      loaded.unsavedMetric ??= await fitLibraryMetric(this.database, host);
      if (loaded.unsavedMetric) return loaded.unsavedMetric;
      throw new MeshkindError('BAD_DATASET', `${this.library} holds no meshes to learn from; index some`);
    });
  }

  /** A unit row for each fingerprint, in the library's space. */
  async embed(fingerprints: Int8Array[], host: Host): Promise<Matrix> {
    return embeddings(await this.metric(host), fingerprints, host);
  }

  private state(): string {
    const learning = readLearning(this.database);
    const last = hasShapes(this.database)
      ? lastShape(this.database)
      : valueFrom(this.database, 'SELECT max(rowid) FROM meshes');
    return [learning?.name ?? 'unlearned', learning?.changes, learning?.last, last].join(' ');
  }

  /** It is quick while nothing changes. */
  private async load(host: Host, withGraph: boolean): Promise<Loaded> {
    const { database, graphFile, memory } = this;
    if (memory.loaded?.state !== this.state()) memory.loaded = await this.read(host);
    const { loaded } = memory;
    if (!withGraph || loaded.small) return loaded;
    const learning = loaded.metric && readLearning(database);
    if (learning) loaded.graph ??= { value: await graphFile.ofCodes(learning, host) };
    else loaded.compactGraph ??= { value: await graphFile.ofCompactCodes(host) };
    return loaded;
  }

  private async read(host: Host): Promise<Loaded> {
    const { database } = this;
    const before = readLearning(database);
    if (before && isBehind(database, before)) {
      await access(this.library, constants.W_OK)
        .then(() => catchUp(database, host))
        .catch((error) => {
          host.signal?.throwIfAborted();
          host.onWarning?.(`${this.library} has not learned its newest meshes, so similarity ranks: ${error.message}`);
        });
    }
    // One transaction, so that the metric and the neighbourhoods belong together.
    return database.transaction((): Loaded => {
      const [state, learning] = [this.state(), readLearning(database)];
      if (!learning || isBehind(database, learning)) return { state };
      const shapes = isLarge(database) ? undefined : readNeighbourhoods(database);
      const small = shapes && { shapes, graph: diffusionGraph(shapes.neighbourhoods) };
      return { state, metric: readMetric(database, host), small };
    })();
  }

  private async byMetric({ small, graph }: Loaded, metric: Metric, query: RankQuery, { top, exact }: RankOptions) {
    const embedded = { ...query, top, codes: toCodes(embedRows({ metric, fingerprints: query.fingerprints })) };
    return small
      ? rankAmongAll(this.database, small.shapes, small.graph, embedded)
      : rankAmongNearest(this.database, exact ? undefined : graph?.value, embedded);
  }

  private async bySimilarity(loaded: Loaded, queries: RankQuery[], { top, exact }: RankOptions, host: Host) {
    const graph = exact ? undefined : loaded.compactGraph?.value;
    const answers = queries.map((query) => graph && askGraph(this.database, graph, query, top));
    const open = queries.filter((_, place) => !answers[place]);
    const scanned = await scanMeshes(this.database, open, top, host.signal);
    return answers.map((answer) => answer ?? (scanned.shift() as RankedMeshes));
  }
}
