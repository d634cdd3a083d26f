import earcut from 'earcut';

type Emit = (a: number, b: number, c: number) => void;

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

/** Cuts a polygon, perhaps concave or bent, into exactly two triangles fewer than its corners, keeping its winding. */
export function triangulate(positions: Float64Array, corners: Uint32Array, emit: Emit): void {
  if (corners.length === 4) {
    const [a, b, c, d] = [corners[0], corners[1], corners[2], corners[3]];
    const concave = agreement(positions, a, b, c, d) < 0 && agreement(positions, b, c, d, a) > 0;
    emit(a, b, concave ? d : c);
    emit(concave ? b : a, c, d);
    return;
  }
  const normal = areaVector(positions, corners);
  const lengths = normal.map(Math.abs);
  const axis = Math.max(0, lengths.indexOf(Math.max(...lengths)));
  const plane = normal[axis] > 0 ? [(axis + 1) % 3, (axis + 2) % 3] : [(axis + 2) % 3, (axis + 1) % 3];
  const flat = Array.from(corners).flatMap((vertex) =>
    plane.map((k) => positions[3 * vertex + k] - positions[3 * corners[0] + k]),
  );
  const cut = flat.every(Number.isFinite) ? earcut(flat) : [];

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
