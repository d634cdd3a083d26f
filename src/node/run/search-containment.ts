// Finds the meshes of a library that hold a query, or that it holds. Sketches propose them, and alignment proves each.
import { randomUUID } from 'node:crypto';
import type { Containment } from '../../align/containment/containment.js';
import { collect } from '../../base/async.js';
import { isSkipped, MeshkindError, type Skipped, throwSkipped } from '../../base/errors.js';
import type { MeshItem } from '../inputs/items.js';
import { itemOf } from '../store/library/contents.js';
import { sketchCandidates } from '../store/library/sketch-candidates.js';
import { sketchedShare } from '../store/library/sketches.js';
import type { Connection } from '../store/transaction.js';
import { jobsOf, type RunOptions } from './options.js';
import { processFiles } from './process-files.js';

export interface ContainmentSearch {
  /** Of a hit to the query: `contains` finds the meshes that hold it. */
  relation: Containment['relation'];
  top: number;
  /** A condition on a row of `meshes`, with a `?` for each parameter. */
  filter?: { sql: string; parameters: unknown[] };
}

/** `scale` is the hit's size over the query's, and `transform` takes the query to the hit. */
export interface ContainmentHit extends Containment {
  /** As the library keys it. */
  path: string;
}

interface Row {
  path: string;
  stamp: string;
}

/** Candidates come likeliest first, so after this many in a row have failed the rest are not read. */
const MAX_FAILURES = 24;
const PROOFS_A_JOB = 4;
const ADVICE = 'index its folders again, which keeps its labels';

function checkSketched(database: Connection, { onWarning }: RunOptions): void {
  const share = sketchedShare(database);
  if (share === 'none')
    throw new MeshkindError(
      'LIBRARY_STALE',
      `the library was made without what finds one shape inside another; ${ADVICE}`,
    );
  if (share === 'some')
    onWarning?.(
      `some of the library's meshes lack what finds one shape inside another, and are passed over; ${ADVICE}`,
    );
}

/** The first of one content's files that is still there, or else why the last is not. */
async function firstReadable([row, ...others]: Row[]): Promise<MeshItem | Skipped> {
  const item = await itemOf(row);
  return isSkipped(item) && others.length > 0 ? firstReadable(others) : item;
}

/** `query` names one mesh. The hits come in order of how much of the inner mesh was found. */
export async function searchContainment(
  database: Connection,
  query: MeshItem,
  { relation, top, filter = { sql: 'TRUE', parameters: [] } }: ContainmentSearch,
  options: RunOptions,
): Promise<ContainmentHit[]> {
  checkSketched(database, options);
  const reading = { ...options, parts: false, scene: false, onProgress: undefined };
  const run = randomUUID();
  const [[sketch]] = await collect(processFiles([query], { kind: 'sketch', run }, reading));
  if (isSkipped(sketch)) return throwSkipped(sketch);
  const select = database.prepare(
    `SELECT path, stamp FROM meshes WHERE hash = ? AND NOT missing AND (${filter.sql}) ORDER BY path LIMIT ?`,
  );
  const waiting = sketchCandidates(database, sketch, relation);
  const task = { kind: 'contain', run, relation: relation === 'contains' ? 'within' : 'contains' } as const;
  const hits: ContainmentHit[] = [];
  for (let failures = 0; waiting.length > 0 && hits.length < top && failures < MAX_FAILURES; ) {
    const contents = waiting
      .splice(0, PROOFS_A_JOB * jobsOf(options))
      .map((hash) => select.all([hash, ...filter.parameters, top]) as Row[])
      .filter((rows) => rows.length > 0);
    const items = (await Promise.all(contents.map(firstReadable))).map((item) =>
      isSkipped(item) ? item : { ...item, original: query },
    );
    for (const [index, [result]] of (await collect(processFiles(items, task, reading))).entries()) {
      if (isSkipped(result))
        options.onWarning?.(`${result.path} may be a hit, but could not be read: ${result.error.message}`);
      else if (result.containment) {
        for (const { path } of contents[index]) hits.push({ path, ...result.containment, relation });
        failures = 0;
      } else failures++;
    }
  }
  return hits.sort((a, b) => b.share - a.share).slice(0, top);
}
