// A node's transform, from its elements in order (COLLADA 1.4.1, chapter 5).
import type { Vector } from '../../mesh/mesh.js';
import { composeAll, rotation, scaling, translation, transpose } from '../../mesh/placements.js';
import { IDENTITY, type Placement } from '../../mesh/scene.js';
import { along, cross, dot, unit } from '../../mesh/vector.js';
import { numbersInside, type XmlElement } from './document.js';

const vectorAt = (numbers: number[], start: number) => numbers.slice(start, start + 3) as Vector;

/** From an eye, a point to look at and the way up. The node looks along −z. */
function lookAt(numbers: number[]): Placement {
  const eye = vectorAt(numbers, 0);
  const back = unit(along(eye, vectorAt(numbers, 3), -1));
  const right = unit(cross(vectorAt(numbers, 6), back));
  return [...right, 0, ...cross(back, right), 0, ...back, 0, ...eye, 1];
}

/** RenderMan's skew: points slide along the second axis, so far that the first turns by the angle. */
function skew([degrees, ...axes]: number[]): Placement {
  const [turned, slide] = [unit(vectorAt(axes, 0)), unit(vectorAt(axes, 3))];
  const across = unit(cross(cross(slide, turned), slide));
  const before = Math.atan2(dot(turned, slide), dot(turned, across));
  const slope = Math.tan(before + (degrees * Math.PI) / 180) - Math.tan(before);
  return IDENTITY.map((usual, at) => usual + slope * (slide[at % 4] ?? 0) * (across[at >> 2] ?? 0));
}

const TRANSFORMS = new Map<string, { count: number; of(numbers: number[]): Placement }>([
  ['matrix', { count: 16, of: transpose }],
  ['translate', { count: 3, of: translation }],
  ['scale', { count: 3, of: scaling }],
  ['rotate', { count: 4, of: (numbers) => rotation(numbers, numbers[3]) }],
  ['lookat', { count: 9, of: lookAt }],
  ['skew', { count: 7, of: skew }],
]);

export function transformOf(node: XmlElement): Placement {
  return node.children.reduce((outer, child) => {
    const transform = TRANSFORMS.get(child.tag);
    if (!transform) return outer;
    const numbers = [...numbersInside(child)];
    if (numbers.length < transform.count) throw new Error(`a ${child.tag} lacks some of its numbers`);
    return composeAll(outer, transform.of(numbers));
  }, IDENTITY);
}
