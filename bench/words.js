import { existsSync, mkdirSync, mkdtempSync, readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { basename, extname, join } from 'node:path';
import { seededRandom, shuffled } from '../dist/base/random.js';
import { index } from '../dist/index.js';
import { hostFor } from '../dist/node/run/host.js';
import { withLibrary } from '../dist/node/store/library/database.js';
import { LibraryRanker } from '../dist/node/store/library/ranker.js';
import { searchWords } from '../dist/node/store/library/search-words.js';
import { WordIndex } from '../dist/node/store/library/word-index.js';
import { singular, tellingWords } from '../dist/search/words.js';
import { inTurn, meanOf, percent, printTable, SEEDS, scratch } from './measure.js';

const TOP = 15;
/** With more of a kind, its named quarter would fill the hits. */
const MOST_OF_A_CLASS = 30;

const meshesIn = (folder) =>
  readdirSync(folder, { recursive: true })
    .filter((path) => /\.(obj|off)$/.test(path))
    .sort();

/** Each mesh is called by its class, and each class is a query. */
function byClass(folder) {
  const classes = readdirSync(folder);
  const meshes = classes.flatMap((name) =>
    meshesIn(join(folder, name))
      .slice(0, MOST_OF_A_CLASS)
      .map((path) => ({ file: join(folder, name, path), name, kinds: [name] })),
  );
  return { meshes, queries: classes };
}

/** Each mesh keeps its name. The queries are the words with which at least 15 names start. */
function byName(folder) {
  const meshes = meshesIn(folder).map((path) => {
    const name = basename(path, extname(path));
    return { file: join(folder, path), name, kinds: tellingWords(name).map(singular) };
  });
  const starts = meshes.map(({ name }) => tellingWords(name)[0]).filter(Boolean);
  const byKind = new Map(starts.map((word) => [singular(word), word]));
  const queries = [...byKind].filter(([kind]) => starts.filter((word) => singular(word) === kind).length >= TOP);
  return {
    meshes: meshes.map((mesh) => ({ ...mesh, kinds: mesh.kinds.map((kind) => byKind.get(kind)) })),
    queries: queries.map(([, word]) => word),
  };
}

/** Copies the meshes into one folder, three in four of them under a number, and asks each query that a name answers. */
async function trial({ meshes, queries }, seed, cache) {
  const home = mkdtempSync(join(scratch, 'words-'));
  const [folder, path] = [join(home, 'all'), join(home, 'library')];
  mkdirSync(folder);
  const byFile = new Map(
    shuffled(meshes, seededRandom(seed)).map((mesh, at) => {
      const name = `${at % 4 === 0 ? `${mesh.name} ` : ''}${1000 + at}${extname(mesh.file)}`;
      // An OBJ file also holds its name inside.
      writeFileSync(join(folder, name), readFileSync(mesh.file, 'utf8').replace(/^[go] .*/gm, ''));
      return [name, mesh];
    }),
  );
  await index(folder, path, { cache });
  return withLibrary(path, false, async (database) => {
    const library = { database, words: new WordIndex(database), ranker: new LibraryRanker(database, path) };
    const answers = await inTurn(queries, async (query) => {
      const hits = await searchWords(library, query, { top: TOP }, hostFor({}));
      const right = hits.filter(({ key }) => byFile.get(basename(key)).kinds.includes(query));
      const possible = Math.min(TOP, meshes.filter(({ kinds }) => kinds.includes(query)).length);
      return { hits, right, possible };
    });
    return answers.filter(({ hits }) => hits.length > 0);
  });
}

/** Search by words, with three of every four names hidden. */
export async function words({ data, sets = ['shrec07', 'shrec11', 'modelnet10', 'kenney', 'kenney-full'] }) {
  const cache = process.env.MESHKIND_CACHE ?? join(scratch, 'words-cache');
  const rows = await inTurn(
    sets.filter((name) => [data, join(data, 'real')].some((folder) => existsSync(join(folder, name)))),
    async (name) => {
      const set = name === 'kenney-full' ? byName(join(data, 'real', name)) : byClass(join(data, name));
      const answers = (await inTurn(SEEDS, (seed) => trial(set, seed, cache))).flat();
      const count = (which, isNamed) =>
        meanOf(answers, (answer) => answer[which].filter(({ named }) => named === isNamed).length);
      return [
        name,
        `${answers.length} of ${SEEDS.length * set.queries.length}`,
        percent(
          meanOf(answers, ({ right, possible }) => right.length / possible),
          1,
        ),
        percent(
          meanOf(answers, ({ right, possible }) => right.filter(({ named }) => named).length / possible),
          1,
        ),
        percent(count('right', false) / count('hits', false), 1),
      ];
    },
  );
  printTable(['Set', 'Queries', 'Right', 'By names alone', 'Of the added, right'], rows);
}
