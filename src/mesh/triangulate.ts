import earcut from 'earcut';
import { MeshkindError } from '../base/errors.js';
import { badVertexNumber } from './mesh.js';

type Emit = (a: number, b: number, c: number) => void;

/** Cutting a polygon takes quadratic time at worst. */
const MAX_POLYGON_CORNERS = 100_000;

export function checkPolygonSize(corners: number): void {
  if (corners > MAX_POLYGON_CORNERS)
    throw new MeshkindError(
      'TOO_LARGE',
      `a face is past the limit of ${MAX_POLYGON_CORNERS} corners; export triangles`,
    );
}

/** Twice the polygon's vector area, measured from its first corner so that distant coordinates keep their digits. */
function areaVector(positions: Float64Array, corners: Uint32Array): number[] {
  const first = 3 * corners[0];
  const normal = [0, 0, 0];
  for (let k = 2; k < corners.length; k++) {
    const [b, c] = [3 * corners[k - 1], 3 * corners[k]];
    for (let axis = 0; axis < 3; axis++) {
      const u = (axis + 1) % 3;
      const v = (axis + 2) % 3;
      normal[axis] +=
        (positions[b + u] - positions[first + u]) * (positions[c + v] - positions[first + v]) -
        (positions[b + v] - positions[first + v]) * (positions[c + u] - positions[first + u]);
    }
  }
  return normal;
}

/** Positive when cutting the quadrilateral a b c d from a to c gives two triangles that face the same way. */
function agreement(positions: Float64Array, a: number, b: number, c: number, d: number): number {
  let bd = 0;
  let cc = 0;
  let bc = 0;
  let cd = 0;
  for (let axis = 0; axis < 3; axis++) {
    const toB = positions[3 * b + axis] - positions[3 * a + axis];
    const toC = positions[3 * c + axis] - positions[3 * a + axis];
    const toD = positions[3 * d + axis] - positions[3 * a + axis];
    bd += toB * toD;
    cc += toC * toC;
    bc += toB * toC;
    cd += toC * toD;
  }
  return bc * cd - bd * cc;
}

/** Triangles, by their places in `corners`. `holes` are the places at which a hole starts, after the outline. */
function earcutOf(positions: Float64Array, corners: Uint32Array, holes: number[] = []): number[] {
  const normal = areaVector(positions, corners.subarray(0, holes[0]));
  const lengths = normal.map(Math.abs);
  const axis = Math.max(0, lengths.indexOf(Math.max(...lengths)));
  const plane = normal[axis] > 0 ? [(axis + 1) % 3, (axis + 2) % 3] : [(axis + 2) % 3, (axis + 1) % 3];
  const flat = Array.from(corners).flatMap((vertex) =>
    plane.map((k) => positions[3 * vertex + k] - positions[3 * corners[0] + k]),
  );
  return flat.every(Number.isFinite) ? earcut(flat, holes) : [];
}

/** Cuts a flat polygon around its holes, keeping its winding. */
export function triangulateWithHoles(
  positions: Float64Array,
  outline: Float64Array,
  holes: Float64Array[],
  emit: Emit,
): void {
  const corners = [outline, ...holes].flatMap((ring) => [...ring]);
  checkPolygonSize(corners.length);
  const bad = corners.find((vertex) => !(vertex >>> 0 === vertex && 3 * vertex < positions.length));
  if (bad !== undefined) throw badVertexNumber(bad, positions.length / 3);
  let end = outline.length;
  const starts = holes.map(({ length }) => {
    end += length;
    return end - length;
  });
  const cut = earcutOf(positions, Uint32Array.from(corners), starts);
  for (let at = 0; at < cut.length; at += 3) emit(corners[cut[at]], corners[cut[at + 1]], corners[cut[at + 2]]);
}

/** Cuts a polygon, perhaps concave or bent, into exactly two triangles fewer than its corners, keeping its winding. */
export function triangulate(positions: Float64Array, corners: Uint32Array, emit: Emit): void {
  if (corners.length === 4) {
    const [a, b, c, d] = [corners[0], corners[1], corners[2], corners[3]];
    const concave = agreement(positions, a, b, c, d) < 0 && agreement(positions, b, c, d, a) > 0;
    emit(a, b, concave ? d : c);
    emit(concave ? b : a, c, d);
    return;
  }
  const cut = earcutOf(positions, corners);

  const used = new Set(cut);
  for (let at = 0; at < cut.length; at += 3) emit(corners[cut[at]], corners[cut[at + 1]], corners[cut[at + 2]]);
  // Earcut skips a corner that projects onto a straight line. Its triangle closes the seam, and has area if the
  // polygon is bent.
  let missing = corners.length - 2 - cut.length / 3;
  const start = cut[0] ?? 0;
  for (let step = 1, anchor = start; step < corners.length && missing > 0; step++) {
    const k = (start + step) % corners.length;
    if (used.has(k)) {
      anchor = k;
    } else {
      emit(corners[anchor], corners[k], corners[(k + 1) % corners.length]);
      missing--;
    }
  }
  for (; missing > 0; missing--) emit(corners[0], corners[0], corners[0]);
}
