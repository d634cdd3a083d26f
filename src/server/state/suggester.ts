// Keeps a model fitted to the labels, and its suggestion for every mesh that has none.
import { isDeepStrictEqual } from 'node:util';
import { FINGERPRINT_RECIPE } from '../../descriptors/descriptors.js';
import { type Doubt, reviewOrder } from '../../learn/review.js';
import { classifyGroup } from '../../methods/classification.js';
import { groupCopies } from '../../methods/copy-groups.js';
import { sortedClasses } from '../../methods/fit.js';
import type { Model } from '../../methods/model.js';
import { describeTask } from '../../node/run/describe-items.js';
import { hostFor } from '../../node/run/host.js';
import { inBackground, onMesh, orThrow } from '../background/run.js';
import type { TaskOptions } from '../background/tasks.js';
import type { Classification, Suggestion } from '../wire.js';
import type { Member, ServedMeshes } from './served-meshes.js';

function readsLibrary({ recipe }: Model): boolean {
  return isDeepStrictEqual(recipe, FINGERPRINT_RECIPE);
}

export class Suggester {
  model: Model | undefined;
  /** The most informative first. */
  suggestions: Suggestion[] = [];
  revision = Date.now();
  problem: string | undefined;
  /** Undefined for a mesh that the model could not read. */
  private guesses = new WeakMap<Member, (Doubt & { unknown: boolean }) | undefined>();
  private seen = { meshes: 0, labels: 0 };
  private running: Promise<void> | undefined;

  /** A `given` model makes all suggestions, whatever the labels. */
  constructor(
    private readonly collection: ServedMeshes,
    private readonly options: TaskOptions,
    private readonly given?: Model,
  ) {
    this.model = given;
  }

  get isLearning(): boolean {
    return this.running !== undefined;
  }

  /** Resolves once the suggestions follow the collection. Changes that come meanwhile are taken up together. */
  refresh(): Promise<void> {
    if (this.seen.meshes !== this.collection.revisions.meshes) this.running ??= this.catchUp();
    return this.running ?? Promise.resolve();
  }

  async classify(member: Member): Promise<Classification | null> {
    const { model, options } = this;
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
    const members = this.collection.all();
    const open = members.filter(({ label }) => label === null);
    const model = isRelabelled && !this.given ? await this.fit(members) : this.model;
    const guesses = model === this.model ? this.guesses : new WeakMap();
    const waiting = open.filter((member) => !guesses.has(member));
    if (model && waiting.length > 0)
      for (const [row, guess] of (await this.guess(model, waiting)).entries()) guesses.set(waiting[row], guess);
    const guessed = open.flatMap((member) => (guesses.get(member) ? { id: member.id, ...guesses.get(member) } : []));
    [this.model, this.guesses] = [model, guesses];
    this.suggestions = reviewOrder(guessed).map((row) => {
      const { id, best, probability, unknown } = guessed[row];
      return { id, label: (model as Model).classes[best], probability, unknown };
    });
  }

  private async fit(members: Member[]): Promise<Model | undefined> {
    const examples = members
      .flatMap(({ path, label, values, extents }) => (label === null ? [] : { path, label, values, extents }))
      .sort((a, b) => (a.path < b.path ? -1 : 1));
    if (sortedClasses(examples).length < 2) return undefined;
    const groups = groupCopies(examples);
    return inBackground(
      'fit',
      examples.map((example, row) => ({ ...example, copyGroup: groups[row] })),
      this.options,
    );
  }

  private async guess(model: Model, members: Member[]) {
    const found = readsLibrary(model)
      ? members.map(({ values, extents }) => ({ values, extents }))
      : await inBackground(
          'describe',
          { model: { recipe: model.recipe }, items: members.map(({ item }) => item) },
          this.options,
        );
    const descriptions = found.filter((description) => description !== undefined);
    const guesses = await inBackground('suggest', { model, descriptions }, this.options);
    let next = 0;
    return found.map((description) => description && guesses[next++]);
  }
}
