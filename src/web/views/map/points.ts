// The map's meshes on the screen.
import { append } from '../../../base/multimap.js';
import { labelColour } from '../../colours.js';
import { kindOf, type Row } from '../../state/rows.js';

export interface Point {
  row: Row;
  x: number;
  y: number;
}

/** In pixels. */
export const PICTURE_SIDE = 46;
/** Leaves room for the dots to show between the pictures. */
const PICTURE_PITCH = 64;
const HOVER_REACH = 14;
const NO_KIND = '#8a94a6';

/** The points that get a picture: the first that come, among those that cover no other's. */
export function pictured(points: Point[]): Point[] {
  const chosen: Point[] = [];
  const isClear = (point: Point) =>
    chosen.every(({ x, y }) => Math.abs(x - point.x) > PICTURE_PITCH || Math.abs(y - point.y) > PICTURE_PITCH);
  for (const point of points) if (isClear(point)) chosen.push(point);
  return chosen;
}

export function pointAt(points: Point[], [x, y]: number[]): Point | undefined {
  let [nearest, least]: [Point | undefined, number] = [undefined, HOVER_REACH];
  for (const point of points) {
    const distance = Math.hypot(point.x - x, point.y - y);
    if (distance < least) [nearest, least] = [point, distance];
  }
  return nearest;
}

export function colourOf(row: Row): string {
  const kind = kindOf(row);
  return kind === undefined ? NO_KIND : labelColour(kind);
}

/** A label is a full dot, and a suggestion a paler one. With a selection, the rest fade. */
export function drawPoints(context: CanvasRenderingContext2D, points: Point[], selection: Set<string>): void {
  const radius = Math.max(1.5, Math.min(5, 160 / Math.sqrt(points.length)));
  const batches = new Map<string, Point[]>();
  for (const point of points) {
    const isFaded = selection.size > 0 && !selection.has(point.row.id);
    const look = `${isFaded ? 0.15 : point.row.label === null && selection.size === 0 ? 0.55 : 1};${colourOf(point.row)}`;
    append(batches, look, point);
  }
  for (const [look, batch] of [...batches].sort(([a], [b]) => (a < b ? -1 : 1))) {
    const [opacity, colour] = look.split(';');
    [context.globalAlpha, context.fillStyle] = [Number(opacity), colour];
    for (const { x, y } of batch) {
      context.beginPath();
      context.arc(x, y, radius, 0, 2 * Math.PI);
      context.fill();
    }
  }
}
