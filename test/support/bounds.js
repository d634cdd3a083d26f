import { brick as centred, mapped } from './meshes.js';
import { read } from './read.js';

/** Each has a corner at the origin. */
export const brick = mapped(centred, ([x, y, z]) => [x + 0.5, y + 1, z]);
export const cube = mapped(brick, ([x, y, z]) => [x, y / 2, z / 3]);

/** The least x, y and z of a file's vertices, and then the greatest. */
export async function boundsOf(name, content) {
  const { positions, origin } = await read(name, content);
  const along = (axis) => positions.filter((_, at) => at % 3 === axis);
  return [Math.min, Math.max].flatMap((extreme) => origin.map((start, axis) => start + extreme(...along(axis))));
}
