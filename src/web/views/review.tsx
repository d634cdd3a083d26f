// One mesh at a time, the most informative first.
import { useRef } from 'preact/hooks';
import type { LabelOrigin, MeshDetail, ShownMesh } from '../../server/wire.js';
import { getJson, getPacked, getWhenReady } from '../api.js';
import { useKeys, useLoaded } from '../hooks.js';
import { Button } from '../parts/button.js';
import { Hits } from '../parts/hits.js';
import { focusView, offersFor } from '../parts/label-input.js';
import { Labeller, rankedLabels } from '../parts/labeller.js';
import { Empty, Loaded, WaitingForFolder } from '../parts/states.js';
import { Viewer } from '../parts/viewer.js';
import { draftOf, setDraft } from '../state/drafts.js';
import { setLabel } from '../state/labelling.js';
import { go } from '../state/route.js';
import { labelledCount, type Row, rows, rowsById } from '../state/rows.js';
import { busyCount } from '../state/saving.js';
import { shapesRevision, status, suggestions } from '../state/server.js';
import { skip, skipped, undone } from '../state/steps.js';
import { fileName, meshCount, number } from '../text.js';

const SIMILAR = 6;
/** One model knows little after two labels, so typical meshes come first until there are this many. */
const TYPICAL_LABELS = 20;

/** A question waits this long for the model to learn from the last answer. */
const LEARNING_MILLISECONDS = 800;
const LOOK_MILLISECONDS = 20;

/** It is loaded once for each mesh, so that its choices never move under a key or the pointer. */
function useQuestion(id: string) {
  const load = async (signal: AbortSignal) => {
    const end = performance.now() + LEARNING_MILLISECONDS;
    while ((busyCount.value > 0 || status.value?.collection?.learning) && performance.now() < end)
      await new Promise((resolve) => setTimeout(resolve, LOOK_MILLISECONDS));
    return getJson<MeshDetail>(`meshes/${id}`, { signal });
  };
  return useLoaded(load, id, Boolean(status.value?.model));
}

function Question({ row, isTypical }: { row: Row; isTypical: boolean }) {
  const { id } = row;
  const panel = useRef<HTMLDivElement>(null);
  const detail = useQuestion(id);
  const shape = useLoaded((stop) => getPacked<ShownMesh>(`meshes/${id}/surface`, { signal: stop }), id);
  // Nothing is accepted before it has been shown.
  const classification = detail.value?.classification;
  const answer = (label: string, origin?: LabelOrigin) => {
    focusView(panel.current as Element);
    setDraft(id, '');
    setLabel([row], label, origin);
  };
  const pass = () => {
    focusView(panel.current as Element);
    skip(`the skip of ${fileName(row.path)}`, id);
  };
  // As in the gallery, a mesh that is unlike everything labelled has no suggestion to accept.
  const suggested = classification?.unknown === false && { label: classification.label, origin: 'accepted' as const };
  const offer = draftOf(id).trim() === '' ? suggested : offersFor(draftOf(id), rankedLabels(classification))[0];
  const accept = () => offer && answer(offer.label, offer.origin);
  const onAccept = (event: KeyboardEvent) => event.repeat || accept();
  useKeys({ Enter: onAccept, 'Ctrl+Enter': onAccept, ArrowRight: pass });
  const [done, total] = [labelledCount.value, rows.value.length];
  return (
    <div class="sheet review" ref={panel}>
      <div class="stage">
        <Viewer from={shape} picture={(value) => ({ layers: [{ shape: value }] })} />
        <p class="caption clip">{row.path}</p>
      </div>
      <div class="question">
        <h2>What is this?</h2>
        <p class="quiet wide-only">
          {isTypical
            ? 'A typical mesh of a group of similar ones. Name a few to get started.'
            : 'The model doubts this one, so your answer teaches it most.'}
        </p>
        <Labeller id={id} classification={classification} onLabel={answer} />
        <div class="line">
          {offer && (
            <Button class="primary" shortcut="↵" isSingle onClick={accept}>
              Accept “{offer.label}”
            </Button>
          )}
          <Button shortcut="→" isSingle onClick={pass}>
            Skip
          </Button>
        </div>
        <label class="tally">
          <progress value={done} max={total} />
          {number(done)} of {number(total)} labelled
        </label>
      </div>
      <section>
        <h3>Most similar</h3>
        <Loaded from={detail} name="its neighbours">
          {({ similar }) => <Hits hits={similar.slice(0, SIMILAR)} />}
        </Loaded>
      </section>
    </div>
  );
}

function Finished() {
  const left = rows.value.length - labelledCount.value;
  const again = () => {
    skipped.value = new Set();
  };
  return (
    <Empty icon="check" title={left > 0 ? 'Nothing more to review' : 'Every mesh has a label'}>
      <p>
        {left > 0
          ? `You skipped ${meshCount(left)}.`
          : 'Export the labels, or a model that sorts new meshes the same way.'}
      </p>
      {left > 0 ? (
        <Button onClick={again}>Review those</Button>
      ) : (
        <Button onClick={() => go('gallery')}>Back to the gallery</Button>
      )}
    </Empty>
  );
}

export function ReviewView() {
  const isStarting = suggestions.value.size === 0 || labelledCount.value < TYPICAL_LABELS;
  const typical = useLoaded(
    async (stop) => (isStarting ? (await getWhenReady<{ ids: string[] }>('typical', stop)).ids : []),
    isStarting,
    shapesRevision.value,
  );
  // The mesh on show stays until it is answered, though new suggestions reorder the queue behind it.
  const current = useRef<{ id: string; isTypical: boolean } | undefined>(undefined);
  const seenUndo = useRef(undone.value);
  if (undone.value !== seenUndo.current) current.current = undone.value && { ...undone.value, isTypical: isStarting };
  seenUndo.current = undone.value;

  const isOpen = (id: string) => rowsById.value.get(id)?.label === null && !skipped.value.has(id);
  if (isStarting && !typical.value && labelledCount.value < rows.value.length)
    return (
      <Loaded from={typical} name="the queue" waiting={<WaitingForFolder text="Finding typical meshes…" />}>
        {() => null}
      </Loaded>
    );
  if (!current.current || !isOpen(current.current.id)) {
    const first = typical.value?.find(isOpen);
    const id = first ?? [...suggestions.value.keys(), ...rowsById.value.keys()].find(isOpen);
    current.current = id === undefined ? undefined : { id, isTypical: first !== undefined || isStarting };
  }
  const row = current.current && rowsById.value.get(current.current.id);
  return row ? <Question row={row} isTypical={current.current?.isTypical === true} /> : <Finished />;
}
