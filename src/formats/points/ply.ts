// A PLY file without faces: a scan, or the centres of Gaussian splats.
import { sum } from '../../base/arrays.js';
import { type Cloud, CloudBuilder } from '../../mesh/cloud.js';
import type { LineReader } from '../lines.js';
import type { PlyHeader } from '../ply-header.js';
import type { ByteReader } from '../source.js';
import { addLine, placesOf, readRecords } from './records.js';

/** The logit of 3%. A fainter splat is haze that training left in the air. */
const LEAST_OPACITY = -3.5;

/** Undefined, with nothing read, for a file that has faces or whose vertices are no plain table at its start. */
export async function readPlyPoints(
  input: ByteReader,
  lines: LineReader,
  { encoding, elements }: PlyHeader,
): Promise<Cloud | undefined> {
  const [first] = elements;
  const hasFaces = elements.some(({ name, count }) => count > 0 && (name === 'face' || name === 'tristrips'));
  if (hasFaces || first?.name !== 'vertex' || first.properties.some(({ lengthType }) => lengthType)) return undefined;
  const { count, properties } = first;
  const names = properties.map(({ name }) => name);
  const places = placesOf(names);
  if (!places) return undefined;
  const opacity = names.includes('scale_0') ? names.indexOf('opacity') : -1;

  if (encoding === 'ascii') {
    const builder = new CloudBuilder(places.length > 3);
    const leastCount = Math.max(opacity, ...places) + 1;
    await lines.exactly(count, 'points', () => {
      if (opacity < 0 || !(lines.values[lines.start + opacity] < LEAST_OPACITY))
        addLine(builder, lines, places, leastCount);
    });
    return builder.finish();
  }
  const sizes = properties.map(({ type }) => type.bytes);
  const fieldAt = (place: number) => ({ offset: sum(sizes.slice(0, place)), type: properties[place].type });
  return readRecords(input, count, {
    stride: sum(sizes),
    isLittleEndian: encoding === 'binary_little_endian',
    fields: places.map(fieldAt),
    filter: opacity < 0 ? undefined : { ...fieldAt(opacity), least: LEAST_OPACITY },
  });
}
