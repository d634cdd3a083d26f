// A few exact integrals over a surface, which no pose, scale or hand changes. A fingerprint's sampling noise hides the
// differences among look-alikes; these show most of them, for far less than a search through the poses.
import { withKernels } from '../kernels/kernels.js';
import type { Coarseness } from './coarseness.js';
import { slackOf } from './slack.js';
import type { Surface } from './surface.js';

export interface SurfaceIntegrals {
  measures: number[];
  /** The farthest distance from the centroid, in radii. */
  reach: number;
  coarseness: Coarseness;
  faces: number;
  /** How far rounding and exporting may have moved a measure. */
  slack: number;
}

/** Moving vertices to and fro moves no measure by more than this many times their distance in radii. */
const SLACK_A_DISTANCE = 2;
/** Simplifying a mesh to half moves none this far, but for a few in a hundred. */
const SIMPLIFYING = 0.003;
/** Another tessellation moves none by more than this many times the change in the loss to chords. */
const SLACK_A_LOSS = 3;
/** And by this share of the lesser loss, if it has as many faces, so that only the facets' phase can have changed. */
const PHASE_SLACK = 0.1;
/** With other faces it may lose as much, but in other places. */
const PLACE_SLACK = 1;

export function integrateSurface(surface: Surface): SurfaceIntegrals {
  const { mesh, vertices, diagonal, coarseness } = surface;
  const slack = SLACK_A_DISTANCE * slackOf(surface, surface).usual;
  const [xx, yy, zz, xy, yz, zx] = mesh.moments.covariance.map((value) => value / mesh.moments.radius ** 2);
  return withKernels((kernels) => {
    const [positions, indices, faces] = [kernels.put(vertices), kernels.put(mesh.indices), mesh.indices.length / 3];
    const covariance = kernels.put(Float32Array.of(xx, yy, zz, 0, xy, yz, zx, 0));
    const [area, ...sums] = kernels.view(
      Float64Array,
      kernels.surfaceIntegrals(positions, indices, faces, covariance),
      8,
    );
    const [fourth, stretched, offset, facing, ...skew] = sums.map((value) => value / area);
    const measures = [
      Math.log(area) / 2,
      Math.log(fourth),
      Math.log(stretched) / 2,
      Math.hypot(...skew) / 2,
      offset,
      2 * facing,
    ];
    return { measures, reach: diagonal / 2, coarseness, faces, slack };
  });
}

function agree(a: SurfaceIntegrals, b: SurfaceIntegrals, leastSlack: number): boolean {
  const [first, second] = [a.coarseness, b.coarseness];
  const allowed =
    Math.max(leastSlack, a.slack, b.slack) +
    SLACK_A_LOSS * Math.abs(first.loss - second.loss) +
    (a.faces === b.faces ? PHASE_SLACK : PLACE_SLACK) * Math.min(first.loss, second.loss);
  // The farthest point may be a vertex of one mesh, and lie over the middle of a chord of the other.
  const sag = Math.max(first.greatestSag, second.greatestSag);
  return (
    Math.abs(a.reach - b.reach) <= allowed * a.reach + sag &&
    a.measures.every((value, index) => Math.abs(value - b.measures[index]) <= allowed)
  );
}

/** Whether they are as alike as a mesh and its simplified copy. */
export function mayBeClose(a: SurfaceIntegrals, b: SurfaceIntegrals): boolean {
  return agree(a, b, SIMPLIFYING);
}

export function mayBeCopies(a: SurfaceIntegrals, b: SurfaceIntegrals): boolean {
  return agree(a, b, a.faces === b.faces ? 0 : SIMPLIFYING);
}
