// The words for a comparison, which the terminal and the page share.
import type { NamedComparison } from '../align/comparison.js';
import type { ChangedRegion } from '../align/regions.js';
import type { Match } from '../align/relation.js';
import { counted, percent } from '../base/text.js';
import { meshTitle } from '../mesh/names.js';

/** To three digits, and with no exponent for the sizes that parts have. */
function figure(value: number, digits = 3): string {
  return `${Number(value.toPrecision(digits))}`;
}

export const millimetres = (length: number) => `${figure(length, length < 0.1 ? 2 : 3)} mm`;

/** Rounded to a ten-thousandth of `scale`, so that noise about zero is not shown. */
function rounded(value: number, scale: number): number {
  return Number(value.toFixed(Math.max(0, Math.min(20, 4 - Math.floor(Math.log10(scale))))));
}

function signed(value: number): string {
  return value > 0 ? `+${value}` : `${value}`;
}

export function titlesOf({ a, b, aName, bName }: NamedComparison): string[] {
  return [meshTitle({ path: a, name: aName }), meshTitle({ path: b, name: bName })];
}

function poseTraits({ scale = 1, mirrored }: Partial<Pick<Match, 'scale' | 'mirrored'>>): string[] {
  const size = `size ${figure(scale, Math.abs(scale - 1) < 0.01 ? 5 : 3)}×`;
  return [...(scale === 1 ? [] : [size]), ...(mirrored ? ['mirrored'] : [])];
}

/** How the second of two aligned meshes stands to the first. */
export function traitsOf(
  match: Pick<Match, 'relation' | 'scale' | 'mirrored' | 'distance'> & { remeshed?: boolean },
): string {
  const distance = millimetres(match.distance);
  const fit =
    match.relation === 'near'
      ? [`up to ${distance} apart`]
      : [match.remeshed ? 'remeshed' : 'same triangles', `within ${distance}`];
  return [...poseTraits(match), ...fit].join(', ');
}

export function verdictOf(comparison: NamedComparison): string {
  const [a, b] = titlesOf(comparison);
  const { relation, identical } = comparison;
  if (relation === 'different') return `${a} and ${b} are different shapes: they do not align in any pose.`;
  if (relation === 'contains' || relation === 'within') {
    const { occurrences = 1, share = 1 } = comparison;
    const [outer, inner] = relation === 'contains' ? [a, b] : [b, a];
    const traits = [counted(occurrences, 'time'), `${percent(share, 0)} of its surface`, ...poseTraits(comparison)];
    return `${outer} contains ${inner}: ${traits.join(', ')}`;
  }
  const traits = identical ? 'identical file' : traitsOf(comparison as Match);
  return relation === 'near' ? `${b} is near ${a}, but differs: ${traits}` : `${b} is a ${relation} of ${a}: ${traits}`;
}

/** A header, and a row for each measure of the two meshes. */
export function measureRows({ dimensions: [a, b], volumes: [before, after], triangles }: NamedComparison): string[][] {
  const scale = Math.max(a[0], b[0]);
  const volumeOf = (volume: number | null) => (volume === null ? 'not watertight' : figure(volume, 6));
  const change =
    before && after
      ? `${signed(rounded(after - before, Math.max(before, after) / 10))} (${signed(Number((100 * (after / before - 1)).toFixed(2)))}%)`
      : '';
  return [
    ['', 'first', 'second', 'change'],
    [
      'dimensions, mm',
      ...[a, b].map((sides) => sides.map((side) => rounded(side, sides[0])).join(' × ')),
      b.map((side, axis) => signed(rounded(side - a[axis], scale))).join(', '),
    ],
    ['volume, mm³', volumeOf(before), volumeOf(after), change],
    ['triangles', ...triangles.map(String), signed(triangles[1] - triangles[0])],
  ];
}

export function differenceRows({ distance, meanDistance, changedArea, regions }: NamedComparison): string[][] {
  if (distance === undefined || meanDistance === undefined) return [];
  return [
    ['greatest distance', millimetres(distance)],
    ['mean distance', millimetres(meanDistance)],
    ['changed area', `${figure(changedArea ?? 0)} mm²`],
    ['changed regions', `${regions?.length ?? 0}`],
  ];
}

/** A header, and a row for each region. `scale` is the length of the mesh. */
export function regionRows(regions: ChangedRegion[], scale: number): string[][] {
  const coordinates = (values: number[]) => values.map((value) => rounded(value, 10 * scale));
  return [
    ['region', 'centre, mm', 'size, mm', 'area, mm²', 'distance, mm'],
    ...regions.map(({ centre, size, area, distance }, index) => [
      `${index + 1}`,
      coordinates(centre).join(', '),
      coordinates(size).join(' × '),
      figure(area),
      figure(distance),
    ]),
  ];
}
