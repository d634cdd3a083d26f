export interface FingerprintOptions {
  /** Keep at most this many training meshes in the model. Default: all up to 7,000 meshes, and then 3,500. */
  rank?: number;
}

/** The list of the meshes then takes half of the 4 GB that Node allows itself. */
export const TRAINING_LIMIT = 1_500_000;
/** Time grows with the square of the rank. Up to twice as many meshes, the exact solve is no dearer. */
export const USUAL_RANK = 3500;
/** Its two matrices then take 3.2 GB. */
export const MOST_RANK = 20_000;
