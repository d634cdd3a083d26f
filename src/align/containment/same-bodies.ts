// Finds a mesh among the components of another, whatever their triangles.
import { argMax } from '../../base/arrays.js';
import type { KeyedMesh } from '../../descriptors/keyed-components.js';
import { areAlike, measuresOf } from '../../descriptors/sketch.js';
import { withKernels } from '../../kernels/kernels.js';
import { cleanMesh } from '../../mesh/clean.js';
import { createMesh } from '../../mesh/mesh.js';
import { matchSurfaces } from '../match.js';
import { scaleOf } from '../placements.js';
import { Surface } from '../surface.js';
import { COVERAGE_SAMPLES, coverage, type Occurrence } from './coverage.js';
import type { Subject } from './subject.js';

/** The largest by area is looked for among so many of the inner mesh's components. */
const LEADING_COMPONENTS = 64;
const MAX_COMPONENTS = 20_000;
const MAX_FAILURES = 32;
/** The inner mesh's other components must then lie this near, in its radii, but for this share. */
const RETESSELLATED = 0.01;
const LEAST_SHARE = 0.98;
/** Loaded meshes are about one unit wide, and are matched as if they were the size of a usual part. */
const USUAL_MILLIMETRES = 50;

/** Its file coordinates are the subject's loaded ones. */
function surfaceOf(subject: Subject, component: KeyedMesh): Surface {
  const { positions, indices } = subject.arrays(component);
  const corners = new Float32Array(3 * indices.length).map(
    (_, at) => positions[3 * indices[Math.floor(at / 3)] + (at % 3)],
  );
  return new Surface(cleanMesh(createMesh({ positions: corners })), USUAL_MILLIMETRES);
}

/** It passes over the outer's components that are `taken`, and those whose scale is not wanted. */
export function bodyOccurrences(
  inner: Subject,
  outer: Subject,
  taken: Set<number>,
  isWanted: (scale: number) => boolean,
): Occurrence[] {
  if (outer.components.bySize.length < 2) return [];
  const leading = inner.components.bySize.slice(0, LEADING_COMPONENTS).map(inner.components.at);
  const main = leading[argMax(leading.map((component) => inner.areaOf(component)))];
  const [measures, area] = [withKernels((kernels) => measuresOf(kernels, main)), inner.areaOf(main)];
  const occurrences: Occurrence[] = [];
  let surface: Surface | undefined;
  let failures = 0;
  for (const number of outer.components.bySize.slice(0, MAX_COMPONENTS)) {
    if (failures > MAX_FAILURES) break;
    const body = outer.components.at(number);
    if (
      taken.has(number) ||
      !areAlike(
        measures,
        withKernels((kernels) => measuresOf(kernels, body)),
      )
    )
      continue;
    if (!isWanted(Math.sqrt(outer.areaOf(body) / area))) continue;
    surface ??= surfaceOf(inner, main);
    const { match } = matchSurfaces(surface, surfaceOf(outer, body), { measuredUpTo: 0 });
    const at = match &&
      match.relation !== 'near' && { pose: match.transform, scale: scaleOf(match.transform), mirrored: match.mirrored };
    const found = at && coverage(inner, outer, inner.samples(COVERAGE_SAMPLES), at, RETESSELLATED);
    if (found && found.share >= LEAST_SHARE) occurrences.push(found);
    else failures++;
  }
  return occurrences;
}
