// A STEP file's products and where each lies, as the CAx-IF's recommended practices write them.
import { append } from '../../base/multimap.js';
import { ownName } from '../../mesh/names.js';
import { checkNesting, compose, IDENTITY, MAX_INSTANCES, type Placement, tooManyInstances } from '../../mesh/scene.js';
import { idOf, listOf, type StepFile, type StepValue } from './step-file.js';
import { placementOf, unitOf } from './step-geometry.js';

/** One use of a product's own geometry. */
export interface StepInstance {
  name?: string;
  placement: Placement;
  /** The shape representations that all describe it, such as a boundary representation and its tessellation. */
  representations: number[];
  /** The STEP files that are named as its documents. */
  files: string[];
}

export const STEP_NAME = /\.(ste?p|stpz|p21)(\.gz)?$/i;

class Links<T> extends Map<number, T[]> {
  add(from: StepValue | undefined, to: T): void {
    append(this, idOf(from), to);
  }

  of(id: number): T[] {
    return this.get(id) ?? [];
  }
}

/** The STEP files that each product definition, or each of its representations, refers to. */
function externalFiles(file: StepFile): Links<string> {
  const locations = new Links<StepValue>();
  for (const { values } of file.all(/^APPLIED_EXTERNAL_IDENTIFICATION_ASSIGNMENT$/))
    for (const document of listOf(values[3]))
      for (const name of [values[0], ...listOf(file.values(values[2])[0])]) locations.add(document, name);
  const files = new Links<string>();
  const add = (user: StepValue, document: StepValue) => {
    if (file.typeOf(document) !== 'DOCUMENT_FILE') return;
    const names = [...locations.of(idOf(document)), ...file.values(document).slice(0, 2)];
    const name = names.find((each) => typeof each === 'string' && STEP_NAME.test(each));
    if (name) files.add(user, name as string);
  };
  for (const { values } of file.all(/^APPLIED_DOCUMENT_REFERENCE$/))
    for (const user of listOf(values[2])) add(user, values[0]);
  for (const { id, values } of file.all(/^PRODUCT_DEFINITION_WITH_ASSOCIATED_DOCUMENTS$/))
    for (const document of listOf(values[4])) add({ id }, document);
  for (const { values } of file.all(/^PROPERTY_DEFINITION_REPRESENTATION$/)) add(values[1], file.values(values[0])[2]);
  return files;
}

/** Every STEP file that this one names. */
export function referredFiles(file: StepFile): string[] {
  return [...new Set([...externalFiles(file).values()].flat())];
}

/** Each product definition's representations. */
function shapesOf(file: StepFile): (product: number) => number[] {
  const [defined, related] = [new Links<number>(), new Links<number>()];
  for (const { values } of file.all(/^SHAPE_DEFINITION_REPRESENTATION$/))
    defined.add(file.values(values[0])[2], idOf(values[1]));
  for (const { values } of file.all(/^SHAPE_REPRESENTATION_RELATIONSHIP$/)) {
    related.add(values[2], idOf(values[3]));
    related.add(values[3], idOf(values[2]));
  }
  const ownShapes = new Set([...defined.values()].flat());
  return (product) => {
    const shapes = new Set(defined.of(product));
    for (const shape of shapes) for (const other of related.of(shape)) if (!ownShapes.has(other)) shapes.add(other);
    return [...shapes];
  };
}

/** Takes a child's representation to its parent's. Some exporters give the two the other way round. */
function usagePlacement(file: StepFile, relationship: StepValue, parentShapes: number[]): Placement {
  const { records } = file.entity(relationship);
  const shapes = (records.get('REPRESENTATION_RELATIONSHIP') ?? []).slice(2).map(idOf);
  const axes = file.values(records.get('REPRESENTATION_RELATIONSHIP_WITH_TRANSFORMATION')?.[0] ?? null).slice(2);
  const [child, parent] = parentShapes.includes(shapes[0]) && !parentShapes.includes(shapes[1]) ? [1, 0] : [0, 1];
  return compose(
    placementOf(file, axes[parent], unitOf(file, shapes[parent])),
    placementOf(file, axes[child], unitOf(file, shapes[child]), true),
  );
}

