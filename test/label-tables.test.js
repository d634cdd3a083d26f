import assert from 'node:assert/strict';
import { join } from 'node:path';
import { test } from 'node:test';
import { range } from '../src/base/arrays.js';
import { seededRandom } from '../src/base/random.js';
import { keyOf } from '../src/base/spelling.js';
import { printable } from '../src/base/text.js';
import { listDataset } from '../src/node/datasets/dataset.js';
import { unifySpelling } from '../src/node/datasets/spelling.js';
import { toCsv } from '../src/node/outputs/csv.js';
import { listed } from './support/datasets.js';
import { folderWith } from './support/files.js';
import { zip } from './support/formats.js';

const MESHES = ['a.stl', 'b.stl', 'é.stl'];
const ROWS = ['a.stl nut', 'b.stl bolt', 'é.stl écrou'];
const TABLE = 'path\tlabel\r\na.stl\tnut\r\nb.stl\tbolt\r\né.stl\técrou\r\n';

/** A cell is text, a number, `{ error }` or `{ date }`, a count of days. A sheet may be `hidden`, a `chart`, or have a `merged` range. */
function workbook(sheets, { hidden, chart, merged } = {}) {
  const cellXml = (cell, reference) => {
    if (typeof cell === 'string') return `<c r="${reference}" t="inlineStr"><is><t>${cell}</t></is></c>`;
    if (cell.error) return `<c r="${reference}" t="e"><v>${cell.error}</v></c>`;
    return `<c r="${reference}"${cell.date ? ' s="1"' : ''}><v>${cell.date ?? cell}</v></c>`;
  };
  const rowXml = (row, k) =>
    `<row r="${k + 1}">${row.map((cell, c) => cellXml(cell, 'ABCD'[c] + (k + 1))).join('')}</row>`;
  const each = (write) => Object.keys(sheets).map(write).join('');
  const relations = 'http://schemas.openxmlformats.org/officeDocument/2006/relationships';
  return zip({
    'xl/workbook.xml': `<workbook xmlns:r="${relations}"><sheets>${each((name, k) => `<sheet name="${name}" sheetId="${k + 1}" r:id="r${k}"${name === hidden ? ' state="hidden"' : ''}/>`)}</sheets></workbook>`,
    'xl/_rels/workbook.xml.rels': `<Relationships>${each((name, k) => `<Relationship Id="r${k}" Type="${relations}/${name === chart ? 'chart' : 'work'}sheet" Target="worksheets/sheet${k}.xml"/>`)}<Relationship Id="s" Type="${relations}/styles" Target="styles.xml"/></Relationships>`,
    'xl/styles.xml': '<styleSheet><cellXfs><xf numFmtId="0"/><xf numFmtId="14"/></cellXfs></styleSheet>',
    ...Object.fromEntries(
      Object.values(sheets).map((rows, k) => [
        `xl/worksheets/sheet${k}.xml`,
        `<worksheet><sheetData>${rows.map(rowXml).join('')}</sheetData>${merged ? `<mergeCells><mergeCell ref="${merged}"/></mergeCells>` : ''}</worksheet>`,
      ]),
    ),
  });
}

test('UTF-16 of either byte order gives the same labels', async () => {
  const little = Buffer.from(`\ufeff${TABLE}`, 'utf16le');
  for (const bytes of [little, Buffer.from(little).swap16()])
    assert.deepEqual(await listed(MESHES, { 'labels.txt': bytes }), { rows: ROWS, strays: [], notes: [] });
});

test("a workbook's tables are found past titles and other sheets, and its numbers and errors are read", async () => {
  const labels = workbook({
    'Read me': [
      ['Name', 'Type'],
      ['Ann', 'author'],
    ],
    Parts: [['Our parts'], [], ['File', 'Class'], ['a.stl', 'nut'], ['b.stl', 608], ['é.stl', { error: '#N/A' }]],
  });
  assert.deepEqual((await listed(MESHES, { 'l.xlsx': labels })).rows, ['a.stl nut', 'b.stl 608']);
  const split = workbook({ Train: [['a.stl', 'nut']], Test: [['b.stl', 'nut']] });
  assert.deepEqual((await listed(MESHES, { 'l.xlsx': split })).rows, ['a.stl nut train', 'b.stl nut test']);
});

