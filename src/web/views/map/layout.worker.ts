// Lays the neighbour graph out with UMAP (McInnes, Healy and Melville 2018), away from the page's thread.
import { UMAP } from 'umap-js';
import { seededRandom } from '../../../base/random.js';
import { mapPlaces } from '../../../explore/map-places.js';
import type { MapGraph } from '../../../server/wire.js';

const EPOCHS = 200;
/** A few meshes are spread out to show their pictures, and many are drawn together to show their clusters. */
const FEW = 500;
const LEAST_DISTANCE = { few: 0.5, many: 0.1 };

self.onmessage = ({ data: graph }: MessageEvent<MapGraph>) => {
  const [neighbours, distances] = [graph.neighbours, graph.distances].map((rows) => rows.slice(0, graph.anchors));
  const umap = new UMAP({
    nNeighbors: neighbours[0].length,
    nEpochs: EPOCHS,
    minDist: graph.anchors < FEW ? LEAST_DISTANCE.few : LEAST_DISTANCE.many,
    random: seededRandom(0),
  });
  umap.setPrecomputedKNN(neighbours, distances);
  // With the neighbours given, it only counts the points.
  postMessage(mapPlaces(graph, graph.anchors > 3 ? umap.fit(neighbours) : neighbours.map((_, row) => [row, row % 2])));
};
