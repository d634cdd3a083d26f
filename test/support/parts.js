// Machine parts that differ in small ways.
import { range } from '../../src/base/arrays.js';

/** A block with square pockets in its top. One as deep as the block is a hole. */
export function block(size, pockets) {
  const cuts = [
    pockets.flatMap(({ x, width }) => [x, x + width]),
    pockets.flatMap(({ y, width }) => [y, y + width]),
    pockets.map(({ depth }) => size[2] - depth),
  ].map((inner, axis) => [...new Set([0, ...inner, size[axis]])].sort((a, b) => a - b));
  const isSolid = (cell) => {
    const [x, y, z] = cell.map((index, axis) => (cuts[axis][index] + cuts[axis][index + 1]) / 2);
    return (
      !Number.isNaN(x + y + z) &&
      !pockets.some((p) => x > p.x && x < p.x + p.width && y > p.y && y < p.y + p.width && z > size[2] - p.depth)
    );
  };
  const cells = range(cuts[0].length).flatMap((i) =>
    range(cuts[1].length).flatMap((j) => range(cuts[2].length).map((k) => [i, j, k])),
  );
  const corners = cells.flatMap((cell) =>
    range(3).flatMap((axis) => {
      if (isSolid(cell) === isSolid(cell.with(axis, cell[axis] - 1))) return [];
      const [u, v] = [(axis + 1) % 3, (axis + 2) % 3];
      const corner = (du, dv) =>
        cell
          .with(u, cell[u] + du)
          .with(v, cell[v] + dv)
          .map((index, k) => cuts[k][index]);
      return [corner(0, 0), corner(1, 0), corner(1, 1), corner(0, 0), corner(1, 1), corner(0, 1)];
    }),
  );
  return { positions: corners.flat(), indices: range(corners.length) };
}

/** A spur gear, or with a `twist` a helical one, which has a hand. */
export function gear(teeth, twist = 0, thickness = 0.4) {
  const sides = 4 * teeth;
  const ring = (z, turn) =>
    range(sides).flatMap((k) =>
      [Math.cos, Math.sin].map((wave) => (k % 4 < 2 ? 1 : 0.85) * wave(turn + (2 * Math.PI * k) / sides)).concat(z),
    );
  const layers = twist ? 8 : 1;
  const [bottom, top] = [(layers + 1) * sides, (layers + 1) * sides + 1];
  const indices = range(sides).flatMap((k) => {
    const next = (k + 1) % sides;
    const walls = range(layers).flatMap((layer) =>
      [k, next, next + sides, k, next + sides, k + sides].map((vertex) => vertex + layer * sides),
    );
    return [...walls, bottom, next, k, top, layers * sides + k, layers * sides + next];
  });
  const rings = range(layers + 1).flatMap((layer) => ring((thickness * layer) / layers, (twist * layer) / layers));
  return { positions: [...rings, 0, 0, 0, 0, 0, thickness], indices };
}
