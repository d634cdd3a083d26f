import assert from 'node:assert/strict';
import { readFileSync } from 'node:fs';

/** Numbers, or arrays of them at any depth, each within `tolerance`. */
export function near(actual, expected, tolerance = 1e-6) {
  if (typeof expected === 'number') {
    assert.ok(Math.abs(actual - expected) <= tolerance, `${actual} is not within ${tolerance} of ${expected}`);
    return;
  }
  assert.equal(actual.length, expected.length);
  for (const [index, value] of expected.entries()) near(actual[index], value, tolerance);
}

export function distance(a, b) {
  return Math.sqrt(a.reduce((total, value, index) => total + (value - b[index]) ** 2, 0));
}

export function fixture(name) {
  return readFileSync(new URL(`../fixtures/${name}`, import.meta.url));
}
