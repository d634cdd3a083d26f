// Apart from the queries, so that users' type checks do not pull in the database driver's types.
export interface Entry {
  path: string;
  label: string | null;
  /** Whether its file was absent when it was last indexed. */
  missing: boolean;
}
