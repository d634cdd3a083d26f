// One mesh, over whichever view is open.
import { useState } from 'preact/hooks';
import type { Histogram, Inspection, MeshDetail, Views } from '../../server/wire.js';
import { getJson, getPacked } from '../api.js';
import { HEAT } from '../colours.js';
import { useKeys, useLoaded } from '../hooks.js';
import { Button } from '../parts/button.js';
import { FeatureHistograms, HeatMap } from '../parts/charts.js';
import { Dialog } from '../parts/dialog.js';
import { Facts } from '../parts/facts.js';
import { Hits } from '../parts/hits.js';
import { Labeller } from '../parts/labeller.js';
import { isRelative, Relatives } from '../parts/relatives.js';
import { Empty, Loaded, Waiting } from '../parts/states.js';
import { Tag } from '../parts/tag.js';
import { Legend, Viewer } from '../parts/viewer.js';
import { shown } from '../state/filter.js';
import { accept, setLabel } from '../state/labelling.js';
import { openList, openMesh, stepTo } from '../state/route.js';
import { type Row, rowsById } from '../state/rows.js';
import { isIndexing, modelRevision } from '../state/server.js';

const CONTOURS = 16;

function Stage({ id, isCloud }: { id: string; isCloud: boolean }) {
  const [wanted, setMode] = useState<'surface' | 'geodesics'>('surface');
  const mode = isCloud ? 'surface' : wanted;
  const [choice, setChoice] = useState({ id, feature: 0 });
  const chosen = choice.id === id ? choice.feature : 0;
  const path = `meshes/${id}/${mode}`;
  const shape = useLoaded(
    (signal) => getPacked<Views['surface'] & Partial<Views['geodesics']>>(path, { signal }),
    path,
  );
  const features = shape.value?.features;
  const paint = features && { values: features[chosen].distances, most: 255, ramp: HEAT, contours: CONTOURS };
  const markers = features && { vertices: features.map(({ vertex }) => vertex), chosen };
  return (
    <>
      <div class="stage">
        <Viewer from={shape} variant={chosen} picture={(value) => ({ layers: [{ shape: value, paint }], markers })} />
        {!isCloud && (
          <div class="switch">
            <Button pressed={mode === 'surface'} onClick={() => setMode('surface')}>
              Surface
            </Button>
            <Button pressed={mode === 'geodesics'} onClick={() => setMode('geodesics')}>
              Geodesic distance
            </Button>
          </div>
        )}
        {features && <Legend ramp={HEAT} low={`At point ${chosen + 1}`} high="farthest" />}
      </div>
      {features && (
        <section>
          <h3>
            Feature points <small>How much of the surface lies at each distance from an extremity</small>
          </h3>
          <FeatureHistograms features={features} chosen={chosen} onChoose={(feature) => setChoice({ id, feature })} />
        </section>
      )}
    </>
  );
}

function Contents({ row }: { row: Row }) {
  const { id } = row;
  const detail = useLoaded((signal) => getJson<MeshDetail>(`meshes/${id}`, { signal }), id, modelRevision.value);
  const facts = useLoaded((signal) => getJson<Inspection>(`meshes/${id}/inspection`, { signal }), id);
  const aad = useLoaded((signal) => getPacked<Histogram>(`meshes/${id}/aad`, { signal }), id);
  // Geodesics and proofs of a relation need faces.
  const isCloud = facts.value?.triangles === 0;
  const clear = () => setLabel([row], null);
  useKeys({ 'Ctrl+Enter': () => accept([row]), Delete: clear, Backspace: clear }, 'dialog');
  return (
    <div class="mesh">
      <div class="looks">
        <Stage id={id} isCloud={isCloud} />
        {facts.value && !isCloud && <Relatives id={id} similar={detail.value?.similar} />}
        <section>
          <h3>Most similar</h3>
          <Loaded from={detail} name="its neighbours">
            {({ similar }) => (
              <Hits hits={similar.every(isRelative) ? similar : similar.filter((hit) => !isRelative(hit))} />
            )}
          </Loaded>
        </section>
      </div>
      <div class="about">
        <section>
          <div class="line">
            <Tag mesh={row} />
            {row.label !== null && (
              <Button class="plain" onClick={clear}>
                Clear
              </Button>
            )}
          </div>
          <Labeller
            classification={detail.value?.classification}
            scope="dialog"
            onLabel={(label, origin) => setLabel([row], label, origin)}
          />
        </section>
        <section>
          <h3>File</h3>
          <Loaded from={facts} name="what it holds">
            {(value) => <Facts facts={value} />}
          </Loaded>
        </section>
        <section>
          <h3>
            AAD <small>Pairs of points, by distance and angle</small>
          </h3>
          <Loaded from={aad} name="its histogram">
            {(histogram) => <HeatMap histogram={histogram} />}
          </Loaded>
        </section>
      </div>
    </div>
  );
}

export function MeshView({ id }: { id: string }) {
  const row = rowsById.value.get(id);
  const list = openList.value ?? shown.value.map((each) => each.id);
  const present = list.filter((each) => each === id || rowsById.value.has(each));
  const place = present.indexOf(id);
  const [previous, next] = [-1, 1].map((by) => {
    const other = place < 0 ? undefined : present[place + by];
    return other === undefined ? undefined : () => stepTo(other, list);
  });
  useKeys({ ArrowLeft: previous, ArrowRight: next }, 'dialog');
  const steps = (
    <>
      <Button icon="previous" title="Previous mesh" disabled={!previous} onClick={previous} />
      <Button icon="next" title="Next mesh" disabled={!next} onClick={next} />
    </>
  );
  const absent = isIndexing.value ? <Waiting /> : <Empty icon="search" title="This mesh is no longer in the folder" />;
  return (
    <Dialog class="large" title={row?.path ?? 'Mesh'} subject={id} extras={steps} onClose={() => openMesh()}>
      {row ? <Contents row={row} /> : absent}
    </Dialog>
  );
}
