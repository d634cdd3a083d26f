// rbush-knn ships no types.
declare module 'rbush-knn' {
  import type RBush from 'rbush';
  export default function nearest<Item>(
    tree: RBush<Item>,
    x: number,
    y: number,
    count: number,
    accepts: ((item: Item) => boolean) | undefined,
    maxDistance: number,
  ): Item[];
}