export function itemsOf(file: StepFile, representation: number): StepValue[] {
  return listOf(file.values({ id: representation }, 'REPRESENTATION')[1]);
}

/** The representations that these place as mapped items. */
function mappedShapes(file: StepFile, shapes: number[]): { shape: number; placement: Placement }[] {
  return shapes.flatMap((holder) =>
    itemsOf(file, holder)
      .filter((item) => file.typeOf(item) === 'MAPPED_ITEM')
      .map((item) => {
        const [, source, target] = file.values(item);
        const [origin, mapped] = file.values(source);
        const shape = idOf(mapped);
        return {
          shape,
          placement: compose(
            placementOf(file, target, unitOf(file, holder)),
            placementOf(file, origin, unitOf(file, shape), true),
          ),
        };
      }),
  );
}

/** A product or a mapped shape, with what it holds. */
interface StepNode extends Omit<StepInstance, 'placement'> {
  children: { node: StepNode; placement: Placement }[];
}

function rootNodes(file: StepFile): StepNode[] {
  const [shapes, files] = [shapesOf(file), externalFiles(file)];
  const [usages, relationships] = [new Links<{ id: number; child: number }>(), new Links<StepValue>()];
  for (const { id, values } of file.all(/^NEXT_ASSEMBLY_USAGE_OCCURRENCE$/))
    usages.add(values[3], { id, child: idOf(values[4]) });
  for (const { values } of file.all(/^CONTEXT_DEPENDENT_SHAPE_REPRESENTATION$/))
    relationships.add(file.values(values[1])[2], values[0]);
  const products = file.all(/^PRODUCT_DEFINITION(_WITH_ASSOCIATED_DOCUMENTS)?$/).map(({ id }) => id);
  const productOfShape = new Map(products.flatMap((product) => shapes(product).map((shape) => [shape, product])));
  const nodes = new Map<number, StepNode>();

  // `id` is that of a product definition, or of a mapped representation that has none.
  const nodeOf = (id: number, depth: number): StepNode => {
    checkNesting(depth);
    const known = nodes.get(id);
    if (known) return known;
    const isProduct = file.typeOf({ id }).startsWith('PRODUCT_DEFINITION');
    const representations = isProduct ? shapes(id) : [id];
    const mapped = mappedShapes(file, representations).map(({ shape, placement }) => ({
      child: productOfShape.get(shape) ?? shape,
      placement,
    }));
    const used = usages.of(id).flatMap(({ id: usage, child }) => {
      const [relationship] = relationships.of(usage);
      if (!relationship) return mapped.some((each) => each.child === child) ? [] : [{ child, placement: IDENTITY }];
      return [{ child, placement: usagePlacement(file, relationship, representations) }];
    });
    const product = isProduct ? file.values(file.values(file.values({ id })[2])[2]) : [];
    const node = {
      name: ownName(product[1]) ?? ownName(product[0]),
      representations,
      files: used.length > 0 ? [] : [...new Set([id, ...representations].flatMap((user) => files.of(user)))],
      children: [...used, ...mapped].map(({ child, placement }) => ({ node: nodeOf(child, depth + 1), placement })),
    };
    nodes.set(id, node);
    return node;
  };
  const tops = products.length > 0 ? products : file.all(/SHAPE_REPRESENTATION$/).map(({ id }) => id);
  const all = tops.map((id) => nodeOf(id, 0));
  const held = new Set([...nodes.values()].flatMap(({ children }) => children.map(({ node }) => node)));
  return all.filter((node) => !held.has(node));
}

export function instancesOf(file: StepFile): StepInstance[] {
  const instances: StepInstance[] = [];
  const visit = ({ children, name, ...own }: StepNode, placement: Placement, outerName?: string) => {
    if (instances.push({ ...own, name: name ?? outerName, placement }) > MAX_INSTANCES) throw tooManyInstances();
    for (const child of children) visit(child.node, compose(placement, child.placement), name ?? outerName);
  };
  for (const root of rootNodes(file)) visit(root, IDENTITY);
  return instances;
}
