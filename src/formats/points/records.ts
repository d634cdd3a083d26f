// Points from rows of numbers, in binary or in text.
import { type Cloud, CloudBuilder, checkPointCount } from '../../mesh/cloud.js';
import type { LineReader } from '../lines.js';
import type { Scalar } from '../scalars.js';
import { type ByteReader, truncated } from '../source.js';

/** Where a number lies in a row of bytes. */
export interface Field {
  offset: number;
  type: Scalar;
}

export interface RecordLayout {
  /** The bytes from one row to the next. */
  stride: number;
  isLittleEndian: boolean;
  /** x, y and z, and then the normal's, if there is one. */
  fields: Field[];
  /** Rows where this field is below `least` are left out. */
  filter?: Field & { least: number };
}

/** Of the names that a file gives its columns, the places of x, y and z, and of the normal's if all are there. */
export function placesOf(names: string[]): number[] | undefined {
  const find = (pattern: (axis: string) => string[]) =>
    ['x', 'y', 'z'].map((axis) => names.findIndex((name) => pattern(axis).includes(name)));
  const position = find((axis) => [axis]);
  const normal = find((axis) => [`n${axis}`, `normal_${axis}`, `normal${axis}`]);
  if (position.includes(-1)) return undefined;
  return normal.includes(-1) ? position : [...position, ...normal];
}

export function addRecords(builder: CloudBuilder, view: DataView, count: number, layout: RecordLayout): void {
  const { stride, isLittleEndian: little, fields, filter } = layout;
  const [x, y, z, nx, ny, nz] = fields;
  for (let at = 0, end = count * stride; at < end; at += stride) {
    if (filter && filter.type.read(view, at + filter.offset, little) < filter.least) continue;
    builder.add(
      x.type.read(view, at + x.offset, little),
      y.type.read(view, at + y.offset, little),
      z.type.read(view, at + z.offset, little),
      nx ? nx.type.read(view, at + nx.offset, little) : 0,
      nx ? ny.type.read(view, at + ny.offset, little) : 0,
      nx ? nz.type.read(view, at + nz.offset, little) : 0,
    );
  }
}

export async function readRecords(input: ByteReader, count: number, layout: RecordLayout): Promise<Cloud> {
  const { stride, fields } = layout;
  const endsEarly = (done: number) => truncated(`after ${done} of its ${count} points`);
  if (count * stride > input.remaining) throw endsEarly(Math.floor(input.remaining / stride));
  checkPointCount(count);
  const builder = new CloudBuilder(fields.length > 3);
  for (let done = 0; done < count; ) {
    if (!(await input.fill(stride))) throw endsEarly(done);
    const rows = Math.min(count - done, Math.floor(input.bytes.length / stride));
    addRecords(builder, input.dataView(), rows, layout);
    input.consume(rows * stride);
    done += rows;
  }
  return builder.finish();
}

/** Adds the line being visited. `places` are its columns, as from `placesOf`. A scanner writes "nan" for a hole. */
export function addLine(builder: CloudBuilder, lines: LineReader, places: number[], leastCount: number): void {
  const { values, start } = lines;
  const x = values[start + places[0]];
  const y = values[start + places[1]];
  const z = values[start + places[2]];
  if (lines.count < leastCount || (Number.isNaN(x + y + z) && !/\b(nan|inf)\b/i.test(lines.text())))
    throw lines.unexpected(`a point as ${leastCount} numbers`);
  if (places.length === 3) builder.add(x, y, z);
  else builder.add(x, y, z, values[start + places[3]], values[start + places[4]], values[start + places[5]]);
}
