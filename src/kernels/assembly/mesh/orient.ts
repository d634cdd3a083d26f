import { array, View, zeros } from '../memory';
import { cornerAt, cross, dot3 } from './triangle';

/**
 * Winds each patch (faces joined by two-face edges) consistently, and so that it encloses a positive volume as seen
 * from `centre`: outwards if it is closed, away from the centre if not. Returns the number of faces turned.
 */
export function orientFaces(
  positions: View<f32>,
  indices: View<i32>,
  faceCount: i32,
  partner: View<i32>,
  centre: View<f32>,
): i32 {
  const side = zeros<i8>(faceCount);
  const queue = array<i32>(faceCount + 1);
  let turned = 0;
  for (let seed = 0; seed < faceCount; seed++) {
    if (side[seed] !== 0) continue;
    side[seed] = 1;
    queue[0] = seed;
    let size = 1;
    let volume: f64 = 0;
    for (let head = 0; head < size; head++) {
      const face = queue[head];
      const a = cornerAt(positions, indices, 3 * face);
      const u = f32x4.sub(cornerAt(positions, indices, 3 * face + 1), a);
      const v = f32x4.sub(cornerAt(positions, indices, 3 * face + 2), a);
      const cone = dot3(cross(u, v), f32x4.sub(a, centre.vector(0)));
      const own = i32(side[face]);
      volume += cone * f32(own);
      for (let edge = 3 * face; edge < 3 * face + 3; edge++) {
        const other = partner[edge];
        if (other < 0) continue;
        // Faces that agree run their shared edge in opposite directions. Whether the neighbour is new cannot be
        // foreseen, so no branch depends on it.
        const neighbour = i32(u32(other) / 3);
        const isNew = i32(side[neighbour] === 0);
        side[neighbour] |= i8(own * (1 - 2 * i32(indices[other] === indices[edge])) * isNew);
        queue[size] = neighbour;
        size += isNew;
      }
    }
    const wrongSide = volume < 0 ? 1 : -1;
    for (let member = 0; member < size; member++) {
      if (side[queue[member]] !== wrongSide) continue;
      const corners = indices.from(3 * queue[member]);
      const second = corners[1];
      corners[1] = corners[2];
      corners[2] = second;
      const partners = partner.from(3 * queue[member]);
      const first = partners[0];
      partners[0] = partners[2];
      partners[2] = first;
      turned++;
    }
  }
  return turned;
}
