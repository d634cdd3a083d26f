// The curve that the corners of a profile stand for, in a half-plane through its axis.

/** The distance from the axis, and the height along it. */
export type ProfilePoint = [number, number];

/** In radians. A sharper bend is an edge of the design, as in the chord table. */
export const SMOOTH_BEND = 0.7;

/** Signed, in radians. */
export function turnAt(a: ProfilePoint, b: ProfilePoint, c: ProfilePoint): number {
  const [ux, uy, vx, vy] = [b[0] - a[0], b[1] - a[1], c[0] - b[0], c[1] - b[1]];
  return Math.atan2(ux * vy - uy * vx, ux * vx + uy * vy);
}

/** How far a point is along a chord from its start and to its left, and how far from it. */
function besideChord([ax, ay]: ProfilePoint, [bx, by]: ProfilePoint, [x, y]: ProfilePoint) {
  const length = Math.sqrt((bx - ax) ** 2 + (by - ay) ** 2);
  const [ux, uy] = [(bx - ax) / length, (by - ay) / length];
  const [ahead, left] = [(x - ax) * ux + (y - ay) * uy, (y - ay) * ux - (x - ax) * uy];
  const past = Math.max(0, -ahead, ahead - length);
  return { length, ahead, left, past, leftwards: [-uy, ux], squaredGap: past ** 2 + left ** 2 };
}

/**
 * How high a point is over the curve, towards `up`, and the most by which that may be wrong. Nothing is known past the
 * curve's ends. Lengths that differ by `error` are equal.
 */
export function profileHeight(profile: ProfilePoint[], point: ProfilePoint, up: ProfilePoint, error: number) {
  const chords = profile.slice(1).map((end, at) => besideChord(profile[at], end, point));
  const turns = profile.slice(2).map((end, at) => turnAt(profile[at], profile[at + 1], end));
  const nearest = chords.reduce((best, { squaredGap }, at) => (squaredGap < chords[best].squaredGap ? at : best), 0);
  const { length, ahead, left, past, leftwards } = chords[nearest];
  if (past > error && (ahead < 0 ? nearest === 0 : nearest === chords.length - 1)) return undefined;
  const sign = Math.sign(leftwards[0] * up[0] + leftwards[1] * up[1]);

  // Three equal chords with equal turns between them are an arc.
  const arc = chords.findIndex(
    (_, first) =>
      first <= nearest &&
      nearest <= first + 2 &&
      Math.abs(turns[first] - turns[first + 1]) * length <= 2 * error &&
      chords.slice(first, first + 3).every((chord) => Math.abs(chord.length - length) <= error),
  );
  if (arc < 0) {
    // Any other curve leaves its chord at no more than the angle of the next one, which the first and last lack.
    if (nearest === 0 || nearest === chords.length - 1) return undefined;
    const steepest = Math.max(Math.abs(turns[nearest - 1]), Math.abs(turns[nearest]));
    return { height: sign * left, doubt: (Math.tan(steepest) * Math.abs(ahead * (length - ahead))) / length };
  }
  // The power of the point with respect to the circle, in a form that holds for a straight line too.
  const half = (turns[arc] + turns[arc + 1]) / 4;
  const curvature = (2 * Math.sin(half)) / length;
  const power = 2 * left * Math.cos(half) + curvature * (ahead * (length - ahead) - left ** 2);
  return { height: (sign * power) / (1 + Math.sqrt(Math.max(0, 1 - curvature * power))), doubt: 0 };
}
