// A library's tables, as the steps that take it from each version to the next.
import type { Connection } from '../transaction.js';
import { RealPaths } from './real-paths.js';
import { SKETCH_SCHEMA } from './sketches.js';

/** "MKLB", which marks the file as a library. */
export const APPLICATION_ID = 0x4d4b4c42;

/**
 * A row of `meshes` is a file, or one part of one. `stamp` changes when the file or the way it is read does. The
 * fingerprint comes last, so that a scan of the other columns does not read it.
 */
const SCHEMA_1 = `
  CREATE TABLE meshes (
    path TEXT PRIMARY KEY, file TEXT NOT NULL, given TEXT NOT NULL, stamp TEXT NOT NULL, hash TEXT NOT NULL,
    label TEXT, former TEXT, missing INTEGER NOT NULL DEFAULT 0, recipe TEXT NOT NULL, extents TEXT NOT NULL, fingerprint BLOB NOT NULL
  );
  CREATE TABLE labels (hash TEXT PRIMARY KEY, label TEXT NOT NULL) WITHOUT ROWID;
  CREATE INDEX meshes_by_file ON meshes (file, stamp, recipe, missing);
  CREATE INDEX meshes_by_hash ON meshes (hash);
  PRAGMA application_id = ${APPLICATION_ID};`;

const NOTE_SHAPE =
  'INSERT INTO shapes (hash) SELECT new.hash WHERE NOT EXISTS (SELECT 1 FROM shapes WHERE hash = new.hash);';
const DROP_SHAPE =
  'DELETE FROM shapes WHERE hash = old.hash AND NOT EXISTS (SELECT 1 FROM meshes WHERE hash = old.hash);';

/**
 * `shapes` numbers each distinct content, and never uses a number twice. The neighbour graph is keyed by those numbers,
 * so copies are one node, a moved file changes nothing, and what the graph lacks is what comes after its `last`.
 */
const SCHEMA_2 = `
  DROP INDEX meshes_by_hash;
  CREATE INDEX meshes_by_hash ON meshes (hash, missing, label);
  CREATE TABLE shapes (id INTEGER PRIMARY KEY AUTOINCREMENT, hash TEXT NOT NULL UNIQUE);
  INSERT INTO shapes (hash) SELECT DISTINCT hash FROM meshes;
  CREATE TRIGGER mesh_added AFTER INSERT ON meshes BEGIN ${NOTE_SHAPE} END;
  CREATE TRIGGER mesh_edited AFTER UPDATE OF hash ON meshes BEGIN ${NOTE_SHAPE} ${DROP_SHAPE} END;
  CREATE TRIGGER mesh_removed AFTER DELETE ON meshes BEGIN ${DROP_SHAPE} END;
  CREATE TABLE graph (checksum TEXT NOT NULL, last INTEGER NOT NULL, fitted INTEGER NOT NULL, axes BLOB NOT NULL);`;

/** What `meshes` and `absent` both say of a mesh, beside its fingerprint. */
export const MESH_COLUMNS = 'path, file, given, stamp, hash, identity, recipe, extents';

const SHOW_LABEL = 'UPDATE meshes SET label = new.label WHERE path = new.path AND label IS NOT new.label;';

/**
 * `meshes` now holds only what is present, so `missing` is always 0. `identity` tells a file wherever it is moved to.
 * `details` has a row for each mesh that this version has read; `dimensions` and `partNames` are JSON.
 *
 * A mesh has a row in `records` from its first label on, which follows it from path to path and which `history`
 * refers to. `meshes.label` repeats the record's label for the readers' sake.
 *
 * A mesh that has left its path is `absent`, and one that has come to a path is among the `arrivals` until it is known
 * which mesh it is. Both are on disk so that a killed `index` loses nothing. `revision` counts changes to `meshes`.
 */
