import * as three from 'three';
import type { ShownMesh } from '../../server/wire.js';
import { colourAt, type Ramp } from '../colours.js';

export interface Layer {
  shape: ShownMesh;
  /** A value for each vertex, coloured from 0 to `most`, with a line at each of `contours` equal steps. */
  paint?: { values: ArrayLike<number>; most: number; ramp: Ramp; contours?: number };
}

const PLAIN = 0xa9c0e6;
const RAMP_PIXELS = 512;
const CONTOUR = { pixels: 3, shade: 0.62 };
const MARKER = { radius: 0.014, colour: 0xffffff };
const CHOSEN_MARKER = { radius: 0.024, colour: 0xff3b5c };

/** A texture, since colours at the vertices would blur the contours. */
function rampTexture(ramp: Ramp, contours = 0): three.DataTexture {
  const pixels = new Uint8Array(4 * RAMP_PIXELS);
  for (let at = 0; at < RAMP_PIXELS; at++) {
    const isLine = contours > 0 && (at + CONTOUR.pixels) % (RAMP_PIXELS / contours) < CONTOUR.pixels;
    const colour = colourAt(ramp, at / (RAMP_PIXELS - 1)).map((value) => (isLine ? CONTOUR.shade * value : value));
    pixels.set([...colour, 255], 4 * at);
  }
  const texture = new three.DataTexture(pixels, RAMP_PIXELS, 1);
  const filter = three.LinearFilter;
  return Object.assign(texture, {
    colorSpace: three.SRGBColorSpace,
    magFilter: filter,
    minFilter: filter,
    needsUpdate: true,
  });
}

export function meshOf({ shape: { positions, indices }, paint }: Layer): three.Mesh {
  const geometry = new three.BufferGeometry()
    .setAttribute('position', new three.BufferAttribute(positions, 3))
    .setIndex(new three.BufferAttribute(indices, 1));
  if (paint) {
    const places = new Float32Array(2 * paint.values.length).map((_, at) => paint.values[at >> 1] / paint.most);
    geometry.setAttribute('uv', new three.BufferAttribute(places, 2));
  }
  const look = paint ? { map: rampTexture(paint.ramp, paint.contours) } : { color: PLAIN };
  // Flat and on both sides, so that no winding is wrong.
  return new three.Mesh(
    geometry,
    new three.MeshLambertMaterial({ ...look, flatShading: true, side: three.DoubleSide }),
  );
}

export function markersOf({ positions }: ShownMesh, vertices: number[], chosen: number): three.Mesh[] {
  return vertices.map((vertex, place) => {
    const { radius, colour } = place === chosen ? CHOSEN_MARKER : MARKER;
    const marker = new three.Mesh(new three.SphereGeometry(radius), new three.MeshLambertMaterial({ color: colour }));
    marker.position.fromArray(positions, 3 * vertex);
    return marker;
  });
}
