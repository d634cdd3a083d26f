// Where each model stands and what it is for, by the FBX SDK's "Computing transformation matrices".
import { composeAll, rotation, scaling, translation, transpose } from '../../mesh/placements.js';
import { checkNesting, compose, IDENTITY, type Placement } from '../../mesh/scene.js';
import type { Role } from '../shown-meshes.js';
import type { FbxObject } from './objects.js';

/** By `RotationOrder`: the axes in the order in which they act. */
const ORDERS = ['xyz', 'xzy', 'yzx', 'yxz', 'zxy', 'zyx'];
/** By `InheritType`: the parent's scale acts along the child's own axes, along the parent's, or not at all. */
const [ALONG_CHILD, ALONG_PARENT, COMPENSATED] = [0, 1, 2];
const ONES = [1, 1, 1];

export interface FbxNode {
  world: Placement;
  /** `world` is `unscaled` after `scale`. */
  unscaled: Placement;
  scale: number[];
  /** The part of `scale` that is not the node's own. */
  inherited: number[];
  role: Role;
}

function eulerRotation(degrees: number[], order = ORDERS[0]): Placement {
  const turns = [...order].map((letter) => {
    const axis = 'xyz'.indexOf(letter);
    return rotation(IDENTITY.slice(4 * axis), degrees[axis]);
  });
  return composeAll(...turns.reverse());
}

/** A model's own transform, as a scale, then a rotation and then a shift that takes in all the pivots. */
function localTransform(model: FbxObject): { scale: number[]; turn: Placement; shift: number[] } {
  const hasSpace = model.number('RotationActive', 1) !== 0 && model.number('RotationSpaceForLimitOnly', 0) === 0;
  const turn = hasSpace
    ? composeAll(
        eulerRotation(model.vector('PreRotation')),
        eulerRotation(model.vector('Lcl Rotation'), ORDERS[model.number('RotationOrder', 0)]),
        transpose(eulerRotation(model.vector('PostRotation'))),
      )
    : eulerRotation(model.vector('Lcl Rotation'));
  const scale = model.vector('Lcl Scaling', 1);
  const by = (name: string, factor = 1) => translation(model.vector(name), factor);
  const whole = composeAll(
    ...[by('Lcl Translation'), by('RotationOffset'), by('RotationPivot'), turn, by('RotationPivot', -1)],
    ...[by('ScalingOffset'), by('ScalingPivot'), scaling(scale), by('ScalingPivot', -1)],
  );
  return { scale, turn, shift: whole.slice(12, 15) };
}

/** Acts on a model's own mesh, and not on its children. */
export function geometricTransform(model: FbxObject): Placement {
  return composeAll(
    translation(model.vector('GeometricTranslation')),
    eulerRotation(model.vector('GeometricRotation')),
    scaling(model.vector('GeometricScaling', 1)),
  );
}

const times = (a: number[], b: number[]) => a.map((value, axis) => value * b[axis]);

export class FbxNodes {
  private readonly nodes = new Map<FbxObject, FbxNode>();
  private readonly root: FbxNode;

  constructor(world: Placement) {
    this.root = { world, unscaled: world, scale: ONES, inherited: ONES, role: {} };
  }

  of(model: FbxObject, climbed = 0): FbxNode {
    const known = this.nodes.get(model);
    if (known) return known;
    checkNesting(climbed);
    const parent = model.targets.find((target) => target.isModel);
    const outer = parent ? this.of(parent, climbed + 1) : this.root;
    const node = { ...placeUnder(outer, model), role: roleUnder(outer.role, model, parent) };
    this.nodes.set(model, node);
    return node;
  }
}

function placeUnder(outer: FbxNode, model: FbxObject): Omit<FbxNode, 'role'> {
  const { scale: own, turn, shift } = localTransform(model);
  const inheritance = model.number('InheritType', ALONG_PARENT);
  const inherited = inheritance === ALONG_CHILD ? outer.scale : inheritance === COMPENSATED ? outer.inherited : ONES;
  const unscaled =
    inheritance === ALONG_PARENT
      ? composeAll(outer.world, translation(shift), turn)
      : composeAll(outer.unscaled, translation(times(shift, outer.scale)), turn);
  const scale = times(own, inherited);
  return { world: compose(unscaled, scaling(scale)), unscaled, scale, inherited };
}

function roleUnder(outer: Role, model: FbxObject, parent: FbxObject | undefined): Role {
  const role = { ...outer };
  // A group lists its levels from the finest on.
  if (parent?.kind === 'LodGroup')
    role.detail = outer.detail ?? { group: parent, level: parent.sources.indexOf(model) };
  role.isHidden =
    (outer.isHidden && model.number('Visibility Inheritance', 1) !== 0) ||
    model.number('Visibility', 1) === 0 ||
    [model, ...model.targets.filter(({ kind }) => kind === 'DisplayLayer')].some(
      (each) => each.number('Show', 1) === 0,
    );
  return role;
}
