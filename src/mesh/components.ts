import type { Mesh } from './mesh.js';

/** Numbers the groups of vertices that faces join, in order of their first vertex. */
export function connectedComponents({ positions, indices }: Mesh): { count: number; ofVertex: Uint32Array } {
  const parent = new Uint32Array(positions.length / 3).map((_, vertex) => vertex);
  const rootOf = (start: number): number => {
    let vertex = start;
    while (parent[vertex] !== vertex) {
      parent[vertex] = parent[parent[vertex]];
      vertex = parent[vertex];
    }
    return vertex;
  };
  for (let corner = 0; corner < indices.length; corner++) {
    const a = rootOf(indices[corner]);
    const b = rootOf(indices[corner - (corner % 3)]);
    parent[Math.max(a, b)] = Math.min(a, b);
  }
  // A parent always precedes its child, so it already holds its component's number.
  let count = 0;
  for (let vertex = 0; vertex < parent.length; vertex++) {
    parent[vertex] = parent[vertex] === vertex ? count++ : parent[parent[vertex]];
  }
  return { count, ofVertex: parent };
}
