// Classifies the meshes that were dropped on the page, and finds their like.
import { ShortName } from '../parts/short-name.js';
import '../styles/identify.css';
import { useEffect, useRef, useState } from 'preact/hooks';
import type { Classification, ServedHit, ShownMesh } from '../../server/wire.js';
import { getJson, getPacked } from '../api.js';
import { useLoaded } from '../hooks.js';
import { Button } from '../parts/button.js';
import { Hits } from '../parts/hits.js';
import { Ranking } from '../parts/ranking.js';
import { Empty, Failure, Loaded, Waiting } from '../parts/states.js';
import { Dot, Tag } from '../parts/tag.js';
import { Viewer } from '../parts/viewer.js';
import type { Drop, DroppedFile } from '../state/dropped-files.js';
import {
  type Answer,
  answerAll,
  answers,
  chosen,
  currentModel,
  drop,
  forgetFailures,
  identify,
  isOutdated,
  send,
} from '../state/identifying.js';
import { isIndexing, shapesRevision, status } from '../state/server.js';
import { fileName, meshCount, number } from '../text.js';

const NAMED_CLASSES = 40;
/** The list grows by this many rows at a time. */
const LISTED = 200;

function Chooser({ isFolder, children }: { isFolder?: boolean; children: string }) {
  const input = useRef<HTMLInputElement>(null);
  return (
    <>
      <Button icon={isFolder ? 'folder' : 'identify'} onClick={() => input.current?.click()}>
        {children}
      </Button>
      <input
        ref={input}
        type="file"
        multiple
        hidden
        {...(isFolder && { webkitdirectory: true })}
        onChange={({ currentTarget }) => {
          void identify(currentTarget.files);
          currentTarget.value = '';
        }}
      />
    </>
  );
}

function Choosers() {
  return (
    <div class="line choosers">
      <Chooser>Choose files</Chooser>
      <Chooser isFolder>Choose a folder</Chooser>
    </div>
  );
}

function Verdict({ classification }: { classification: Classification }) {
  return (
    <>
      <h2 class="clip">
        {classification.unknown
          ? classification.likelyUnit
            ? 'Check its unit'
            : 'Something new'
          : classification.label}
      </h2>
      <Ranking classification={classification} />
      {!status.value?.collection && <h3>Nearest examples</h3>}
      {!status.value?.collection &&
        classification.nearest.map(({ path, label, similarity }) => (
          <p class="entry" key={path} title={path}>
            <Dot label={label} />
            <span class="clip">{fileName(path)}</span>
            <span title="Similarity">{similarity.toFixed(2)}</span>
          </p>
        ))}
    </>
  );
}

function ShortAnswer({ answer }: { answer?: Answer }) {
  if (answer?.error) return <span class="tag none">{answer.model ? 'No answer yet' : 'Cannot read'}</span>;
  if (!status.value?.model) return null;
  if (!answer?.classification) return <span class="tag none">Waiting…</span>;
  const { label, unknown, ranking } = answer.classification;
  if (unknown) return <span class="tag none">Unknown</span>;
  return <Tag mesh={{ label: null, suggestion: { id: '', label, unknown, probability: ranking[0].probability } }} />;
}

function AnswerList({ meshes }: Drop) {
  const [shown, setShown] = useState(LISTED);
  const left = currentModel.value ? meshes.filter((mesh) => isOutdated(answers.value.get(mesh))).length : 0;
  return (
    <section class="identified">
      <h3>
        {meshCount(meshes.length)}
        {left > 0 && <span class="quiet"> · {number(left)} to go</span>}
      </h3>
      <div class="answers">
        {meshes.slice(0, shown).map((mesh, place) => (
          <button
            type="button"
            class="entry"
            key={place}
            title={mesh.path}
            aria-pressed={mesh === chosen.value}
            onClick={() => (chosen.value = mesh)}
          >
            <span class="clip">
              <ShortName text={fileName(mesh.path)} />
            </span>
            <ShortAnswer answer={answers.value.get(mesh)} />
          </button>
        ))}
        {shown < meshes.length && <Button onClick={() => setShown(shown + LISTED)}>Show more</Button>}
      </div>
    </section>
  );
}

function Kind({ answer, retry }: { answer?: Answer; retry(): void }) {
  if (!status.value?.model) return <p class="quiet">Label meshes of two kinds, and its kind will show here.</p>;
  if (answer?.error) return <Failure title="Cannot show its kind" error={answer.error} retry={retry} />;
  return answer?.classification ? <Verdict classification={answer.classification} /> : <Waiting text="Classifying…" />;
}

function Result({ mesh, from, retry }: { mesh: DroppedFile; from: Drop; retry(): void }) {
  const collection = status.value?.collection;
  const shape = useLoaded((stop) => send<ShownMesh>(getPacked, 'surface', mesh, from, stop), mesh);
  const found = useLoaded(
    async (stop) => (collection ? send<{ hits: ServedHit[] }>(getJson, 'search', mesh, from, stop) : null),
    mesh,
    isIndexing.value || shapesRevision.value,
  );
  if (shape.error)
    return (
      <section class="drop-zone">
        <Failure title={`Cannot read ${fileName(mesh.path)}`} error={shape.error} />
        <Choosers />
      </section>
    );
  return (
    <>
      <div class="stage">
        <Viewer from={shape} picture={(value) => ({ layers: [{ shape: value }] })} />
        <p class="caption clip">{mesh.path}</p>
      </div>
      <div class="question">
        <Kind answer={answers.value.get(mesh)} retry={retry} />
        <Choosers />
      </div>
      {collection && (
        <section>
          <h3>
            Most similar in {collection.name}
            {isIndexing.value && ', so far'}
          </h3>
          <Loaded from={found} name="its neighbours">
            {(value) => value && <Hits hits={value.hits} />}
          </Loaded>
        </section>
      )}
    </>
  );
}

function Results({ from }: { from: Drop }) {
  const [attempt, setAttempt] = useState(0);
  useEffect(() => {
    const stop = new AbortController();
    forgetFailures();
    void answerAll(from, stop.signal);
    return () => stop.abort();
  }, [from, currentModel.value, attempt]);
  return (
    <div class="sheet review">
      {from.meshes.length > 1 && <AnswerList {...from} />}
      {chosen.value && <Result mesh={chosen.value} from={from} retry={() => setAttempt(attempt + 1)} />}
    </div>
  );
}

export function IdentifyView() {
  if (drop.value === 'opening') return <Waiting text="Opening…" />;
  if (drop.value instanceof Error)
    return (
      <div class="drop-zone">
        <Failure title="Cannot open that" error={drop.value} />
        <Choosers />
      </div>
    );
  if (drop.value) return <Results from={drop.value} />;
  const { model, collection } = status.value ?? {};
  const classes = collection ? [] : (model?.classes ?? []);
  return (
    <div class="drop-zone">
      <Empty icon="identify" title="Drop meshes, a folder or a zip anywhere on this page">
        <p>{collection ? 'See what it is, and which of your meshes are like it.' : 'See which of these it is.'}</p>
        {classes.length > 0 && (
          <p>
            {classes.slice(0, NAMED_CLASSES).join(', ')}
            {classes.length > NAMED_CLASSES && ` and ${classes.length - NAMED_CLASSES} more`}
          </p>
        )}
      </Empty>
      <Choosers />
      <small>STL, OBJ, PLY, OFF, 3MF, glTF, STEP, IGES, FBX, DAE, USDZ or a point cloud. No file is kept.</small>
    </div>
  );
}
