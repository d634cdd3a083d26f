export { inverseCholesky } from './cholesky';
export { diffuseFour } from './diffusion';
export { addCodeProducts, gaussian, squaredDistances } from './distances';
export { castVotes, drawSeed, moveCentres } from './kmeans';
export { multiply } from './multiply';
export { ridgeWeights } from './ridge';
export { solveSvm } from './smo';
