// A mesh is a candidate for a dozen others, and making its search codes costs more than comparing them.
import { readValues, type StoredDescription } from '../descriptors/descriptors.js';
import { type Codes, stackCodes } from '../learn/codes.js';
import { SEARCH_BLOCKS, searchCodes } from '../search/similarity.js';

/** About 50 MB. */
const KEPT_MESHES = 8192;

export class RecentCodes {
  private readonly byMesh = new Map<number, Int8Array>();

  constructor(private readonly meshes: StoredDescription[]) {}

  of(rows: number[]): Codes {
    if (this.byMesh.size > KEPT_MESHES) this.byMesh.clear();
    const codesAt = (row: number) => {
      const codes = this.byMesh.get(row) ?? searchCodes([readValues(this.meshes[row]) as Int8Array]).data;
      this.byMesh.set(row, codes);
      return codes;
    };
    return stackCodes(rows.map(codesAt), SEARCH_BLOCKS);
  }
}
