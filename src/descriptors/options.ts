import type { Weighting } from '../mesh/remesh.js';

export const PRESETS = ['paper', 'ohbuchi'] as const;

/** Each descriptor takes some of these, and refuses the rest. */
export interface DescriptorOptions {
  /**
   * `paper` starts from the paper's literal settings, instead of those that measure best. `ohbuchi`, for `aad`, is
   * all pairs of 2,000 points in 64 × 8 bins. Other options override a preset.
   */
  preset?: (typeof PRESETS)[number];
  /** `patches`: the paper's R, by default 32. `aad`: for distance and angle, by default [128, 16]. `d2`: 1024. */
  bins?: number | number[];

  /** `patches`: how near two extrema must be to count as one, as a share of the geodesic diameter. Default: 0.1. */
  epsilon?: number;
  /** `patches`: what a histogram counts. Default: `area`. */
  weighting?: Weighting;
  /** `patches`: about how many vertices the surface is remeshed to. Default: 1000. */
  vertices?: number;

  /** `aad` and `d2`: points on the surface. Default: 10,000. */
  points?: number;
  /** `aad` and `d2`: pairs of them. Default: 1,000,000. */
  pairs?: number | 'all';
}
