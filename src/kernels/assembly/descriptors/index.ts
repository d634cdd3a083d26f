export { contextBlock } from './context';
export { creaseBlock } from './creases';
export { layoutBlock } from './layout';
export { pairHistogram } from './pairs';
export { sharpenBlock } from './sharpen';
export { surfaceBlock } from './surface';
