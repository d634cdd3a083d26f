import { range, spans } from '../../base/arrays.js';
import { rowOf } from '../../learn/matrix.js';
import { EMBEDDING_LENGTH, embeddings } from '../../learn/metric.js';
import { EMBEDDED_A_PAGE, type Fingerprinted, fingerprintsOf, metricOf } from '../../search/collection.js';
import { withLibrary } from '../store/library/database.js';
import { LibraryRanker } from '../store/library/ranker.js';
import { hostFor } from './host.js';
import type { RunOptions } from './options.js';

/** Each fingerprint's embedding, of unit length: in the space of `library`, or else in one fitted to these meshes. */
export async function embedMeshes(
  meshes: Fingerprinted[],
  options: RunOptions & { library?: string },
): Promise<Float32Array[]> {
  const [host, { library }] = [hostFor(options), options];
  const ofLibrary =
    library === undefined
      ? undefined
      : await withLibrary(library, false, (database) => new LibraryRanker(database, library).metric(host));
  if (meshes.length === 0) return [];
  if (!ofLibrary && meshes.length < EMBEDDING_LENGTH)
    options.onWarning?.(
      'These embeddings are fitted to these few meshes, and compare only with each other. Name a library to use its space.',
    );
  const metric = ofLibrary ?? (await metricOf(meshes, host));
  const rows: Float32Array[] = [];
  for (const span of spans(meshes.length, EMBEDDED_A_PAGE)) {
    const page = await embeddings(metric, fingerprintsOf(meshes.slice(...span)), host);
    rows.push(...range(page.rows).map((row) => rowOf(page, row).slice()));
  }
  return rows;
}
