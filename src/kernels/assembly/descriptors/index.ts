export { boxSides, squarestFrame } from './box';
export { contextBlock } from './context';
export { creaseBlock, sampleCreases } from './creases';
export { groupStarts, hingeKeys, leastKeys, sortByGroup, volumeAndReach } from './hinges';
export { layoutBlock } from './layout';
export { pairHistogram } from './pairs';
export { fieldHistogram, listExtrema, outermostVertex, topsSurroundings } from './patches';
export { sharpenBlock } from './sharpen';
export { surfaceBlock } from './surface';
