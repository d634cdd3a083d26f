// The meshes that have come and gone, and which of them are known to be one.
import type { LabelOrigin } from '../entry.js';

/** A mesh as a library has it. */
export interface Sighting {
  path: string;
  file: string;
  given: string;
  hash: string;
  stamp: string;
  identity: string | null;
  record: number | null;
  label: string | null;
  origin: LabelOrigin | null;
}

export interface Earlier extends Sighting {
  /** Its row in `absent`. Null while it is still in `meshes`. */
  id: number | null;
  /**
   * - `present`: it is where it was.
   * - `pending`: it has just been found to be gone.
   * - `missing`: it went earlier, or from a folder that is not being read.
   * - `unlisted`: it is missing, but an identical mesh has its label, or the user has seen that it is gone.
   * - `succeeded`: another mesh was taken for it. If that was wrong and it comes back, it still has its own label.
   */
  state: 'present' | 'pending' | 'missing' | 'unlisted' | 'succeeded';
}

/** What is known so far of the arrivals. */
export class Pairing {
  /** The earlier mesh that each arrival is. */
  readonly same = new Map<Sighting, Earlier>();
  /** The label with which each new copy starts. */
  readonly copies = new Map<Sighting, string | null>();
  private readonly taken = new Set<Earlier>();

  pair(arrival: Sighting, earlier: Earlier): void {
    this.same.set(arrival, earlier);
    this.copies.delete(arrival);
    this.taken.add(earlier);
  }

  isOpen(arrival: Sighting): boolean {
    return !this.same.has(arrival) && !this.copies.has(arrival);
  }

  /** Whether it is gone, and has not been found again. */
  isFree(earlier: Earlier): boolean {
    return earlier.state !== 'present' && !this.taken.has(earlier);
  }
}

export function haveOneLabel(meshes: { label: string | null }[]): boolean {
  return meshes.every(({ label }) => label === meshes[0].label);
}
