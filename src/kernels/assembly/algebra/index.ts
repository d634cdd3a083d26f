export { inverseCholesky } from './cholesky';
export { diffuseFour } from './diffusion';
export { addCodeProducts, gaussian, squaredDistances } from './distances';
export { closeGaps, moveCentres } from './kmeans';
export { multiply } from './multiply';
export { ridgeWeights } from './ridge';
export { solveSvm } from './smo';