test('a workbook is read as it is shown: a merged label covers its rows, and hidden sheets and charts are no tables', async () => {
  const sheets = {
    Old: [['a.stl', 'washer']],
    Chart: [],
    Parts: [
      ['', 'path', 'label'],
      ['', 'a.stl', 'nut'],
      ['', 'b.stl'],
      ['', 'é.stl'],
    ],
  };
  const labels = workbook(sheets, { hidden: 'Old', chart: 'Chart', merged: 'C2:C3' });
  assert.deepEqual((await listed(MESHES, { 'l.xlsx': labels })).rows, ['a.stl nut', 'b.stl nut']);
});

test('a workbook that cannot be trusted is refused with its cause', async () => {
  const refusals = [
    [
      'l.xlsx',
      workbook({
        One: [
          ['path', 'label'],
          ['a.stl', { date: 46024 }],
        ],
      }),
      /row 2 .* holds a date/,
    ],
    ['l.xlsx', TABLE, /no Excel workbook/],
    ['l.xlsx', zip({ 'a.txt': 'x' }), /no Excel workbook/],
    ['l.ods', 'x', /save it as \.xlsx/],
  ];
  for (const [name, bytes, message] of refusals)
    await assert.rejects(listed(MESHES, { [name]: bytes }), { code: 'BAD_DATASET', message });
});

test("a spreadsheet's error is no class, and a label that only starts with # is one", async () => {
  for (const error of ['#N/A', '#REF!', '#DIV/0!', '#NAME?', '#NV', '#¿NOMBRE?', 'Err:502']) {
    const { rows, notes } = await listed(MESHES, {
      'l.csv': `path,label,split\na.stl,#6 screw,\nb.stl,${error},${error}\n`,
    });
    assert.deepEqual(rows, ['a.stl #6 screw']);
    assert.ok(notes[0].includes(`${error} in row 3`), notes[0]);
  }
});

test('rival and empty label columns are named', async () => {
  const refusals = [
    ['file,category,type\na.stl,nut,steel\nb.stl,bolt,steel\n', /"category" and "type"/],
    ['file,label,Label\na.stl,nut,steel\nb.stl,bolt,steel\n', /"label" and "Label"/],
    ['Datei,Klasse,Stoff\na.stl,nut,steel\n', /2 \("Klasse"\) and 3 \("Stoff"\)/],
    ['path,label,class\na.stl,,nut\nb.stl,#N/A,bolt\n', /"label" of .* holds no labels.* "class"/],
    ['path,Category\na.stl,\nb.stl,\n', /"Category" of .* holds no labels/],
    ['a.stl;\nb.stl;\n', /column of labels is empty/],
  ];
  for (const [text, message] of refusals)
    await assert.rejects(listed(MESHES, { 'l.csv': text }), { code: 'BAD_DATASET', message });
  const { rows, notes } = await listed(['a.stl', 'b.stl'], {
    'l.csv': 'type,path,label\nsteel,a.stl,nut\nsteel,b.stl,bolt\n',
  });
  assert.deepEqual(rows, ['a.stl nut', 'b.stl bolt']);
  assert.match(notes[0], /column "label", not "type"/);
});

test("in a table of clusters, a mesh with no label takes its group's name", async () => {
  const text = 'path,cluster,typical,similarity,label,group,name\na.stl,1,true,1,,duct,\nb.stl,1,false,0.9,nut,duct,\n';
  assert.deepEqual((await listed(MESHES, { 'l.csv': text })).rows, ['a.stl duct', 'b.stl nut']);
});

const IN_CLASSES = ['bolt/b, c.stl', 'bolt/d.stl', 'nut/a.stl', 'nut/e.stl'];
const LISTS = { 'train.txt': 'nut/a.stl\r\n\r\nbolt/b, c.stl\r\n', 'test.txt': 'd\n' };
const SPLIT = ['bolt/b, c.stl bolt train', 'bolt/d.stl bolt test', 'nut/a.stl nut train'];

