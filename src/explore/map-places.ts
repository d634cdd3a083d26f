// Apart from the graph, so that a browser can load it without the kernels.
import { seededRandom } from '../base/random.js';
import type { AnchorGraph } from './map.js';

/** As shares of the map's side. An anchor farther than this from the nearest is on another island, and does not pull. */
const ISLAND = 0.04;
/** Keeps meshes with the same anchors from covering each other. */
const SCATTER = 0.008;

/** Each row's x and y, from 0 to 1, given where a layout put the anchors. */
export function mapPlaces({ neighbours }: Pick<AnchorGraph, 'neighbours'>, layout: number[][]): number[][] {
  const [xs, ys] = [0, 1].map((axis) => layout.map((place) => place[axis]));
  const [low, high] = [Math.min, Math.max].map((extreme) => [extreme(...xs), extreme(...ys)]);
  const anchors = layout.map((place) =>
    place.map((value, axis) => (high[axis] > low[axis] ? (value - low[axis]) / (high[axis] - low[axis]) : 0.5)),
  );
  const random = seededRandom(0);
  return neighbours.map((nearest, row) => {
    if (row < anchors.length) return anchors[row];
    const [x, y] = anchors[nearest[0]];
    const pulling = nearest.map((anchor) => anchors[anchor]).filter(([u, v]) => Math.hypot(u - x, v - y) < ISLAND);
    return [0, 1].map(
      (axis) => pulling.reduce((total, place) => total + place[axis], 0) / pulling.length + SCATTER * (random() - 0.5),
    );
  });
}
