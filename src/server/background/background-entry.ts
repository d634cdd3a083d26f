import { serveTasks } from '../../node/workers/call.js';
import { BACKGROUND_TASKS } from './tasks.js';

serveTasks(BACKGROUND_TASKS);
