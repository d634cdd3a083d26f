import { serveTasks } from './call.js';
import { PROCESS_TASKS } from './mesh-tasks.js';

serveTasks(PROCESS_TASKS);
