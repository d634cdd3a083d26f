import type { SurfaceIntegrals } from '../align/integrals.js';
import type { PairResult } from '../align/relation.js';
import type { Skipped } from '../base/errors.js';
import type { StoredDescription } from '../descriptors/descriptors.js';
import type { MeshName } from '../mesh/names.js';

/** A fingerprint, and a hash that two meshes share only if their files have the same bytes. */
export interface Fingerprinted extends StoredDescription, MeshName {
  hash: string;
}

/** An approximate index of the meshes that were added to it. */
export interface LookAlikeIndex {
  /** Adds meshes by number, and gives a way to find those nearest to each of them. */
  add(meshes: number[]): Promise<(mesh: number, count: number) => number[]>;
}

/** What finding copies needs of the platform: everything that reads a mesh again, or takes native code. */
export interface Prover<Mesh extends Fingerprinted> {
  /** How the second of each pair stands to the first. `measuredUpTo` is as in `PairOptions`. */
  align(pairs: [Mesh, Mesh][], measuredUpTo: number): Promise<(PairResult | Skipped)[]>;
  integrate(meshes: Mesh[]): Promise<(SurfaceIntegrals | Skipped)[]>;
  /** None for a set that is small enough to do without. */
  lookAlikeIndex(meshes: Mesh[]): Promise<LookAlikeIndex | undefined>;
}
