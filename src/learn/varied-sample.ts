// A random sample of fingerprints in which no shape has many copies, since those would take the others' room.
import { range, spans, sum } from '../base/arrays.js';
import { seededRandom, shuffled } from '../base/random.js';
import { blockDistances, type Codes, TILE_ROWS } from './codes.js';
import { rowOf } from './matrix.js';
import { METRIC_BLOCKS } from './metric.js';
import { CODES_A_UNIT, sharpened } from './sharpen.js';

const PROBED_BLOCKS = METRIC_BLOCKS.slice(0, 3);
/** One code in this many is enough to tell a likely copy. */
const STEP = 17;
const PROBES = Math.floor(sum(PROBED_BLOCKS) / STEP);
/** Two samplings of one shape are nearer than this, as a mean squared distance between unit blocks. */
const COPY_DISTANCE = 0.33;
const RADIUS = (COPY_DISTANCE * PROBED_BLOCKS.length * CODES_A_UNIT ** 2) / STEP;
/** A few copies show the metric what sampling noise looks like. */
const MOST_COPIES = 6;
/** A tight family looks like copies too, so those fill a sample that would have fewer rows than this. */
const LEAST_SAMPLE = 96;

function probesOf(fingerprints: Int8Array[]): Int8Array {
  const [{ data }, width] = [sharpened(fingerprints, PROBED_BLOCKS), sum(PROBED_BLOCKS)];
  const probes = new Int8Array(fingerprints.length * PROBES);
  for (let row = 0; row < fingerprints.length; row++)
    for (let probe = 0; probe < PROBES; probe++) probes[row * PROBES + probe] = data[row * width + probe * STEP];
  return probes;
}

export function variedSample(fingerprints: Int8Array[], size: number): Int8Array[] {
  const order = shuffled(fingerprints, seededRandom(0));
  const sample: Int8Array[] = [];
  const spare: { fingerprint: Int8Array; gap: number }[] = [];
  const probes = new Int8Array((size + TILE_ROWS) * PROBES);
  const probeRows = (from: number, to: number): Codes => ({
    data: probes.subarray(from * PROBES, to * PROBES),
    rows: to - from,
    blocks: [PROBES],
  });
  for (const span of spans(order.length, TILE_ROWS)) {
    // A tile of candidates is put after the sample, and compared with that and with itself.
    const [tile, first] = [order.slice(...span), sample.length];
    probes.set(probesOf(tile), first * PROBES);
    const [squares] = blockDistances(probeRows(first, first + tile.length), probeRows(0, first + tile.length));
    const taken = range(first);
    for (const [place, fingerprint] of tile.entries()) {
      const distances = rowOf(squares, place);
      const copies = taken.filter((row) => distances[row] < RADIUS);
      if (copies.some((row) => distances[row] === 0)) continue;
      if (copies.length >= MOST_COPIES) {
        spare.push({ fingerprint, gap: Math.min(...copies.map((row) => distances[row])) });
        continue;
      }
      probes.copyWithin(sample.length * PROBES, (first + place) * PROBES, (first + place + 1) * PROBES);
      taken.push(first + place);
      if (sample.push(fingerprint) === size) return sample;
    }
  }
  const farthestFirst = spare.sort((a, b) => b.gap - a.gap).map(({ fingerprint }) => fingerprint);
  return [...sample, ...farthestFirst].slice(0, Math.min(size, Math.max(sample.length, LEAST_SAMPLE)));
}