test('lists of bare paths give the split, and folders or a table the labels', async () => {
  const given = await listed(IN_CLASSES, LISTS);
  assert.deepEqual(given.rows, SPLIT);
  assert.match(given.notes[0], /1 of the 4 meshes are in no list and are left out/);
  const tabled = await listed(IN_CLASSES, { 'test.txt': 'd.stl\n', 'l.csv': 'a,x\nd,y\n' });
  assert.deepEqual(tabled.rows, ['bolt/d.stl y test', 'nut/a.stl x']);
  const clashing = await listed(IN_CLASSES, { ...LISTS, 'test.txt': 'd\na.stl\nz.stl\n' });
  assert.match(clashing.strays.join('\n'), /^z.stl: row 3 .* no mesh.*\nnut\/a.stl: .*\(train\) and as "nut" \(test\)/);
});

test("a data set's own train.txt and test.txt are its split, and other text of those names is not", async () => {
  const own = await listed(IN_CLASSES, { 'set/train.txt': LISTS['train.txt'], 'set/test.txt': LISTS['test.txt'] });
  assert.deepEqual(own.rows, [...SPLIT, 'nut/e.stl nut']);
  assert.match(own.notes[0], /split is taken from .*test.txt and .*train.txt/);
  assert.deepEqual((await listed(IN_CLASSES, { 'set/test.txt': 'Printed at 0.2 mm.' })).notes, []);
});

test('a table named train.txt stays a table, though a row lacks its label', async () => {
  assert.deepEqual((await listed(MESHES, { 'train.txt': 'a.stl\tnut\nb.stl\n' })).rows, ['a.stl nut']);
});

test('spaces never join two numbers into one class', () => {
  const apart = [
    ['1 1/16 socket', '11/16 socket'],
    ['M2.5', 'M25'],
    ['M2 5', 'M25'],
    ['1-2', '12'],
    ['M3 5mm', 'M35mm'],
    ['1 .5', '1.5'],
    ['1, 2', '1,2'],
    ['10 2', '1 02'],
  ];
  for (const [first, second] of apart) assert.notEqual(keyOf(first), keyOf(second), first);
  for (const [first, second] of [
    ['M3 x 10', 'm3x10'],
    ['1  1/16\u00a0Socket', '1 1/16 socket'],
    ['Hex nut', 'hexnut'],
  ])
    assert.equal(keyOf(first), keyOf(second));
});

const PIECES = [
  ...`"',;|\t\n\r =+-@#\\.!aA1\u00e9\u6905\u202e\x1b\ufeff`,
  ...['e\u0301', '\r\n', '#N/A', "'#REF!", '""', 'label', 'path', 'test', '#2', '.stl', 'x1b'],
];

test('whatever the page exports is read back exactly', async () => {
  for (const seed of range(40)) {
    const random = seededRandom(seed);
    const text = () =>
      range(1 + Math.floor(3 * random()))
        .map(() => PIECES[Math.floor(PIECES.length * random())])
        .join('');
    // Hidden files are no meshes, and a folder named for a split has a meaning of its own.
    const name = () => text().replace(/^\.|^test$/, '_');
    const paths = [...new Set(range(25).map(() => `${random() < 0.3 ? `${name()}_/` : ''}${name()}.stl`))];
    const typed = paths.map((path) => ({ path: random() < 0.2 ? `${path}#2` : path, label: text() }));
    const { items: saved } = unifySpelling(
      { items: typed.filter(({ label }) => keyOf(label)), strays: [], notes: [] },
      [],
    );
    const folder = folderWith({
      ...Object.fromEntries(paths.map((path) => [`set/${path}`, 'unread'])),
      'labels.csv': `\ufeff${await toCsv([['path', 'label'], ...saved.map(({ path, label }) => [path, label])])}`,
    });
    const { items, strays } = await listDataset(join(folder, 'set'), { labels: join(folder, 'labels.csv') });
    assert.deepEqual(strays, [], `seed ${seed}`);
    assert.deepEqual(
      new Map(items.map(({ path, label }) => [path.slice(`${folder}/set/`.length), label])),
      new Map(saved.map(({ path, label }) => [path, label])),
      `seed ${seed}`,
    );
  }
});

test('a path whose control characters --csv spelt out still names its mesh', async () => {
  const name = '\x1b[2J\u202ea.stl';
  assert.deepEqual((await listed([name], { 'l.csv': `path,label\n${printable(name)},nut\n` })).rows, [`${name} nut`]);
});
