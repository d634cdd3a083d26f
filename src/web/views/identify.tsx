// Classifies a mesh that was dropped on the page, and finds its like.
import { signal } from '@preact/signals';
import { useRef } from 'preact/hooks';
import type { Classification, Hit, Shape } from '../../server/wire.js';
import { getJson, getPacked } from '../api.js';
import { useLoaded } from '../hooks.js';
import { Button } from '../parts/button.js';
import { Hits } from '../parts/hits.js';
import { Ranking } from '../parts/ranking.js';
import { Empty, Failure, Loaded, Waiting } from '../parts/states.js';
import { Dot } from '../parts/tag.js';
import { Viewer } from '../parts/viewer.js';
import { announce } from '../state/notice.js';
import { go } from '../state/route.js';
import { modelRevision, status } from '../state/server.js';
import { fileName } from '../text.js';

const HITS = 12;
const NAMED_CLASSES = 40;

const dropped = signal<File | undefined>(undefined);

export function identify(files?: FileList | null): void {
  if (!files?.length) return;
  if (files.length > 1) announce({ text: `One mesh at a time: this is ${files[0].name}` });
  dropped.value = files[0];
  go('identify');
}

function Chooser({ children }: { children: string }) {
  const input = useRef<HTMLInputElement>(null);
  return (
    <>
      <Button icon="identify" onClick={() => input.current?.click()}>
        {children}
      </Button>
      <input
        ref={input}
        type="file"
        hidden
        onChange={({ currentTarget }) => {
          identify(currentTarget.files);
          currentTarget.value = '';
        }}
      />
    </>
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

function Result({ file }: { file: File }) {
  const { model, collection, maxUploadBytes = Infinity } = status.value ?? {};
  const send = async <Value,>(get: typeof getJson, route: string, stop: AbortSignal) => {
    if (file.size > maxUploadBytes)
      throw new Error(
        `it is past the limit of ${maxUploadBytes / 2 ** 20} MB; start the server with a higher --max-upload`,
      );
    const query = new URLSearchParams({ name: file.name, top: `${HITS}` });
    return get<Value>(`${route}?${query}`, { method: 'POST', body: file, signal: stop });
  };
  const shape = useLoaded((stop) => send<Shape>(getPacked, 'surface', stop), file);
  const verdict = useLoaded(
    async (stop) => (model ? send<Classification>(getJson, 'classify', stop) : null),
    file,
    modelRevision.value,
  );
  const found = useLoaded(async (stop) => (collection ? send<{ hits: Hit[] }>(getJson, 'search', stop) : null), file);
  if (shape.error)
    return (
      <div class="drop-zone">
        <Failure title={`Cannot read ${file.name}`} error={shape.error} />
        <Chooser>Choose another file</Chooser>
      </div>
    );
  return (
    <div class="sheet review">
      <div class="stage">
        <Viewer from={shape} picture={(value) => ({ layers: [{ shape: value }] })} />
        <p class="caption clip">{file.name}</p>
      </div>
      <div class="question">
        <Loaded from={verdict} name="its kind" waiting={<Waiting text="Classifying…" />}>
          {(value) =>
            value ? (
              <Verdict classification={value} />
            ) : (
              <p class="quiet">Label meshes of two kinds, and its kind will show here.</p>
            )
          }
        </Loaded>
        <Chooser>Choose another file</Chooser>
      </div>
      {collection && (
        <section>
          <h3>Most similar in {collection.name}</h3>
          <Loaded from={found} name="its neighbours">
            {(value) => value && <Hits hits={value.hits} />}
          </Loaded>
        </section>
      )}
    </div>
  );
}

export function IdentifyView() {
  if (dropped.value) return <Result file={dropped.value} />;
  const { model, collection } = status.value ?? {};
  const classes = collection ? [] : (model?.classes ?? []);
  return (
    <div class="drop-zone">
      <Empty icon="identify" title="Drop a mesh anywhere on this page">
        <p>{collection ? 'See what it is, and which of your meshes are like it.' : 'See which of these it is.'}</p>
        {classes.length > 0 && (
          <p>
            {classes.slice(0, NAMED_CLASSES).join(', ')}
            {classes.length > NAMED_CLASSES && ` and ${classes.length - NAMED_CLASSES} more`}
          </p>
        )}
      </Empty>
      <Chooser>Choose a file</Chooser>
      <small>STL, OBJ, PLY, OFF, 3MF, GLB, STEP, IGES, FBX, DAE, USDZ or a point cloud. The file is not kept.</small>
    </div>
  );
}
