import { groupNames } from './group-names.js';

/** As `groupNames`, but every group has a name of its own: a repeated or missing one gets the group's number. */
export function distinctGroupNames(groups: string[][]): string[] {
  const names = groupNames(groups);
  const firsts = new Map(names.map((name, group) => [name, group] as const).reverse());
  return names.map((name, group) => (name && firsts.get(name) === group ? name : `${name ?? 'cluster'} ${group + 1}`));
}
