// How likely it is, from two sketches alone, that one mesh holds the other.
import { areAlike, type Sketch } from '../../descriptors/sketch.js';

/** The share of its keys that a mesh keeps, on the whole, when it is fused, cut or rounded. */
const SURVIVAL = 0.6;
/** The logarithm of the odds against chance that make a mesh worth reading. */
const LEAST_EVIDENCE = 8;
/** Of the inner mesh's largest components, half must be among the outer's. */
const LEADING_COMPONENTS = 6;
/** Like components count as this share of keys in common. */
const COMPONENTS_WORTH = 0.5;

/**
 * The outer sketch has the inner's keys only up to some value, since both keep their least. So this finds the leading
 * run of the inner's keys that tells most against chance, and gives about the share of it that the outer has.
 */
function sharedRun(inner: Sketch, outer: Sketch, chanceOf: (key: number) => number): number {
  let [evidence, best, share, shared, at] = [0, LEAST_EVIDENCE, 0, 0, 0];
  for (const [index, key] of inner.keys.entries()) {
    while (outer.keys[at] < key) at++;
    const isShared = outer.keys[at] === key;
    evidence += Math.log(isShared ? SURVIVAL / Math.min(SURVIVAL, chanceOf(key)) : 1 - SURVIVAL);
    if (isShared) shared++;
    if (evidence > best) [best, share] = [evidence, shared / (index + 2)];
  }
  return share;
}

function holdsComponents(inner: Sketch, outer: Sketch): boolean {
  const leading = inner.components.slice(0, LEADING_COMPONENTS);
  const held = leading.filter((measures) => outer.components.some((other) => areAlike(measures, other)));
  return outer.componentCount > inner.componentCount && 2 * held.length >= leading.length;
}

/** 0 if the pair is not worth reading, and up to 1.5. `chanceOf` gives the share of all meshes that have a key. */
export function likelihoodOf(inner: Sketch, outer: Sketch, chanceOf: (key: number) => number): number {
  const isCopy = inner.faces === outer.faces && inner.componentCount === outer.componentCount;
  return isCopy ? 0 : sharedRun(inner, outer, chanceOf) + (holdsComponents(inner, outer) ? COMPONENTS_WORTH : 0);
}
