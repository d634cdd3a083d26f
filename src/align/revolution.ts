// Most faces that curve both ways are turned about an axis: fillets, grooves, domes. Their chords sag in two directions
// at once, which leaves the chord table unsure by a tenth of the sag. Seen along the rings, only the profile is left.
import { range } from '../base/arrays.js';
import type { Mesh, Vector } from '../mesh/mesh.js';
import { along, cross, dot, unit } from '../mesh/vector.js';
import { type ProfilePoint, profileHeight, SMOOTH_BEND, turnAt } from './profile.js';

interface Revolution {
  axis: Axis;
  profile: ProfilePoint[];
  /** A vertex on each of the two rings that it was found between. */
  band: number[];
}

/** What is needed of a `Surface`. */
interface Tessellation {
  mesh: Pick<Mesh, 'indices'>;
  vertices: Float32Array;
  rounding: number;
  vertex(index: number): Vector;
}

interface Axis {
  centre: Vector;
  direction: Vector;
}

/** In radii, beside the file's rounding. */
const ARITHMETIC = 1e-5;
/** A profile is followed for this many rings each way, which is enough to tell an arc. */
const RINGS = 3;
/** A triangle is first tried against this many bands, which costs less than finding its own. */
const RECALLED = 32;
/** In radii: a step along a normal, which shows its direction in the half-plane. */
const STEP = 1e-4;

const lengthOf = (vector: Vector) => Math.sqrt(dot(vector, vector));

function axisThrough(a: Vector, b: Vector, c: Vector): Axis {
  const [u, v] = [along(a, b, -1), along(c, b, -1)];
  const normal = cross(u, v);
  const toCentre = cross(along(along([0, 0, 0], v, dot(u, u)), u, -dot(v, v)), normal);
  return { centre: along(b, toCentre, 0.5 / dot(normal, normal)), direction: unit(normal) };
}

function inHalfPlane({ centre, direction }: Axis, point: Vector): ProfilePoint {
  const offset: Vector = [point[0] - centre[0], point[1] - centre[1], point[2] - centre[2]];
  const height = dot(offset, direction);
  return [Math.sqrt(Math.max(0, dot(offset, offset) - height ** 2)), height];
}

/** Finds, on first use, the surface of revolution that a triangle was cut from. */
export class Revolutions {
  private readonly known = new Map<number, Revolution | undefined>();
  private readonly found: Revolution[] = [];
  private readonly error: number;
  /** The corners at each vertex, as linked lists that end in −1. */
  private readonly firstCorner: Int32Array;
  private readonly nextCorner: Int32Array;

  constructor(private readonly surface: Tessellation) {
    const { indices } = surface.mesh;
    this.error = ARITHMETIC + 2 * surface.rounding;
    this.firstCorner = new Int32Array(surface.vertices.length / 3).fill(-1);
    this.nextCorner = new Int32Array(indices.length);
    for (let corner = 0; corner < indices.length; corner++) {
      this.nextCorner[corner] = this.firstCorner[indices[corner]];
      this.firstCorner[indices[corner]] = corner;
    }
  }

  at(face: number): Revolution | undefined {
    if (!this.known.has(face)) this.known.set(face, this.latelyFound(face) ?? this.search(face));
    return this.known.get(face);
  }

  /** How high a point near `face` is over the true surface, towards `normal`, and the most by which that may be wrong. */
  heightOver(face: number, point: Vector, normal: Vector): { height: number; doubt: number } | undefined {
    const revolution = this.at(face);
    if (!revolution) return undefined;
    const [at, above] = [point, along(point, normal, STEP)].map((each) => inHalfPlane(revolution.axis, each));
    return profileHeight(revolution.profile, at, [above[0] - at[0], above[1] - at[1]], this.error);
  }

