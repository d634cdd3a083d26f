import { useMemo, useState } from 'preact/hooks';
import type { CopyGroups, Count, Views } from '../../server/wire.js';
import { getPacked, getSurvey } from '../api.js';
import { GAP } from '../colours.js';
import { useLoaded } from '../hooks.js';
import { Button } from '../parts/button.js';
import { Picture } from '../parts/picture.js';
import { SkippedList } from '../parts/skipped.js';
import { Empty, Loaded, WaitingForFolder } from '../parts/states.js';
import { TileFace } from '../parts/tile.js';
import { Legend, Viewer } from '../parts/viewer.js';
import type { Link } from '../scene/scene.js';
import { addressOf } from '../state/route.js';
import { rowsById } from '../state/rows.js';
import { shapesRevision } from '../state/server.js';
import { fileName, number, rounded } from '../text.js';

type Members = CopyGroups['groups'][number]['members'];

/** Groups, and members of one, are listed this many at a time. */
const PAGE = 50;
/** As a share of the diagonal. Below this is rounding, which should not look like a difference. */
const LEAST_SCALE = 0.0005;

function relationOf({ identical, scale, mirrored, remeshed }: Members[number]): string {
  if (identical) return 'Identical file';
  const size = rounded(scale) === '1' ? false : `${rounded(scale)}× the size`;
  return ['Same shape', size, mirrored && 'mirrored', remeshed && 'remeshed'].filter(Boolean).join(', ');
}

function usePaged<Item>(items: Item[]) {
  const [count, setCount] = useState(PAGE);
  const more = items.length > count && <Button onClick={() => setCount(count + PAGE)}>Show more</Button>;
  return [items.slice(0, count), more] as const;
}

function Comparison({ original, copy }: { original: Members[number]; copy: Members[number] }) {
  const link = useMemo((): Link => new Set(), []);
  const overlay = useLoaded((signal) => getPacked<Views['overlay']>(`meshes/${copy.id}/overlay`, { signal }), copy.id);
  const most = Math.max(LEAST_SCALE, copy.deviation);
  const painted = ({ layers }: Views['overlay']) => ({
    layers: layers.map((shape) => ({ shape, paint: { values: shape.gaps, most, ramp: GAP } })),
  });
  return (
    <div class="comparison">
      {[original, copy].map(({ path }, side) => (
        <div class="stage" key={side}>
          <Viewer from={overlay} link={link} picture={({ layers }) => ({ layers: [{ shape: layers[side] }] })} />
          <p class="caption clip">{fileName(path)}</p>
        </div>
      ))}
      <div class="stage">
        <Viewer from={overlay} link={link} picture={painted} />
        <p class="caption clip">{copy.deviation < LEAST_SCALE ? 'Overlaid: no visible difference' : 'Overlaid'}</p>
        <Legend ramp={GAP} low="Same" high={`${rounded(100 * most, 2)}% apart`} />
      </div>
    </div>
  );
}

function Group({ members }: { members: Members }) {
  const [chosenId, setChosenId] = useState<string>();
  const copy = members.find(({ id }) => id === chosenId) ?? members[1];
  const [listed, more] = usePaged(members);
  return (
    <div class="sheet">
      <h2>
        {number(members.length)} copies of one shape <small>Aligned, and scaled to one size. No file is changed.</small>
      </h2>
      <Comparison original={members[0]} copy={copy} />
      <ul class="copies">
        {listed.map((member, place) => {
          const row = rowsById.value.get(member.id);
          return (
            <li key={member.id} class={member === copy ? 'compared' : undefined}>
              <a class="tile" href={addressOf('duplicates', member.id)}>
                {row && <TileFace mesh={row} />}
              </a>
              <div>
                <strong>{place === 0 ? 'Reference' : relationOf(member)}</strong>
                <p>{member.path}</p>
                {place > 0 && members.length > 2 && (
                  <Button pressed={member === copy} onClick={() => setChosenId(member.id)}>
                    Compare
                  </Button>
                )}
              </div>
            </li>
          );
        })}
      </ul>
      {more}
    </div>
  );
}

function Groups({ groups, skipped }: CopyGroups) {
  const [chosen, setChosen] = useState(0);
  const [listed, more] = usePaged(groups);
  const failures = skipped.length > 0 && (
    <details>
      <summary>{number(skipped.length)} could not be compared</summary>
      <SkippedList skipped={skipped} />
    </details>
  );
  if (groups.length === 0)
    return (
      <Empty icon="check" title="No duplicates">
        <p>No mesh is a copy of another, even moved, scaled, mirrored or remeshed.</p>
        {failures}
      </Empty>
    );
  return (
    <div class="duplicates">
      <nav aria-label="Groups of copies">
        <h3>
          {number(groups.length)} {groups.length === 1 ? 'group' : 'groups'}
        </h3>
        {listed.map(({ members }, place) => {
          const row = rowsById.value.get(members[0].id);
          return (
            <button
              key={members[0].id}
              type="button"
              class="entry"
              aria-pressed={place === chosen}
              onClick={() => setChosen(place)}
            >
              {row && <Picture mesh={row} />}
              <span class="clip">{fileName(members[0].path)}</span>
              <span>×{members.length}</span>
            </button>
          );
        })}
        {more}
        {failures}
      </nav>
      <Group members={(groups[chosen] ?? groups[0]).members} />
    </div>
  );
}

export function DuplicatesView() {
  const [count, setCount] = useState<Count>();
  const found = useLoaded((signal) => getSurvey<CopyGroups>('duplicates', signal, setCount), shapesRevision.value);
  return (
    <Loaded from={found} name="the duplicates" waiting={<WaitingForFolder text="Looking for copies…" count={count} />}>
      {(value) => <Groups {...value} />}
    </Loaded>
  );
}
