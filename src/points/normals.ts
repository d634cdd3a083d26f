// A cloud's normals: fitted, or the file's own where they are sound.
import { quantile } from '../base/quantile.js';
import type { Kernels } from '../kernels/kernels.js';
import { cosineOf, type LocalPlanes } from './planes.js';
import { NEIGHBOURS } from './weights.js';

/** A file's normals are sound if, where a plane fits well, this share of them lie within this cosine of its normal. */
const SOUND = { share: 0.7, cosine: 0.85, agreeing: 0.9 };

/** How many neighbours a plane must hold, in an exact cloud and in a rough one. Three points lie on any plane. */
const SUPPORT = { exact: 4, rough: 5 };
/** A rough cloud's tolerance is a multiple of how far the flattest neighbours stray, and at least this. */
const ROUGH = { least: 0.03, strays: 1.5, flattest: 0.15 };
/** A neighbour's plane is known less well, so a point may lie this many tolerances off it; past `wall`, on another. */
const OFF_PLANE = { spread: 2, wall: 10 };
const SPREADING_PASSES = 2;

/** How far noise may put a point of a rough cloud off its plane. */
export function roughTolerance({ strays }: LocalPlanes): number {
  return Math.max(ROUGH.least, ROUGH.strays * quantile(strays, ROUGH.flattest));
}

/** Refits the normals beside edges and on thin walls. Gives how far noise may put a point off its plane. */
export function sharpen(kernels: Kernels, planes: LocalPlanes): number {
  const { count, exact, addresses: at } = planes;
  const supports = kernels.put(new Float32Array(count));
  const fit = (tolerance: number, leastSupport: number) =>
    kernels.sharpenNormals(at.offsets, count, 1, at.strays, tolerance, leastSupport, at.normals, supports);
  if (exact) {
    fit(exact, SUPPORT.exact);
    for (let pass = 0; pass < SPREADING_PASSES; pass++)
      kernels.spreadPlanes(at.offsets, count, at.neighbours, OFF_PLANE.spread * exact, at.normals, supports);
  }
  const rough = roughTolerance(planes);
  fit(exact ? ROUGH.least : rough, SUPPORT.rough);
  return exact ? OFF_PLANE.wall * exact : rough;
}

/** Puts the file's normals in place of the fitted ones, if they are sound. Says whether their signs are too. */
export function adoptNormals(
  { normals, strays, count }: LocalPlanes,
  fitted: Float32Array,
  neighbours: Int32Array,
): boolean {
  if (!normals) return false;
  const flat = quantile(strays, 0.5);
  const own = fitted.slice();
  let [tested, sound, agreeing] = [0, 0, 0];
  const isGiven = (point: number) => cosineOf(normals, point, normals, point) > 0;
  for (let point = 0; point < count; point++) {
    const length = Math.sqrt(cosineOf(normals, point, normals, point));
    for (let at = 3 * point; at < 3 * point + 3 && length > 0 && length < Infinity; at++)
      own[at] = normals[at] / length;
  }
  for (let point = 0; point < count; point++) {
    if (strays[point] > flat) continue;
    tested++;
    if (isGiven(point) && Math.abs(cosineOf(own, point, fitted, point)) > SOUND.cosine) sound++;
    if (isGiven(point) && cosineOf(own, point, own, neighbours[NEIGHBOURS * point + 1]) > 0) agreeing++;
  }
  if (sound < SOUND.share * tested) return false;
  fitted.set(own);
  return agreeing >= SOUND.agreeing * tested;
}

/** By what is in view, and where that is even, by the centroid. */
export function facesInwards(votes: Float32Array, normals: Float32Array, positions: Float32Array): boolean {
  let outwards = 0;
  for (let at = 0; at < normals.length; at++) outwards += votes[Math.floor(at / 3)] / 3 + normals[at] * positions[at];
  return outwards < 0;
}