  private neighbours(vertex: number): number[] {
    const { indices } = this.surface.mesh;
    const found = new Set<number>();
    for (let corner = this.firstCorner[vertex]; corner >= 0; corner = this.nextCorner[corner])
      for (const step of [1, 2]) found.add(indices[corner - (corner % 3) + ((corner + step) % 3)]);
    return [...found];
  }

  private place(axis: Axis, vertex: number): ProfilePoint {
    return inHalfPlane(axis, this.surface.vertex(vertex));
  }

  private areOnOneRing(axis: Axis, a: number, b: number): boolean {
    const [[r, z], [otherR, otherZ]] = [this.place(axis, a), this.place(axis, b)];
    return (r - otherR) ** 2 + (z - otherZ) ** 2 <= this.error ** 2;
  }

  /** Whether a path of `count` vertices runs through it round the axis. Two may be a mirror's doing, and any three fit some axis. */
  private isOnRing(axis: Axis, vertex: number, count: number): boolean {
    const ring = new Set([vertex]);
    for (const member of ring) {
      for (const other of this.neighbours(member)) if (this.areOnOneRing(axis, vertex, other)) ring.add(other);
      if (ring.size >= count) return true;
    }
    return this.place(axis, vertex)[0] <= this.error;
  }

  /** The axes of the circles along which an edge goes on in a step of its own length. */
  private axesAlong(start: number, end: number): Axis[] {
    const [a, b] = [start, end].map((vertex) => this.surface.vertex(vertex));
    const edge = along(b, a, -1);
    return this.neighbours(end).flatMap((vertex) => {
      const c = this.surface.vertex(vertex);
      const next = along(c, b, -1);
      const goesOn =
        Math.abs(lengthOf(next) - lengthOf(edge)) <= this.error &&
        dot(edge, next) > Math.cos(SMOOTH_BEND) * dot(edge, edge) &&
        lengthOf(along(next, edge, -1)) > this.error;
      return goesOn ? [axisThrough(a, b, c)] : [];
    });
  }

  /** A vertex on each of the rings that smoothly follow those of `before` and `last`. */
  private ringsAfter(axis: Axis, before: number, last: number, count: number): number[] {
    if (count === 0) return [];
    const [a, b] = [this.place(axis, before), this.place(axis, last)];
    const next = this.neighbours(last).find(
      (vertex) =>
        !this.areOnOneRing(axis, last, vertex) &&
        Math.abs(turnAt(a, b, this.place(axis, vertex))) < SMOOTH_BEND &&
        this.isOnRing(axis, vertex, 3),
    );
    return next === undefined ? [] : [next, ...this.ringsAfter(axis, last, next, count - 1)];
  }

  /** All the triangles between two rings have one. */
  private latelyFound(face: number): Revolution | undefined {
    const corners = [...this.surface.mesh.indices.subarray(3 * face, 3 * face + 3)];
    return this.found.slice(-RECALLED).findLast(({ axis, band }) => {
      const ringOf = (corner: number) => band.findIndex((vertex) => this.areOnOneRing(axis, vertex, corner));
      return corners.every((corner) => ringOf(corner) >= 0) && new Set(corners.map(ringOf)).size > 1;
    });
  }

  private search(face: number): Revolution | undefined {
    for (const side of range(3)) {
      const [a, b, apex] = range(3).map((step) => this.surface.mesh.indices[3 * face + ((side + step) % 3)]);
      const axis = [...this.axesAlong(a, b), ...this.axesAlong(b, a)].find(
        (each) => !this.areOnOneRing(each, a, apex) && this.isOnRing(each, a, 4) && this.isOnRing(each, apex, 3),
      );
      if (!axis) continue;
      const rings = [
        ...this.ringsAfter(axis, apex, a, RINGS).reverse(),
        a,
        apex,
        ...this.ringsAfter(axis, a, apex, RINGS),
      ];
      this.found.push({ axis, profile: rings.map((vertex) => this.place(axis, vertex)), band: [a, apex] });
      return this.found.at(-1);
    }
    return undefined;
  }
}
