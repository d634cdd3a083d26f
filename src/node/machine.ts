// The cores and the memory that this process may use. Node's own figures miss a container's quota, and count memory
// that the system would give back as taken.
import { execFileSync } from 'node:child_process';
import { readFileSync } from 'node:fs';
import { availableParallelism, freemem, totalmem } from 'node:os';
import { posix } from 'node:path';

/** What is asked of the operating system. `read` and `run` give no text where they fail. */
export interface OperatingSystem {
  platform: string;
  cores(): number;
  freeBytes(): number;
  totalBytes(): number;
  read(path: string): string;
  run(program: string): string;
}

const CGROUPS = '/sys/fs/cgroup';

function orNothing(get: () => string): string {
  try {
    return get();
  } catch {
    return '';
  }
}

const THIS_SYSTEM: OperatingSystem = {
  platform: process.platform,
  cores: availableParallelism,
  freeBytes: freemem,
  totalBytes: totalmem,
  read: (path) => orNothing(() => readFileSync(path, 'utf8')),
  run: (program) => orNothing(() => execFileSync(program, { encoding: 'utf8', stdio: ['ignore', 'pipe', 'ignore'] })),
};

/** The process's control group and those above it, each of which may set a limit. */
function controlGroups(system: OperatingSystem, controller: 'cpu' | 'memory') {
  if (system.platform !== 'linux') return [];
  const entries = [...system.read('/proc/self/cgroup').matchAll(/^\d+:([^:]*):(.*)$/gm)];
  const version1 = entries.find(([, controllers]) => controllers.split(',').includes(controller));
  const names =
    (version1 ?? entries.find(([, controllers]) => controllers === ''))?.[2].split('/').filter(Boolean) ?? [];
  // A container may see its own group at the top, under none of these names.
  return [...names, ''].map((_, depth) => {
    const folder = posix.join(CGROUPS, version1 ? controller : '', ...names.slice(0, depth));
    return { isVersion1: version1 !== undefined, read: (file: string) => system.read(`${folder}/${file}`) };
  });
}

/** "max", -1 and a file that is absent all mean no limit. */
function limitIn(text: string): number {
  return Number.parseFloat(text) > 0 ? Number.parseFloat(text) : Infinity;
}

function countIn(text: string, name: string): number {
  return Number(new RegExp(`^${name}:? +(\\d+)`, 'm').exec(text)?.[1] ?? 0);
}

export function usableCores(system = THIS_SYSTEM): number {
  const quotas = controlGroups(system, 'cpu').map(({ isVersion1, read }) => {
    const [quota, period] = isVersion1
      ? [read('cpu.cfs_quota_us'), read('cpu.cfs_period_us')]
      : read('cpu.max').split(' ');
    return Math.ceil(limitIn(quota) / (Number(period) || 1));
  });
  return Math.min(system.cores(), ...quotas);
}

function memoryGroups(system: OperatingSystem) {
  return controlGroups(system, 'memory').map((group) => ({
    ...group,
    limit: limitIn(group.read(group.isVersion1 ? 'memory.limit_in_bytes' : 'memory.max')),
  }));
}

export function totalBytes(system = THIS_SYSTEM): number {
  return Math.min(system.totalBytes(), ...memoryGroups(system).map(({ limit }) => limit));
}

/** What is free, or holds only files that can be read again. */
export function availableBytes(system = THIS_SYSTEM): number {
  if (system.platform === 'darwin') {
    const statistics = system.run('/usr/bin/vm_stat');
    const pageBytes = Number(/page size of (\d+)/.exec(statistics)?.[1] ?? 0);
    const pages = ['Pages free', 'File-backed pages', 'Pages purgeable'].map((name) => countIn(statistics, name));
    return Math.max(system.freeBytes(), pageBytes * (pages[0] + pages[1] + pages[2]));
  }
  const left = memoryGroups(system).map(({ isVersion1, read, limit }) => {
    const used = Number(read(isVersion1 ? 'memory.usage_in_bytes' : 'memory.current'));
    const [statistics, prefix] = [read('memory.stat'), isVersion1 ? 'total_' : ''];
    return limit - used + countIn(statistics, `${prefix}inactive_file`) + countIn(statistics, `${prefix}active_file`);
  });
  // On Linux and Windows, Node's figure for the whole machine counts the file cache as free.
  return Math.max(0, Math.min(system.freeBytes(), ...left));
}
