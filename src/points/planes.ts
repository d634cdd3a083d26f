// Each point's neighbours, and the plane that fits them.
import { quantile } from '../base/quantile.js';
import type { Address, Kernels } from '../kernels/kernels.js';
import { type Cloud, MIN_POINTS, tooFewPoints } from '../mesh/cloud.js';
import { smoothed, smoothingPasses } from './smooth.js';
import { drawPoints, type MergedPoints, thinPoints, withoutSpecks } from './thin.js';
import { NEIGHBOURS } from './weights.js';

/** So many are drawn for each that is kept. More would average out more noise, and take longer. */
const DRAWN_A_POINT = 24;
/** Neighbours this narrow lie along one sweep of a lidar. */
const SWEEP_BREADTH = 0.03;
/** Thinning against sweeps or noise stops here. */
const LEAST_THINNED = 200;
/** Where even the flattest neighbours stray by this share of their radius, noise hides the surface. */
const NOISY = 0.17;

export interface LocalPlanes extends MergedPoints {
  count: number;
  /** The length that 1 stands for in the kernels' memory. */
  unit: number;
  addresses: Record<'positions' | 'neighbours' | 'offsets' | 'radii' | 'normals' | 'strays', Address>;
  /** The distance to each point's farthest neighbour, in units. */
  radii: Float32Array;
  /** How far its neighbours stray from their plane, as a share of that, and how broadly they lie on it. */
  strays: Float32Array;
  breadths: Float32Array;
  /** Where many points lie exactly on flat faces: within what share of their radius. */
  exact?: number;
}

/** Finds each point's neighbours, and fits a plane to them. There may be 65,536 points. */
export function fitLocalPlanes(kernels: Kernels, points: MergedPoints): LocalPlanes {
  const count = points.masses.length;
  if (count < MIN_POINTS) throw tooFewPoints(count);
  let greatest = 0;
  for (let at = 0; at < 3 * count; at++) greatest = Math.max(greatest, Math.abs(points.positions[at]));
  const unit = 2 ** Math.round(Math.log2(greatest));
  const positions = kernels.put(points.positions);
  kernels.scalePositions(positions, 3 * count, 1 / unit);
  const [radii, normals] = [1, 3].map((length) => kernels.allocate(4 * length * count));
  const neighbours = kernels.pointNeighbours(positions, count);
  const offsets = kernels.neighbourOffsets(positions, count, neighbours, radii);
  const strays = kernels.fitPlanes(offsets, count, normals);
  const fits = kernels.view(Float32Array, strays, 2 * count).slice();
  return {
    ...points,
    count,
    unit,
    addresses: { positions, neighbours, offsets, radii, normals, strays },
    radii: kernels.view(Float32Array, radii, count).slice(),
    strays: fits.subarray(0, count),
    breadths: fits.subarray(count),
  };
}

/** Of one unit vector in each of two lists. */
export function cosineOf(a: Float32Array, i: number, b: Float32Array, j: number): number {
  return a[3 * i] * b[3 * j] + a[3 * i + 1] * b[3 * j + 1] + a[3 * i + 2] * b[3 * j + 2];
}

/** For points as they were computed, and as a text rounds them. */
const EXACT_TOLERANCES = [0.001, 0.005];
/** A cloud is exact if, of so many points, this share have a plane that holds so many neighbours. */
const PROBES = { count: 96, share: 0.2, support: 6 };
/** A scanner's row of rays is an exact plane too, but stands across the surface: past this cosine from the fitted one. */
const ALONG_SURFACE = 0.8;

function exactTolerance(kernels: Kernels, { count, addresses: at }: LocalPlanes): number | undefined {
  const step = Math.ceil(count / PROBES.count);
  const fitted = kernels.view(Float32Array, at.normals, 3 * count).slice();
  return EXACT_TOLERANCES.find((tolerance) => {
    const [normalsAt, supportsAt] = [kernels.put(fitted), kernels.put(new Float32Array(count))];
    kernels.sharpenNormals(at.offsets, count, step, at.strays, tolerance, PROBES.support, normalsAt, supportsAt);
    const normals = kernels.view(Float32Array, normalsAt, 3 * count);
    const supports = kernels.view(Float32Array, supportsAt, count);
    let held = 0;
    for (let point = 0; point < count; point += step)
      if (supports[point] > 0 && Math.abs(cosineOf(normals, point, fitted, point)) > ALONG_SURFACE) held++;
    return held * step > PROBES.share * count;
  });
}

/** Thins further while the neighbours are too close together to show the surface, and smooths what noise is left. */
export function planesOf(
  kernels: Kernels,
  cloud: Pick<Cloud, 'positions' | 'normals'>,
  { limit, isScan }: { limit: number; isScan: boolean },
): LocalPlanes {
  const drawn = withoutSpecks(drawPoints(cloud, DRAWN_A_POINT * limit));
  let planes = fitLocalPlanes(kernels, thinPoints(drawn, limit));
  while (planes.count > 2 * LEAST_THINNED && quantile(planes.breadths, 0.4) < SWEEP_BREADTH)
    planes = fitLocalPlanes(kernels, thinPoints(drawn, planes.count >> 1));
  // The two sides of a thin wall look like noise, but each lies exactly on a plane.
  const exact = !isScan && exactTolerance(kernels, planes);
  if (exact) return { ...planes, exact };
  while (planes.count > 2 * LEAST_THINNED && quantile(planes.strays, 0.1) > NOISY)
    planes = fitLocalPlanes(kernels, thinPoints(drawn, planes.count >> 1));
  const neighbourhoods = (own: LocalPlanes) => ({
    ...own,
    neighbours: kernels.view(Int32Array, own.addresses.neighbours, NEIGHBOURS * own.count),
    normals: kernels.view(Float32Array, own.addresses.normals, 3 * own.count),
  });
  for (let pass = smoothingPasses(neighbourhoods(planes)); pass > 0; pass--)
    planes = fitLocalPlanes(kernels, { ...planes, positions: smoothed(neighbourhoods(planes)) });
  return planes;
}
