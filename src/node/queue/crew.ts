import type { Redis } from 'ioredis';
import { MeshkindError } from '../../base/errors.js';
import { versionDifference } from './protocol.js';
import { RemoteWorker } from './remote-worker.js';
import { callRoll } from './roster.js';

/** The workers that a coordinator may use: those that are alive, and of its own versions. */
export class Crew {
  readonly workers = new Map<string, RemoteWorker>();
  /** Their cores, in all. */
  jobs = 0;
  /** Why each of the other living workers is refused. */
  private refusals = new Map<string, string>();

  constructor(
    private readonly redis: Redis,
    private readonly onWarning?: (message: string) => void,
  ) {}

  /** Takes on the workers that are new, and gives those that have gone. */
  async update(isTrusted: () => boolean): Promise<RemoteWorker[]> {
    const members = await callRoll(this.redis);
    const refusals = new Map<string, string>();
    for (const member of members.filter(({ id }) => !this.workers.has(id))) {
      const difference = versionDifference(member.versions);
      if (!difference) {
        this.workers.set(member.id, new RemoteWorker(member, this.redis));
        continue;
      }
      const refusal = `the worker ${member.name} is refused: ${difference}; install one release of meshkind on both`;
      if (!this.refusals.has(member.id)) this.onWarning?.(refusal);
      refusals.set(member.id, refusal);
    }
    this.refusals = refusals;
    const living = new Set(members.map(({ id }) => id));
    const gone = isTrusted() ? [...this.workers.values()].filter(({ member }) => !living.has(member.id)) : [];
    for (const worker of gone) {
      this.workers.delete(worker.member.id);
      worker.close();
    }
    this.jobs = [...this.workers.values()].reduce((total, { member }) => total + member.jobs, 0);
    return gone;
  }

  /** An error that names a refused worker, if there is one. */
  refusal(): MeshkindError | undefined {
    const [refusal] = this.refusals.values();
    return refusal === undefined ? undefined : new MeshkindError('NO_WORKER', refusal);
  }
}
