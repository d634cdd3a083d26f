// Keeps a model fitted to the labels, and its suggestion for every mesh that has none.
import { isDeepStrictEqual } from 'node:util';
import { FINGERPRINT_RECIPE } from '../../descriptors/descriptors.js';
import { type Doubt, reviewOrder } from '../../learn/review.js';
import { classifyGroup } from '../../methods/classification.js';
import type { Model } from '../../methods/model.js';
import { describeTask } from '../../node/run/describe-items.js';
import { hostFor } from '../../node/run/host.js';
import { inBackground, onMesh, orThrow, suggestFor } from '../background/run.js';
import type { TaskOptions } from '../background/tasks.js';
import type { MeshClassification } from '../checks-wire.js';
import type { Suggestion } from '../wire.js';
import { HeldOut } from './held-out.js';
import { Learner, type ServedSpace } from './learner.js';
import type { ServedMesh, ServedMeshes } from './served-meshes.js';

function readsLibrary({ recipe }: Model): boolean {
  return isDeepStrictEqual(recipe, FINGERPRINT_RECIPE);
}

export class Suggester {
  model: Model | undefined;
  /** The most informative first. */
  suggestions: Suggestion[] = [];
  revision = Date.now();
  problem: string | undefined;
  readonly heldOut: HeldOut;
  private readonly learner: Learner;
  /** That of `model`, if it learned from unlabelled meshes here. */
  private space: ServedSpace | undefined;
  /** Undefined for a mesh that the model could not read. */
  private guesses = new WeakMap<ServedMesh, (Doubt & { unknown: boolean }) | undefined>();
  private seen = { meshes: 0, labels: 0 };
  private running: Promise<void> | undefined;

  /** A `given` model makes all suggestions, whatever the labels. */
  constructor(
    private readonly collection: ServedMeshes,
    private readonly options: TaskOptions,
    private readonly given?: Model,
  ) {
    this.model = given;
    this.learner = new Learner(collection, options);
    this.heldOut = new HeldOut(collection, this.learner, options);
  }

  get isLearning(): boolean {
    return this.running !== undefined;
  }

  /** Resolves once the suggestions follow the collection. Changes that come meanwhile are taken up together. */
  refresh(): Promise<void> {
    if (this.seen.meshes !== this.collection.revisions.meshes) this.running ??= this.catchUp();
    return this.running ?? Promise.resolve();
  }

  /** A model of every label saved so far, for where a given one makes the suggestions. */
  async modelOfLabels(): Promise<Model | undefined> {
    const labelled = await this.learner.labelledSet();
    return labelled && this.learner.fit(labelled);
  }

  /** A model that learned a mesh's label would only repeat it, so another answers for such a mesh. */
  async classify(member: ServedMesh): Promise<MeshClassification | null> {
    const { model, options } = this;
    if (!this.given && member.label !== null && this.collection.holds(member)) return this.heldOut.classify(member);
    if (!model) return null;
    const description = readsLibrary(model)
      ? member
      : await onMesh(member.item, describeTask(model.recipe, options), options);
    const [result] = await classifyGroup(model, [{ ...description, path: member.path }], undefined, hostFor(options));
    return orThrow(result);
  }

  private async catchUp(): Promise<void> {
    const { revisions } = this.collection;
    while (this.seen.meshes !== revisions.meshes) {
      const isRelabelled = this.seen.labels !== revisions.labels;
      this.seen = { ...revisions };
      try {
        await this.update(isRelabelled || this.problem !== undefined);
        this.problem = undefined;
      } catch (error) {
        [this.model, this.suggestions] = [this.given, []];
        this.problem = `no suggestions: ${(error as Error).message}`;
      }
      this.revision++;
    }
    this.running = undefined;
  }

  private async update(isRelabelled: boolean): Promise<void> {
    const open = this.collection.all().filter(({ label }) => label === null);
    let { model, space } = this;
    if (!this.given && (isRelabelled || (open.length > 0 && this.learner.isSpaceStale))) {
      const labelled = await this.learner.labelledSet();
      [model, space] = [labelled && (await this.learner.fit(labelled)), labelled?.space];
    }
    const guesses = model === this.model ? this.guesses : new WeakMap();
    const waiting = open.filter((member) => !guesses.has(member));
    if (model && waiting.length > 0)
      for (const [row, guess] of (await this.guess(model, waiting, space)).entries()) guesses.set(waiting[row], guess);
    const guessed = open.flatMap((member) => (guesses.get(member) ? { id: member.id, ...guesses.get(member) } : []));
    [this.model, this.space, this.guesses] = [model, space, guesses];
    this.suggestions = reviewOrder(guessed).map((row) => {
      const { id, best, probability, unknown } = guessed[row];
      return { id, label: (model as Model).classes[best], probability, unknown };
    });
  }

  private async guess(model: Model, members: ServedMesh[], space?: ServedSpace) {
    const placements = await space?.placementsOf(members);
    const found = readsLibrary(model)
      ? members.map(({ values, extents }, row) => ({ values, extents, placement: placements?.[row] }))
      : await inBackground(
          'describe',
          { model: { recipe: model.recipe }, items: members.map(({ item }) => item) },
          this.options,
        );
    const descriptions = found.filter((description) => description !== undefined);
    const guesses = await suggestFor(model, descriptions, this.options);
    let next = 0;
    return found.map((description) => description && guesses[next++]);
  }
}
