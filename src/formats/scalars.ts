// The types of the numbers in binary tables.

export interface Scalar {
  bytes: number;
  read(view: DataView, at: number, littleEndian: boolean): number;
}

export const FLOAT: Scalar = { bytes: 4, read: (view, at, little) => view.getFloat32(at, little) };

const SCALARS: [names: string[], Scalar][] = [
  [['char', 'int8'], { bytes: 1, read: (view, at) => view.getInt8(at) }],
  [['uchar', 'uint8'], { bytes: 1, read: (view, at) => view.getUint8(at) }],
  [['short', 'int16'], { bytes: 2, read: (view, at, little) => view.getInt16(at, little) }],
  [['ushort', 'uint16'], { bytes: 2, read: (view, at, little) => view.getUint16(at, little) }],
  [['int', 'int32'], { bytes: 4, read: (view, at, little) => view.getInt32(at, little) }],
  [['uint', 'uint32'], { bytes: 4, read: (view, at, little) => view.getUint32(at, little) }],
  [['int64'], { bytes: 8, read: (view, at, little) => Number(view.getBigInt64(at, little)) }],
  [['uint64'], { bytes: 8, read: (view, at, little) => Number(view.getBigUint64(at, little)) }],
  [['float', 'float32'], FLOAT],
  [['double', 'float64'], { bytes: 8, read: (view, at, little) => view.getFloat64(at, little) }],
];
const KINDS: Record<string, string> = { f: 'float', i: 'int', u: 'uint' };

/** By PLY's names. */
export function scalarNamed(name: string): Scalar | undefined {
  return SCALARS.find(([names]) => names.includes(name))?.[1];
}

/** By a letter and a size, as NumPy and PCD give them. */
export function scalarOfKind(letter: string, bytes: number): Scalar | undefined {
  return scalarNamed(`${KINDS[letter]}${8 * bytes}`);
}
