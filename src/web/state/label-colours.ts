// Which colour each label has. The browser remembers it for each folder.
import { folderKey } from './server.js';

let places: Map<string, number> | undefined;

function known(): Map<string, number> {
  places ??= new Map(JSON.parse(localStorage.getItem(`colours ${folderKey.peek()}`) ?? '[]'));
  return places;
}

function assign(label: string, place: number): number {
  localStorage.setItem(`colours ${folderKey.peek()}`, JSON.stringify([...known().set(label, place)]));
  return place;
}

/** A new label takes the first free place from one that its name gives, so that other browsers mostly agree. */
export function placeOf(label: string, looks: number): number {
  const own = known().get(label);
  if (own !== undefined) return own;
  const taken = new Set(known().values());
  const start = [...label].reduce((hash, letter) => (31 * hash + (letter.codePointAt(0) as number)) % 65_521, 0);
  for (let step = 0; ; step++) {
    const place = looks * Math.floor(step / looks) + ((start + step) % looks);
    if (!taken.has(place)) return assign(label, place);
  }
}

/** A label that is renamed keeps its colour, unless the new name has one. */
export function passColour(label: string, name: string): void {
  const place = known().get(label);
  if (place !== undefined && !known().has(name)) assign(name, place);
}
