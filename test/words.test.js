import assert from 'node:assert/strict';
import { test } from 'node:test';
import { groupNames } from '../src/explore/group-names.js';
import { namesInPath, queryTerms, singular, tellingWords, termsOf, wordsOf } from '../src/search/words.js';

const finds = (query, name) => queryTerms(query).every((terms) => terms.some((term) => termsOf(name).includes(term)));

test('names are cut at separators, capitals and digits', () => {
  for (const [name, words] of [
    ['[a]_Fan-Duct x01', 'a fan duct x 1'],
    ['USBHubMount', 'usb hub mount'],
    ['frontLEDs', 'front leds'],
    ['M3x10', 'm 3 x 10'],
    ['Pièce_ÉTAGÈRE Fuß', 'piece etagere fuss'],
    ['ＦＡＮ Кронштейн', 'fan кронштеин'],
    ['风扇v2 의자', '风 扇 v 2 의자'],
  ])
    assert.equal(wordsOf(name).join(' '), words);
  assert.deepEqual(namesInPath('a\\b.zip!/v1.2/c.d.STL.gz#3'), ['a', 'b', 'v1.2', 'c.d']);
});

test('a word and its plural are one, and other words stay apart', () => {
  const plurals = `duct:ducts box:boxes glass:glasses vase:vases battery:batteries cookie:cookies shelf:shelves valve:valves
    knife:knives bus:buses cactus:cactuses cactus:cacti gpu:gpus house:houses foot:feet bench:benches tomato:tomatoes
    shoe:shoes axe:axes lens:lenses snowman:snowmen mouse:mice toy:toys bookshelf:bookshelves`;
  for (const [one, many] of plurals.split(/\s+/).map((pair) => pair.split(':')))
    assert.equal(singular(many), singular(one), many);
  for (const pair of 'bearing:bear housing:house plane:plan pine:pin toe:to cane:can'.split(' '))
    assert.notEqual(...pair.split(':').map(singular));
});

test('a query finds a name however either is written', () => {
  const spellings = ['fan duct', 'FanDuct', 'fan_ducts', 'FAN-DUCT', 'fanduct', 'fän.düct', 'fa\u0308n duct'];
  for (const query of spellings)
    for (const name of spellings) assert.ok(finds(query, `v2 ${name} 3`), `${query}: ${name}`);
  for (const [query, name, isFound] of [
    ['duct fan', 'fan_duct', true],
    ['fan duct', 'fan_mount', false],
    ['duct', 'product', false],
    ['M3', 'screw_m3x10', true],
    ['M3', 'M5_x3', false],
    ['M3', 'M30', false],
    ['nema17', 'NEMA 17 mount', true],
    ['11/16', '1 1/16', false],
    ['风扇', '小风扇支架', true],
    ['风扇', '扇风', false],
  ])
    assert.equal(finds(query, name), isFound, `${query}: ${name}`);
});

test('numbers, hashes and the names that programs give tell nothing', () => {
  for (const name of ['0042', 'Untitled (copy 2)', 'mesh_17', '3fad9bee07', '123e4567-face-12d3-a456-426614174bad'])
    assert.deepEqual(tellingWords(name), [], name);
  assert.deepEqual(tellingWords('bed_0123 facade'), ['bed', 'facade']);
});

test('a group is named by the words that set it apart', () => {
  const groups = [
    ['night_stand_01.off', 'NightStand2.off', 'oak night stands.off'],
    ['chairs/1.stl', 'chairs/2.stl', 'oak_chair.stl', '17.stl'],
    ['mesh_1.stl', 'mesh_2.stl', 'oak.stl'],
  ];
  const inFolder = groups.map((paths) => paths.map((path) => `/home/furniture/${path}`));
  assert.deepEqual(groupNames(inFolder), ['night stand', 'chairs', undefined]);
  assert.deepEqual(groupNames([]), []);
});
