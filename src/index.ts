export type { ChangedRegion } from './align/regions.js';
export type { Relation } from './align/relation.js';
export { type Audit, audit } from './api/audit.js';
export { type Classification, type ClassifyOptions, classify, classifyEach } from './api/classify.js';
export { classifyOne } from './api/classify-one.js';
export { type ClusterOptions, cluster, type MeshCluster } from './api/cluster.js';
export { type CompareOptions, type Comparison, compare } from './api/compare.js';
export { type DescribeOptions, describe } from './api/describe.js';
export {
  type CopyOptions,
  type DuplicateGroup,
  type DuplicateMember,
  type Duplicates,
  duplicates,
  type NearPair,
} from './api/duplicates.js';
export { type EvaluateOptions, type Evaluation, evaluate } from './api/evaluate.js';
export { evaluateRetrieval, type Retrieval, type RetrievalOptions } from './api/evaluate-retrieval.js';
export { type Indexing, type IndexOptions, index } from './api/index-files.js';
export { type Inspection, inspect, type LibraryInspection, type ModelInspection } from './api/inspect.js';
export { type HistoryOptions, labelHistory } from './api/label-history.js';
export { listLibrary } from './api/list-library.js';
export { loadModel } from './api/load-model.js';
export {
  type FilterOptions,
  type Hit,
  type Library,
  type NamedHit,
  openLibrary,
  type SearchOptions,
} from './api/open-library.js';
export { readMesh } from './api/read-mesh.js';
export { saveModel } from './api/save-model.js';
export { search } from './api/search.js';
export { searchWords } from './api/search-words.js';
export { type GivenLabel, setLabels } from './api/set-labels.js';
export { type SortedCluster, sortClusters } from './api/sort-clusters.js';
export { type Sorted, sortInto } from './api/sort-into.js';
export { type DatasetSplit, type SplitOptions, split } from './api/split.js';
export { type Spare, type Tidying, type TidyOptions, tidy } from './api/tidy.js';
export { type Training, type TrainOptions, train } from './api/train.js';
export { type UndoOptions, undoLabels } from './api/undo-labels.js';
export { type ErrorCode, isSkipped, MeshkindError, type Skipped } from './base/errors.js';
export type { Progress } from './base/progress.js';
export type { Cloud, PointArrays } from './mesh/cloud.js';
export { GeodesicSolver, geodesicDistances } from './mesh/geodesic.js';
export type { Mesh } from './mesh/mesh.js';
export { exportOnnx } from './methods/aad-cnn/export.js';
export type { Model } from './methods/model.js';
export type { Dataset } from './node/datasets/dataset.js';
export type { MeshInput } from './node/inputs/items.js';
export type { RunOptions } from './node/run/options.js';
export type { Entry, LabelEvent, LabelOrigin, MeshChange } from './node/store/library/entry.js';
export type { Described } from './node/workers/tasks/describe.js';
