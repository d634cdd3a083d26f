// The objects in a scene, without what they stand on.
import { groupBy, range, sum } from '../../base/arrays.js';
import { MeshkindError } from '../../base/errors.js';
import { withKernels } from '../../kernels/kernels.js';
import { loadWelded } from '../../mesh/clean.js';
import { boundsOf, type Cloud, isCloud, MIN_POINTS, pickPoints } from '../../mesh/cloud.js';
import { componentsOf } from '../../mesh/components.js';
import { loadMesh } from '../../mesh/loaded.js';
import { type Mesh, usedBounds, type Vector } from '../../mesh/mesh.js';
import { surfaceMoments } from '../../mesh/moments.js';
import type { ObjectLocation } from '../../mesh/names.js';
import { splitParts } from '../../mesh/parts.js';
import { sampleByArea } from '../../mesh/sample.js';
import { IDENTITY, Scene } from '../../mesh/scene.js';
import { fitLocalPlanes } from '../planes.js';
import { faceAreas, keepFaces } from '../specks.js';
import { cellsOf, drawPoints, subset, thinPoints } from '../thin.js';
import { NEIGHBOURS } from '../weights.js';
import { joinPieces, MAX_PIECES } from './pieces.js';
import { clearanceOf, findSupports, type Support } from './supports.js';

/** Of a larger scene, this many points are drawn to find its supports, and this many of those clear of them are kept. */
const SEARCHED_POINTS = 100_000;
const KEPT_POINTS = 1_000_000;
const LINKED_POINTS = 30_000;
/** Fewer points than this are stray returns, and no piece. */
const LEAST_PIECE = 4;
/** A point within twice the clearance needs a higher one in its cell of a grid, whose side is so many clearances. */
const FOOT_CELL = 6;
const LEAST_OBJECT = 2 * MIN_POINTS;
const LEAST_POINT_SHARE = 0.015;
const MESH_SAMPLES = { scene: 6000, vertices: 1000, piece: 200 };
/** A component with this share of the area that lies on the supports is one of them, or is fused with one. */
const GROUND_SHARE = 0.3;

function nothingLeft(): MeshkindError {
  return new MeshkindError(
    'NO_SURFACE',
    'the scene holds nothing but its floor or table; read it whole, without --scene',
  );
}

/** Points are linked where each is among the other's neighbours, which holds at any density. */
function linkedPieces(positions: Float32Array) {
  return withKernels((kernels) => {
    const planes = fitLocalPlanes(kernels, thinPoints({ positions }, LINKED_POINTS));
    const { count, radii, unit, cells } = planes;
    const neighbours = kernels.view(Int32Array, planes.addresses.neighbours, NEIGHBOURS * count);
    const links: number[] = [];
    for (let point = 0; point < count; point++)
      for (const other of neighbours.subarray(NEIGHBOURS * point, NEIGHBOURS * (point + 1)))
        if (other > point && neighbours.subarray(NEIGHBOURS * other, NEIGHBOURS * (other + 1)).includes(point))
          links.push(point, other, other);
    const graph = {
      positions: 0,
      unit,
      vertices: count,
      indices: kernels.put(Int32Array.from(links)),
      faces: links.length / 3,
    };
    const { ofVertex } = componentsOf(kernels, graph);
    const members = groupBy(range(cells.length), (point) => ofVertex[cells[point]]);
    return groupBy(range(count), (point) => ofVertex[point])
      .map((own, piece) => ({
        ...subset(planes, own),
        // The median, since a stray point's neighbours are far away.
        area: own.length * own.map((point) => radii[point] ** 2).sort((a, b) => a - b)[own.length >> 1],
        points: members[piece],
      }))
      .filter((piece) => piece.positions.length >= 3 * LEAST_PIECE)
      .sort((a, b) => b.points.length - a.points.length)
      .slice(0, MAX_PIECES);
  });
}

/** Noise lifts a few of a support's points just clear of it. Spread all over it, they would pass for a large object. */
function withoutLifted(cloud: Cloud, supports: Support[]): Cloud {
  if (supports.length === 0) return cloud;
  const raised = supports.map((support) => ({ ...support, clearance: 2 * support.clearance }));
  const { cells, count } = cellsOf(
    cloud.positions,
    FOOT_CELL * Math.max(...supports.map(({ clearance }) => clearance)),
  );
  const holdsHigh = new Uint8Array(count);
  for (let point = 0; point < cells.length; point++)
    if (clearanceOf(raised, cloud.positions, point) > 0) holdsHigh[cells[point]] = 1;
  const kept = range(cells.length).filter((point) => holdsHigh[cells[point]]);
  if (kept.length < LEAST_OBJECT) throw nothingLeft();
  return { ...cloud, ...subset(cloud, kept) };
}

