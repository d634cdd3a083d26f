// The folder's clusters, as a way to label many meshes at once.
import { useLayoutEffect, useRef, useState } from 'preact/hooks';
import type { ListedFamily } from '../../server/search-wire.js';
import { getWhenReady } from '../api.js';
import { useLoaded } from '../hooks.js';
import { Button } from '../parts/button.js';
import { Picture } from '../parts/picture.js';
import { Choice } from '../parts/toolbar.js';
import { filtered, select, shown } from '../state/filter.js';
import { families, openFamily } from '../state/finding.js';
import { remembered } from '../state/remembered.js';
import { showPart } from '../state/route.js';
import type { Row } from '../state/rows.js';
import { shapesRevision } from '../state/server.js';
import { meshCount, number } from '../text.js';

const COUNTS = {
  'As many as fit': '',
  '10 families': '10',
  '30 families': '30',
  '100 families': '100',
  '300 families': '300',
};
const PICTURES = 6;

const choice = remembered<{ count: keyof typeof COUNTS }>(
  'families',
  { count: 'As many as fit' },
  { isValid: ({ count }) => count in COUNTS },
);
const scrolled = remembered('families.scroll', { top: 0 });

/** Keeps `families` up to date while it is wanted. */
export function useFamilies(isWanted: boolean) {
  const path = isWanted ? `families?count=${COUNTS[choice.value.count]}` : undefined;
  const loading = useLoaded(
    async (signal) => (path ? (await getWhenReady<{ families: ListedFamily[] }>(path, signal)).families : undefined),
    path,
    shapesRevision.value,
  );
  useLayoutEffect(() => {
    families.value = loading.value;
  }, [loading.value]);
  return loading;
}

export function FamilyCount() {
  return (
    <Choice<keyof typeof COUNTS>
      title="Number of families"
      table={COUNTS}
      value={choice.value.count}
      onChange={(count) => {
        choice.value = { count };
      }}
    />
  );
}

export const showFamilies = () => showPart('gallery', { families: '' });

function open({ ids }: ListedFamily): void {
  select([]);
  showPart('gallery', { family: ids[0] });
}

/** Each family with those of its meshes that pass the filters, if any do. */
function familiesShown(): { family: ListedFamily; rows: Row[] }[] {
  const byId = new Map(filtered.value.map((row) => [row.id, row]));
  return (families.value ?? [])
    .map((family) => ({ family, rows: family.ids.flatMap((id) => byId.get(id) ?? []) }))
    .filter(({ rows }) => rows.length > 0);
}

function progressOf(rows: Row[]): string {
  const labels = rows.flatMap(({ label }) => label ?? []);
  if (labels.length === 0) return '';
  const [first, ...others] = new Set(labels);
  const as = others.length > 0 ? `with ${others.length + 1} labels` : `as “${first}”`;
  return `, ${labels.length === rows.length ? 'all' : number(labels.length)} labelled ${as}`;
}

export function FamilyList() {
  const list = useRef<HTMLUListElement>(null);
  const [top] = useState(scrolled.peek().top);
  useLayoutEffect(() => list.current?.scrollTo(0, top), [top]);
  return (
    <ul
      ref={list}
      class="families"
      aria-label="Families"
      onScroll={(event) => {
        scrolled.value = { top: event.currentTarget.scrollTop };
      }}
    >
      {familiesShown().map(({ family, rows }) => (
        <li key={family.ids[0]}>
          <button type="button" class="family" onClick={() => open(family)}>
            <span class="pictures">
              {rows.slice(0, PICTURES).map((row) => (
                <Picture key={row.id} mesh={row} />
              ))}
            </span>
            <strong class="clip">{family.name}</strong>
            <small class="clip">
              {meshCount(rows.length)}
              {progressOf(rows)}
            </small>
          </button>
        </li>
      ))}
    </ul>
  );
}

/** Above the meshes of one family. */
export function FamilyBar() {
  const family = openFamily.value;
  const all = families.value ?? [];
  const next = familiesShown().find((other) => all.indexOf(other.family) > all.indexOf(family as ListedFamily))?.family;
  const unlabelled = shown.value.filter(({ label }) => label === null);
  return (
    <div class="hint">
      <Button icon="previous" title="All families" onClick={showFamilies} />
      <p>
        {family ? (
          <>
            <strong>{family.name}:</strong> select them, click any stray to leave it out, and type a label.
          </>
        ) : (
          'This family is no longer in the folder.'
        )}
      </p>
      <Button class="primary" disabled={unlabelled.length === 0} onClick={() => select(unlabelled)}>
        Select {number(unlabelled.length)} to label
      </Button>
      <Button disabled={!next} onClick={() => next && open(next)}>
        Next family
      </Button>
    </div>
  );
}
