import { serveTasks } from './call.js';
import { COMPUTE_TASKS } from './compute-tasks.js';

serveTasks(COMPUTE_TASKS);