const SCHEMA_3 = `
  UPDATE meshes SET label = (SELECT label FROM labels WHERE hash = former) WHERE former NOT NULL AND label IS NULL
    AND path = file AND NOT EXISTS (SELECT 1 FROM meshes AS other WHERE other.hash = meshes.former AND NOT other.missing);
  UPDATE meshes SET former = NULL WHERE former NOT NULL;
  ALTER TABLE meshes RENAME COLUMN former TO identity;
  CREATE INDEX meshes_by_identity ON meshes (identity);

  CREATE TABLE details (path TEXT PRIMARY KEY, dimensions TEXT NOT NULL, name TEXT, partNames TEXT) WITHOUT ROWID;
  CREATE TABLE records (id INTEGER PRIMARY KEY AUTOINCREMENT, path TEXT UNIQUE, label TEXT, origin TEXT);
  CREATE TABLE changes (id INTEGER PRIMARY KEY AUTOINCREMENT, time TEXT NOT NULL, undoes INTEGER);
  CREATE TABLE history (
    change INTEGER NOT NULL, record INTEGER NOT NULL, label TEXT, origin TEXT, replaced TEXT, replacedOrigin TEXT,
    undone INTEGER NOT NULL DEFAULT 0, PRIMARY KEY (change, record)
  ) WITHOUT ROWID;
  CREATE TABLE absent (
    id INTEGER PRIMARY KEY AUTOINCREMENT, record INTEGER UNIQUE, state TEXT NOT NULL, path TEXT NOT NULL, file TEXT NOT NULL,
    given TEXT NOT NULL, stamp TEXT NOT NULL, hash TEXT NOT NULL, identity TEXT, recipe TEXT NOT NULL, extents TEXT NOT NULL,
    fingerprint BLOB
  );
  CREATE INDEX absent_by_hash ON absent (hash, path);
  CREATE INDEX absent_by_file ON absent (file);
  CREATE INDEX absent_by_identity ON absent (identity);
  CREATE TABLE arrivals (path TEXT PRIMARY KEY) WITHOUT ROWID;
  CREATE TABLE revision AS SELECT 0 AS meshes;

  INSERT INTO records (path, label) SELECT path, label FROM meshes WHERE label NOT NULL;
  INSERT INTO absent (record, state, ${MESH_COLUMNS}, fingerprint)
    SELECT id, 'missing', ${MESH_COLUMNS}, fingerprint FROM meshes JOIN records USING (path) WHERE missing;
  UPDATE records SET path = NULL WHERE id IN (SELECT record FROM absent);

  -- The labels that were remembered for contents that no mesh has now.
  INSERT INTO records (label, origin) SELECT label, hash FROM labels WHERE hash NOT IN (SELECT hash FROM meshes);
  INSERT INTO absent (record, state, ${MESH_COLUMNS})
    SELECT id, 'succeeded', '', '', '', '', origin, NULL, '', '' FROM records WHERE origin NOT NULL;
  UPDATE records SET origin = NULL WHERE origin NOT NULL;
  DROP TABLE labels;
  DELETE FROM meshes WHERE missing;

  CREATE TRIGGER record_added AFTER INSERT ON records BEGIN ${SHOW_LABEL} END;
  CREATE TRIGGER record_changed AFTER UPDATE ON records BEGIN ${SHOW_LABEL} END;
  CREATE TRIGGER mesh_left AFTER DELETE ON meshes BEGIN
    UPDATE records SET path = NULL WHERE path = old.path;
    DELETE FROM arrivals WHERE path = old.path;
    DELETE FROM details WHERE path = old.path;
  END;`;

/** Earlier versions held a folder once for each link that led to it. Where both had a label, the link's is missing. */
function resolveLinks(database: Connection): void {
  const paths = new RealPaths();
  const rows = database.prepare('SELECT path, file FROM meshes').all([]) as { path: string; file: string }[];
  const [moveRecord, moveMesh, keepLabel, remove] = [
    'UPDATE OR IGNORE records SET path = ?2 WHERE path = ?1',
    'UPDATE OR IGNORE meshes SET path = ?2, file = ?3 WHERE path = ?1',
    `INSERT INTO absent (record, state, ${MESH_COLUMNS}, fingerprint)
     SELECT id, 'missing', ?2, ?3, given, stamp, hash, identity, recipe, extents, fingerprint FROM meshes JOIN records USING (path)
     WHERE path = ?1 AND records.label != (SELECT label FROM records WHERE path = ?2)`,
    'DELETE FROM meshes WHERE path = ?1',
  ].map((text) => database.prepare(text));
  for (const { path, file } of rows) {
    const [realPath, realFile] = [paths.ofFile(path), paths.ofFile(file)];
    if (realPath === path) continue;
    moveRecord.run([path, realPath]);
    moveMesh.run([path, realPath, realFile]);
    keepLabel.run([path, realPath, realFile]);
    remove.run([path]);
  }
}

/** Each takes a library to the next version. */
export const MIGRATIONS: ((database: Connection) => void)[] = [
  (database) => database.exec(SCHEMA_1),
  (database) => database.exec(SCHEMA_2),
  (database) => {
    database.exec(SCHEMA_3 + SKETCH_SCHEMA);
    resolveLinks(database);
  },
];
