// Gathers changed pieces of surface into regions.
import { range } from '../base/arrays.js';
import type { Vector } from '../mesh/mesh.js';

/** Small triangles, as nine coordinates each, and how far each is from the other mesh. */
export interface Pieces {
  corners: Float64Array;
  distances: Float32Array;
}

/** In the second mesh's coordinates, in millimetres. */
export interface ChangedRegion {
  /** The middle and the sides of the box around it. */
  centre: Vector;
  size: Vector;
  /** The area that only the first mesh has there, or that only the second has, whichever is the larger. */
  area: number;
  /** The greatest distance between the two there. */
  distance: number;
}

interface Cell {
  low: number[];
  high: number[];
  areas: number[];
  distance: number;
}

/** Cells along each axis, far more than a mesh spans. */
const GRID = 4096;
const NEIGHBOURS = range(27).map(
  (k) => (k % 3) - 1 + GRID * ((Math.floor(k / 3) % 3) - 1 + GRID * (Math.floor(k / 9) - 1)),
);

function areaAt(corners: Float64Array, at: number): number {
  const [ux, uy, uz] = [
    corners[at + 3] - corners[at],
    corners[at + 4] - corners[at + 1],
    corners[at + 5] - corners[at + 2],
  ];
  const [vx, vy, vz] = [
    corners[at + 6] - corners[at],
    corners[at + 7] - corners[at + 1],
    corners[at + 8] - corners[at + 2],
  ];
  return Math.sqrt((uy * vz - uz * vy) ** 2 + (uz * vx - ux * vz) ** 2 + (ux * vy - uy * vx) ** 2) / 2;
}

const emptyCell = (): Cell => ({
  low: [Infinity, Infinity, Infinity],
  high: [-Infinity, -Infinity, -Infinity],
  areas: [0, 0],
  distance: 0,
});

function cellsOf(sides: Pieces[], width: number): Map<number, Cell> {
  const cells = new Map<number, Cell>();
  const start = sides.find(({ corners }) => corners.length > 0)?.corners ?? [];
  for (const [side, { corners, distances }] of sides.entries()) {
    for (let piece = 0; piece < distances.length; piece++) {
      let key = 0;
      for (let axis = 0; axis < 3; axis++)
        key = GRID * key + Math.floor((corners[9 * piece + axis] - start[axis]) / width);
      const cell = cells.get(key) ?? emptyCell();
      cells.set(key, cell);
      for (let at = 0; at < 9; at++) {
        cell.low[at % 3] = Math.min(cell.low[at % 3], corners[9 * piece + at]);
        cell.high[at % 3] = Math.max(cell.high[at % 3], corners[9 * piece + at]);
      }
      cell.areas[side] += areaAt(corners, 9 * piece);
      cell.distance = Math.max(cell.distance, distances[piece]);
    }
  }
  return cells;
}

/** Pieces of either mesh that are within a few times `longest` of each other are one region. The largest comes first. */
export function regionsOf(sides: Pieces[], longest: number): ChangedRegion[] {
  const cells = cellsOf(sides, 2 * longest);
  const regions: ChangedRegion[] = [];
  for (const seed of cells.keys()) {
    const whole = emptyCell();
    for (const queue = [seed]; queue.length > 0; ) {
      const key = queue.pop() as number;
      const cell = cells.get(key);
      if (!cell) continue;
      cells.delete(key);
      whole.low = whole.low.map((value, axis) => Math.min(value, cell.low[axis]));
      whole.high = whole.high.map((value, axis) => Math.max(value, cell.high[axis]));
      whole.areas = whole.areas.map((area, side) => area + cell.areas[side]);
      whole.distance = Math.max(whole.distance, cell.distance);
      for (const step of NEIGHBOURS) if (cells.has(key + step)) queue.push(key + step);
    }
    regions.push({
      centre: whole.low.map((value, axis) => (value + whole.high[axis]) / 2) as Vector,
      size: whole.low.map((value, axis) => whole.high[axis] - value) as Vector,
      area: Math.max(...whole.areas),
      distance: whole.distance,
    });
  }
  return regions.sort((a, b) => b.area - a.area);
}
