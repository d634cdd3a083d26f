// The labels that a model disputes when it has not been taught them.
import '../styles/check.css';
import { useState } from 'preact/hooks';
import type { DoubtfulLabel, LabelDoubts } from '../../server/checks-wire.js';
import { getWhenReady } from '../api.js';
import { useLoaded } from '../hooks.js';
import { Button } from '../parts/button.js';
import { Empty, Loaded, WaitingForFolder } from '../parts/states.js';
import { TileFace } from '../parts/tile.js';
import { setLabel } from '../state/labelling.js';
import { addressOf } from '../state/route.js';
import { rowsById } from '../state/rows.js';
import { allSaved } from '../state/saving.js';
import { folderKey, status, sync } from '../state/server.js';
import { number, percent } from '../text.js';

/** The list grows by this many at a time. */
const LISTED = 60;

/** A doubt that was dismissed comes back only if the mesh gets another label. */
const keyOf = ({ id, label }: DoubtfulLabel) => `${id} ${label}`;
const storageKey = () => `kept labels ${folderKey.value}`;
const keptLabels = () => new Set<string>(JSON.parse(localStorage.getItem(storageKey()) ?? '[]'));

function Doubt({ doubt }: { doubt: DoubtfulLabel }) {
  const { id, label, suggested, probability, labelProbability } = doubt;
  const [isKept, setIsKept] = useState(() => keptLabels().has(keyOf(doubt)));
  const row = rowsById.value.get(id);
  if (!row) return null;
  const keep = (wanted: boolean) => {
    const kept = keptLabels();
    if (wanted) kept.add(keyOf(doubt));
    else kept.delete(keyOf(doubt));
    localStorage.setItem(storageKey(), JSON.stringify([...kept]));
    setIsKept(wanted);
  };
  // A card stays where it is once it is answered, so that the next one never slides under the pointer.
  return (
    <li class="doubt">
      <a class="tile" href={addressOf('check', id)}>
        <TileFace mesh={row} />
      </a>
      <div>
        <p>
          Looks like <strong>{suggested}</strong> ({percent(probability)})
        </p>
        <p class="quiet">
          not {label} ({percent(labelProbability)})
        </p>
        {row.label !== label ? (
          <p role="status">{row.label === null ? 'Its label is cleared.' : `Now labelled “${row.label}”.`}</p>
        ) : isKept ? (
          <Button isSingle onClick={() => keep(false)}>
            Kept. Doubt it again
          </Button>
        ) : (
          <>
            <Button class="primary" isSingle onClick={() => setLabel([row], suggested, 'accepted')}>
              <span class="clip">Change to “{suggested}”</span>
            </Button>
            <Button isSingle onClick={() => keep(true)}>
              <span class="clip">Keep “{label}”</span>
            </Button>
          </>
        )}
      </div>
    </li>
  );
}

interface Check extends LabelDoubts {
  /** The meshes' revision when it began. */
  seen?: number;
}

function Doubts({ check: { doubts, checked, seen }, again }: { check: Check; again(): void }) {
  const [hidden, setHidden] = useState(keptLabels);
  const [shown, setShown] = useState(LISTED);
  const open = doubts.filter((doubt) => !hidden.has(keyOf(doubt)));
  const actions = (
    <>
      {open.length < doubts.length && (
        <Button onClick={() => setHidden(new Set())}>
          Show the {number(doubts.length - open.length)} that you kept
        </Button>
      )}
      {seen !== status.value?.collection?.revisions.meshes && (
        <Button icon="refresh" onClick={again}>
          Labels have changed: check again
        </Button>
      )}
    </>
  );
  if (open.length === 0)
    return (
      <Empty icon="check" title={checked > 0 ? 'No label looks wrong' : 'No label can be checked yet'}>
        <p>
          {checked > 0
            ? `${number(checked)} were checked, each by a model that had not seen the mesh.`
            : 'Label two kinds first, with a few different meshes of each.'}
        </p>
        {actions}
      </Empty>
    );
  return (
    <div class="sheet check">
      <header>
        <div>
          <h2>
            {number(open.length)} of {number(checked)} labels {open.length === 1 ? 'looks' : 'look'} wrong
          </h2>
          <p class="quiet">
            Each was judged by a model that had seen neither the mesh nor its copies. The surest come first.
          </p>
        </div>
        {actions}
      </header>
      <ul class="doubts">
        {open.slice(0, shown).map((doubt) => (
          <Doubt key={doubt.id} doubt={doubt} />
        ))}
      </ul>
      {shown < open.length && <Button onClick={() => setShown(shown + LISTED)}>Show more</Button>}
    </div>
  );
}

async function runCheck(stop: AbortSignal): Promise<Check> {
  await allSaved();
  await sync();
  const seen = status.value?.collection?.revisions.meshes;
  return { ...(await getWhenReady<LabelDoubts>('doubts', stop)), seen };
}

export function CheckView() {
  const check = useLoaded(runCheck, null);
  return (
    <Loaded from={check} name="the doubtful labels" waiting={<WaitingForFolder text="Checking the labels…" />}>
      {(value) => <Doubts check={value} again={check.retry} />}
    </Loaded>
  );
}
