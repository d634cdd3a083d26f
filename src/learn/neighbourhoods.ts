// Each shape's nearest others in a collection's own space. All pairs are compared, so it suits a few thousand shapes.
import { range, spans } from '../base/arrays.js';
import type { Executor } from '../base/executor.js';
import { append } from '../base/multimap.js';
import { blockDistances, type Codes, pickCodes, TILE_ROWS } from './codes.js';
import { rowOf } from './matrix.js';
import { CODE_SCALE, EMBEDDING_LENGTH } from './metric.js';

/** The most shapes whose neighbourhoods are found together. A larger collection is taken a part at a time. */
export const MOST_NEIGHBOURHOODS = 5000;
export const NEIGHBOURS = 20;
/** Codes nearer than this are twins: one shape, as far as neighbourhoods go. */
export const TWIN_DISTANCE = 0.12;
/** Twins hardly ever differ by this much in one byte, so a grid over the first two bytes brings them together. */
const TWIN_BYTE_GAP = 4;
const CELLS_A_SIDE = 256 / TWIN_BYTE_GAP;
const ADJACENT_CELLS = [0, -1, 1].flatMap((across) => [0, -1, 1].map((down) => CELLS_A_SIDE * across + down));
const ROWS_A_TASK = 8 * TILE_ROWS;

export interface Neighbourhoods {
  /** For each row, the first of its twins, which is usually itself. Only such leaders have neighbours, or are any. */
  leaders: Int32Array;
  /** `NEIGHBOURS` rows for each row, the nearest first, and then −1 if there are too few. */
  rows: Int32Array;
  distances: Float32Array;
}

/** Twins would be each other's only neighbours, and be cut off from the shapes around them. */
function leadersOf({ data, rows }: Codes): Int32Array {
  const areTwins = (a: number, b: number) => {
    let left = (TWIN_DISTANCE * CODE_SCALE) ** 2;
    for (let at = 0; at < EMBEDDING_LENGTH && left > 0; at++)
      left -= (data[a * EMBEDDING_LENGTH + at] - data[b * EMBEDDING_LENGTH + at]) ** 2;
    return left > 0;
  };
  const cellOf = (row: number, at: number) => Math.floor(data[row * EMBEDDING_LENGTH + at] / TWIN_BYTE_GAP);
  const cells = new Map<number, number[]>();
  return Int32Array.from(range(rows), (row) => {
    const cell = CELLS_A_SIDE * cellOf(row, 0) + cellOf(row, 1);
    for (const step of ADJACENT_CELLS) {
      const leader = cells.get(cell + step)?.find((other) => areTwins(row, other));
      if (leader !== undefined) return leader;
    }
    append(cells, cell, row);
    return row;
  });
}

type Lists = Omit<Neighbourhoods, 'leaders'>;

function emptyLists(count: number): Lists {
  const length = count * NEIGHBOURS;
  return { rows: new Int32Array(length).fill(-1), distances: new Float32Array(length).fill(Infinity) };
}

/** Puts `other` in its place in a list, if it is near enough. */
function offer({ rows, distances }: Lists, list: number, other: number, distance: number): void {
  const start = list * NEIGHBOURS;
  let at = start + NEIGHBOURS - 1;
  if (distance >= distances[at]) return;
  for (; at > start && distances[at - 1] > distance; at--) {
    rows[at] = rows[at - 1];
    distances[at] = distances[at - 1];
  }
  rows[at] = other;
  distances[at] = distance;
}

/** A list for each row in `asked`, of its nearest in `among`. */
export function nearestRows({ codes, asked, among }: { codes: Codes; asked: number[]; among: number[] }): Lists {
  const lists = emptyLists(asked.length);
  const others = pickCodes(codes, among);
  for (const [start, end] of spans(asked.length, TILE_ROWS)) {
    const [squares] = blockDistances(pickCodes(codes, asked.slice(start, end)), others);
    for (let list = start; list < end; list++) {
      const values = rowOf(squares, list - start);
      let bound = Infinity;
      for (let place = 0; place < values.length; place++) {
        if (values[place] >= bound || among[place] === asked[list]) continue;
        offer(lists, list, among[place], values[place]);
        bound = lists.distances[(list + 1) * NEIGHBOURS - 1];
      }
    }
  }
  return { ...lists, distances: lists.distances.map((square) => Math.sqrt(square) / CODE_SCALE) };
}

/** Neighbourhoods of some earlier rows, and which row each of those is now, or −1 if it has gone. */
export interface EarlierNeighbourhoods {
  neighbourhoods: Neighbourhoods;
  moves: number[];
}

/** With `earlier`, only the pairs are compared that have a new row, or one that lost a neighbour. */
export async function findNeighbourhoods(
  codes: Codes,
  executor: Executor,
  earlier?: EarlierNeighbourhoods,
): Promise<Neighbourhoods> {
  const found = { leaders: leadersOf(codes), ...emptyLists(codes.rows) };
  const leads = (row: number) => found.leaders[row] === row;
  const [known, whole] = [new Set<number>(), new Set<number>()];
  const { neighbourhoods: before = found, moves = [] } = earlier ?? {};
  for (const [old, row] of moves.entries()) {
    if (before.leaders[old] !== old || !leads(row)) continue;
    known.add(row);
    const others = before.rows.subarray(old * NEIGHBOURS, (old + 1) * NEIGHBOURS).filter((other) => other >= 0);
    if (!others.every((other) => leads(moves[other]))) continue;
    whole.add(row);
    for (const [place, other] of others.entries())
      offer(found, row, moves[other], before.distances[old * NEIGHBOURS + place]);
  }

  const leaders = range(codes.rows).filter(leads);
  const tasksFor = (asked: number[], among: number[]) =>
    spans(asked.length, Math.ceil((ROWS_A_TASK * MOST_NEIGHBOURHOODS) / Math.max(1, among.length))).map((span) => ({
      codes,
      asked: asked.slice(...span),
      among,
    }));
  const [open, added] = [whole, known].map((rows) => leaders.filter((row) => !rows.has(row)));
  for (const tasks of [tasksFor(open, leaders), tasksFor([...whole], added)]) {
    for (const [task, { rows, distances }] of (await executor.map(nearestRows, tasks)).entries())
      for (let at = 0; at < rows.length; at++)
        offer(found, tasks[task].asked[Math.floor(at / NEIGHBOURS)], rows[at], distances[at]);
  }
  return found;
}
