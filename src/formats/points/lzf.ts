// Marc Lehmann's LZF, in which the Point Cloud Library compresses.

/** Three bytes stand for at most 264. */
export const MOST_EXPANSION = 88;
const LITERAL_LIMIT = 32;
const LONG_MATCH = 7;

/** Undefined unless the bytes unpack to exactly `length`. */
export function unpackLzf(packed: Uint8Array, length: number): Uint8Array | undefined {
  const result = new Uint8Array(length);
  let [from, to] = [0, 0];
  while (from < packed.length && to < length) {
    const control = packed[from++];
    if (control < LITERAL_LIMIT) {
      for (const end = to + control + 1; to < end; ) result[to++] = packed[from++];
      continue;
    }
    const end = to + 2 + (control >> 5) + (control >> 5 === LONG_MATCH ? packed[from++] : 0);
    const back = ((control % LITERAL_LIMIT) << 8) + packed[from++] + 1;
    if (!(back <= to)) return undefined;
    // A match may overlap what it writes.
    for (; to < end; to++) result[to] = result[to - back];
  }
  return from === packed.length && to === length ? result : undefined;
}
