import { spans } from '../base/arrays.js';
import type { Solid } from './solids.js';

const STL_HEADER_BYTES = 84;
const STL_TRIANGLE_BYTES = 50;
const STL_NORMAL_BYTES = 12;

function triples(values: number[], prefix = ''): string[] {
  return spans(values.length, 3).map(([start, end]) => prefix + values.slice(start, end).join(' '));
}

function text(lines: string[]): Uint8Array {
  return new TextEncoder().encode(`${lines.join('\n')}\n`);
}

function stl({ positions, indices }: Solid): Uint8Array {
  const view = new DataView(new ArrayBuffer(STL_HEADER_BYTES + (STL_TRIANGLE_BYTES * indices.length) / 3));
  view.setUint32(STL_HEADER_BYTES - 4, indices.length / 3, true);
  for (const [corner, vertex] of indices.entries()) {
    const at = STL_HEADER_BYTES + STL_TRIANGLE_BYTES * Math.floor(corner / 3) + STL_NORMAL_BYTES + 12 * (corner % 3);
    for (let axis = 0; axis < 3; axis++) view.setFloat32(at + 4 * axis, positions[3 * vertex + axis], true);
  }
  return new Uint8Array(view.buffer);
}

export function xyz(points: Float32Array): Uint8Array {
  return text(triples(Array.from(points, (value) => Number(value.toPrecision(6)))));
}

/** By extension. */
export const WRITERS: Record<string, (solid: Solid) => Uint8Array> = {
  stl,
  obj: ({ positions, indices }) =>
    text([
      ...triples(positions, 'v '),
      ...triples(
        indices.map((index) => index + 1),
        'f ',
      ),
    ]),
  off: ({ positions, indices }) =>
    text(['OFF', `${positions.length / 3} ${indices.length / 3} 0`, ...triples(positions), ...triples(indices, '3 ')]),
  ply: ({ positions, indices }) =>
    text([
      'ply',
      'format ascii 1.0',
      `element vertex ${positions.length / 3}`,
      ...['x', 'y', 'z'].map((axis) => `property float ${axis}`),
      `element face ${indices.length / 3}`,
      'property list uchar int vertex_indices',
      'end_header',
      ...triples(positions),
      ...triples(indices, '3 '),
    ]),
};
