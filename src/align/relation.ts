// The words for how one mesh stands to another.

/**
 * - `copy`: one shape, size and hand; only tessellation, pose or format differ.
 * - `variant`: one shape, in another size or hand.
 * - `near`: they align, but differ.
 * - `contains`, `within`: one's surface is part of the other's.
 */
export type Relation = 'copy' | 'variant' | 'near' | 'contains' | 'within' | 'different';

/** How a second mesh stands to a first that it aligns with. */
export interface Match {
  relation: 'copy' | 'variant' | 'near';
  /** The second's size over the first's, in millimetres. It is exactly 1 where they fit at one size. */
  scale: number;
  /** Whether it takes a mirror; false whenever a rotation fits too. */
  mirrored: boolean;
  /** Whether their triangles differ. */
  remeshed: boolean;
  /** Takes the first's file coordinates to the second's: a 4 × 4 matrix, column by column. */
  transform: number[];
  /** The greatest distance found between the aligned surfaces, in the second's millimetres. */
  distance: number;
  /** The same distance, as a share of the diagonal. */
  deviation: number;
}

/** What aligning two meshes found. There is no match between different shapes. */
export interface PairResult {
  match?: Match;
  /** Of the first and the second, after cleaning. */
  triangles: [number, number];
  /** Which of two copies follows their curved surface more closely, if one does. Subdividing makes no mesh finer. */
  finer?: 'first' | 'second';
}

export interface MatchOptions {
  /** Surfaces this many millimetres apart still count as one, beside what tessellation and rounding explain. Default: 0. */
  tolerance?: number;
}

export const DEFAULT_TOLERANCE = 0;

export interface PairOptions extends MatchOptions {
  /**
   * A near pair is measured only if it may be within this share of the diagonal. The others take far less work,
   * and get a rough pose and too small a distance. Default: every pair is measured.
   */
  measuredUpTo?: number;
}
