// Takes a scanner's noise off a finely meshed, consistently wound surface.
import { array, mark, release, View, zeros } from '../memory';
import { areaVector, cornerAt, dot3, norm, scaled, unit } from './triangle';

/** How many faces `roughArea` looks at. */
const PROBES = 400;
/** Neighbouring unit normals that are this far apart make a fold. */
const FOLD: f32 = 0.15;
/** Taubin's two steps (1995), which smooth without shrinking. */
const SHRINK: f32 = 0.6;
const INFLATE: f32 = -0.63;
/** A face's centre is two thirds of the way to its other corners, so a pull towards centres is made this much longer. */
const PULL: f32 = 1.5;
/** Normals whose cosine is below this lie across a crease, and are not averaged. */
const ALIKE: f32 = 0.6;
const OWN_WEIGHT: f32 = 0.08;

function centreOf(positions: View<f32>, indices: View<i32>, face: i32): v128 {
  const ab = f32x4.add(cornerAt(positions, indices, 3 * face), cornerAt(positions, indices, 3 * face + 1));
  return scaled(f32x4.add(ab, cornerAt(positions, indices, 3 * face + 2)), 1.0 / 3);
}

/**
 * About the area of the faces that fold both up and down against neighbours within `reach`. Noise does that nearly
 * everywhere, and a curve, a crease or a coarse mesh hardly anywhere.
 */
export function roughArea(
  positions: View<f32>,
  indices: View<i32>,
  faceCount: i32,
  partner: View<i32>,
  reach: f32,
): f32 {
  const probes = min(faceCount, PROBES);
  let rough: f32 = 0;
  for (let probe = 0; probe < probes; probe++) {
    const face = i32((i64(probe) * faceCount) / probes);
    const area = areaVector(positions, indices, face);
    const centre = centreOf(positions, indices, face);
    let folds = 0;
    for (let edge = 3 * face; edge < 3 * face + 3; edge++) {
      if (partner[edge] < 0) continue;
      const step = f32x4.sub(centreOf(positions, indices, partner[edge] / 3), centre);
      const turn = f32x4.sub(unit(areaVector(positions, indices, partner[edge] / 3)), unit(area));
      if (norm(step) > reach) folds |= 4;
      if (norm(turn) > FOLD) folds |= dot3(step, turn) > 0 ? 1 : 2;
    }
    if (folds === 3) rough += norm(area) / 2;
  }
  return (rough * f32(faceCount)) / f32(probes);
}

/** Adds `pull` to a vertex's sum, whose fourth lane counts them. */
function addPull(sums: View<f32>, vertex: i32, pull: v128): void {
  sums.setVector(4 * vertex, f32x4.add(sums.vector(4 * vertex), f32x4.replace_lane(pull, 3, 1)));
}

/** Moves each vertex by `factor` times its mean pull, unless that is so far that the mesh is coarse there. */
function followPulls(positions: View<f32>, vertexCount: i32, sums: View<f32>, factor: f32, reach: f32): void {
  for (let vertex = 0; vertex < vertexCount; vertex++) {
    const pull = scaled(sums.vector(4 * vertex), 1 / sums[4 * vertex + 3]);
    if (!(norm(pull) < reach)) continue;
    positions.setVector(
      3 * vertex,
      f32x4.add(positions.vector(3 * vertex), f32x4.replace_lane(scaled(pull, factor), 3, 0)),
    );
  }
  sums.fillBytes(0, 4 * vertexCount);
}

export function relaxVertices(
  positions: View<f32>,
  vertexCount: i32,
  indices: View<i32>,
  faceCount: i32,
  steps: i32,
  reach: f32,
): void {
  const start = mark();
  const sums = zeros<f32>(4 * vertexCount);
  for (let step = 0; step < 2 * steps; step++) {
    for (let face = 0; face < faceCount; face++) {
      const centre = centreOf(positions, indices, face);
      for (let corner = 3 * face; corner < 3 * face + 3; corner++)
        addPull(sums, indices[corner], f32x4.sub(centre, cornerAt(positions, indices, corner)));
    }
    followPulls(positions, vertexCount, sums, PULL * (step % 2 === 0 ? SHRINK : INFLATE), reach);
  }
  release(start);
}

/** Averages each normal with its like neighbours, and then moves the vertices to suit (Sun et al. 2007). */
export function flattenFaces(
  positions: View<f32>,
  vertexCount: i32,
  indices: View<i32>,
  faceCount: i32,
  partner: View<i32>,
  steps: i32,
  moves: i32,
  reach: f32,
): void {
  const start = mark();
  let normals = array<f32>(4 * faceCount);
  let next = array<f32>(4 * faceCount);
  for (let face = 0; face < faceCount; face++) normals.setVector(4 * face, unit(areaVector(positions, indices, face)));
  for (let step = 0; step < steps; step++) {
    for (let face = 0; face < faceCount; face++) {
      const own = normals.vector(4 * face);
      let sum = scaled(own, OWN_WEIGHT);
      for (let edge = 3 * face; edge < 3 * face + 3; edge++) {
        if (partner[edge] < 0) continue;
        const other = normals.vector(4 * (partner[edge] / 3));
        const weight = max(dot3(own, other) - ALIKE, 0);
        sum = f32x4.add(sum, scaled(other, weight * weight));
      }
      next.setVector(4 * face, unit(sum));
    }
    const spare = normals;
    normals = next;
    next = spare;
  }
  const sums = zeros<f32>(4 * vertexCount);
  for (let step = 0; step < moves; step++) {
    for (let face = 0; face < faceCount; face++) {
      const centre = centreOf(positions, indices, face);
      const normal = normals.vector(4 * face);
      for (let corner = 3 * face; corner < 3 * face + 3; corner++)
        addPull(
          sums,
          indices[corner],
          scaled(normal, dot3(normal, f32x4.sub(centre, cornerAt(positions, indices, corner)))),
        );
    }
    followPulls(positions, vertexCount, sums, PULL, reach);
  }
  release(start);
}
