// Fits models to the labels, and to the families that the unlabelled meshes show.
import type { CollectionSpace, SpacePosition } from '../../learn/collection-space.js';
import { type Example, sortedClasses } from '../../methods/fit.js';
import type { Model } from '../../methods/model.js';
import { inBackground } from '../background/run.js';
import type { TaskOptions } from '../background/tasks.js';
import { byPath, type ServedMesh, type ServedMeshes } from './served-meshes.js';

/** A space is learned again when this share of the meshes has changed, or any of them if there are few. */
const MOST_CHANGE = 0.25;
const FEW_MESHES = 1000;
/** Among more labels, a fit diffuses only a sample. */
const MOST_DIFFUSED = 1000;

/** A collection's space, and where its meshes lie in it. */
export class ServedSpace {
  private readonly placements = new WeakMap<ServedMesh, SpacePosition>();

  constructor(
    readonly space: CollectionSpace,
    nodes: [ServedMesh, SpacePosition][],
    private readonly options: TaskOptions,
  ) {
    for (const [member, placement] of nodes) this.placements.set(member, placement);
  }

  async placementsOf(members: ServedMesh[]): Promise<SpacePosition[]> {
    const missing = members.filter((member) => !this.placements.has(member));
    if (missing.length > 0) {
      const input = { space: this.space, fingerprints: missing.map(({ values }) => values) };
      this.keep(missing, await inBackground('place', input, this.options));
    }
    return members.map((member) => this.placements.get(member) as SpacePosition);
  }

  /** A label changes no diffusion, so those of labelled meshes are kept for the fits that follow. */
  async diffusedPlacementsOf(members: ServedMesh[]): Promise<SpacePosition[]> {
    if (members.length > MOST_DIFFUSED) return this.placementsOf(members);
    const missing = members.filter((member) => !this.placements.get(member)?.diffusion);
    if (missing.length > 0) {
      const input = { space: this.space, placements: await this.placementsOf(missing) };
      this.keep(missing, await inBackground('diffuse', input, this.options));
    }
    return this.placementsOf(members);
  }

  private keep(members: ServedMesh[], placements: SpacePosition[]): void {
    for (const [row, placement] of placements.entries()) this.placements.set(members[row], placement);
  }
}

/** The labels at one moment. */
export interface LabelledSet {
  members: ServedMesh[];
  examples: Example[];
  space?: ServedSpace;
}

export class Learner {
  private learned: { members: Set<ServedMesh>; space: Promise<ServedSpace> } | undefined;

  constructor(
    private readonly collection: ServedMeshes,
    private readonly options: TaskOptions,
  ) {}

  /** Whether the meshes have changed too much for the space that was learned from them. */
  get isSpaceStale(): boolean {
    if (!this.learned) return true;
    const [now, { members }] = [this.collection.all(), this.learned];
    const kept = now.filter((member) => members.has(member)).length;
    return now.length + members.size - 2 * kept > (members.size > FEW_MESHES ? MOST_CHANGE * members.size : 0);
  }

  /** Undefined until two kinds have labels. The first label already starts the slow part, which needs none. */
  async labelledSet(): Promise<LabelledSet | undefined> {
    const members = this.collection
      .all()
      .filter(({ label }) => label !== null)
      .sort(byPath);
    const examples = members.map(({ path, label, values, extents }) => ({
      path,
      label: label as string,
      values,
      extents,
    }));
    const space = members.length > 0 && members.length < this.collection.size ? await this.space() : undefined;
    if (sortedClasses(examples).length < 2) return undefined;
    const placements = await space?.diffusedPlacementsOf(members);
    return { members, examples: examples.map((example, row) => ({ ...example, placement: placements?.[row] })), space };
  }

  fit({ examples, space }: LabelledSet): Promise<Model> {
    return inBackground('fit', { examples, space: space?.space }, this.options);
  }

  private space(): Promise<ServedSpace> {
    if (this.learned && !this.isSpaceStale) return this.learned.space;
    const members = this.collection.all().sort(byPath);
    const space = inBackground(
      'space',
      members.map(({ values }) => values),
      this.options,
    ).then(
      (found) =>
        new ServedSpace(
          found.space,
          [...found.placements].map(([row, placement]) => [members[row], placement]),
          this.options,
        ),
      (error) => {
        this.learned = undefined;
        throw error;
      },
    );
    this.learned = { members: new Set(members), space };
    return space;
  }
}