function objectsInCloud(cloud: Cloud): Mesh[] {
  const supports = findSupports(drawPoints(cloud, SEARCHED_POINTS).positions);
  const clear = new Uint32Array(cloud.positions.length / 3);
  let count = 0;
  for (let point = 0; point < clear.length; point++)
    if (clearanceOf(supports, cloud.positions, point) > 0) clear[count++] = point;
  if (count < LEAST_OBJECT) throw nothingLeft();
  const drawn = drawPoints(subset(cloud, clear.subarray(0, count)), KEPT_POINTS);
  const rest = withoutLifted({ ...cloud, ...drawn }, supports);
  const pieces = linkedPieces(rest.positions);
  const objects = joinPieces(pieces, supports).map((members) => members.flatMap((piece) => pieces[piece].points));
  // A few stray returns lie far apart, and so seem to have much area.
  const least = Math.max(LEAST_OBJECT, LEAST_POINT_SHARE * Math.max(...objects.map(({ length }) => length)));
  return objects.filter(({ length }) => length >= least).map((points) => pickPoints(rest, points));
}

/** Points on a mesh's surface, measured from `origin`. */
function surfacePoints(mesh: Mesh, count: number, origin: Vector): { positions: Float32Array; area: number } {
  const { area } = surfaceMoments(mesh);
  return withKernels((kernels) => {
    const loaded = loadMesh(kernels, mesh);
    const samples = kernels.view(Float32Array, sampleByArea(kernels, loaded, area, count, 0), 3 * count);
    const positions = samples.map(
      (_, at) => samples[(at % 3) * count + Math.floor(at / 3)] * loaded.unit + (mesh.origin[at % 3] - origin[at % 3]),
    );
    return { positions, area };
  });
}

/** An object that only stands on a support keeps the faces that it stands on. */
function withoutSupports(mesh: Mesh, supports: Support[]): Mesh {
  const { positions, indices } = mesh;
  const { count, ofFace } = withKernels((kernels) => {
    const welded = loadWelded(kernels, mesh);
    const { count, ofVertex } = componentsOf(kernels, welded);
    const corners = kernels.view(Int32Array, welded.indices, indices.length);
    return { count, ofFace: new Int32Array(welded.faces).map((_, face) => ofVertex[corners[3 * face]]) };
  });
  const areas = faceAreas(mesh);
  const isClear = (face: number) =>
    [0, 1, 2].some((corner) => clearanceOf(supports, positions, indices[3 * face + corner]) > 0);
  const [sunk, clear] = [new Float64Array(count), new Float64Array(count)];
  for (const [face, area] of areas.entries()) (isClear(face) ? clear : sunk)[ofFace[face]] += area;
  const groundArea = GROUND_SHARE * sum([...sunk]);
  if (!clear.some((area) => area > 0)) throw nothingLeft();
  return keepFaces(
    mesh,
    (face) => areas[face] > 0 && clear[ofFace[face]] > 0 && (sunk[ofFace[face]] < groundArea || isClear(face)),
  );
}

function objectsInMesh(mesh: Mesh): Mesh[] {
  // A small figure on a wide ground may get no sample, and its vertices still show which side is up.
  const corners = range(Math.min(MESH_SAMPLES.vertices, mesh.indices.length)).map(
    (place, _, { length }) => mesh.indices[Math.floor((place * mesh.indices.length) / length)],
  );
  const { positions } = surfacePoints(mesh, MESH_SAMPLES.scene, mesh.origin);
  const supports = findSupports(
    Float32Array.from([...positions, ...subset({ positions: mesh.positions }, corners).positions]),
  );
  const bodies = splitParts(withoutSupports(mesh, supports)).map((part) => part.mesh);
  const pieces = bodies.map((body) => surfacePoints(body, MESH_SAMPLES.piece, mesh.origin));
  return joinPieces(pieces, supports).map((members) => {
    const scene = new Scene();
    for (const piece of members) scene.add(bodies[piece], [...IDENTITY.slice(0, 12), ...bodies[piece].origin, 1]);
    return scene.flatten();
  });
}

function locationOf(shape: Mesh): ObjectLocation {
  const box = isCloud(shape) ? boundsOf(shape.positions) : usedBounds(shape.positions, shape.indices);
  const [low, high] = [box.low, box.high].map((end) => end.map((value, axis) => value + shape.origin[axis]) as Vector);
  return { centre: low.map((value, axis) => (value + high[axis]) / 2) as Vector, low, high };
}

/** The largest by area first. */
export function splitScene(scene: Mesh): { mesh: Mesh; location: ObjectLocation }[] {
  const objects = isCloud(scene) ? objectsInCloud(scene) : objectsInMesh(scene);
  if (objects.length === 0) throw nothingLeft();
  return objects.map((mesh) => ({ mesh, location: locationOf(mesh) }));
}
