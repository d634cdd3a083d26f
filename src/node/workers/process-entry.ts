import { serveTasks } from './call.js';
import { optimiseLess } from './compiler.js';
import { PROCESS_TASKS } from './mesh-tasks.js';

optimiseLess();
serveTasks(PROCESS_TASKS);
