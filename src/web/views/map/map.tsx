import { useState } from 'preact/hooks';
import { useLoaded } from '../../hooks.js';
import { Button } from '../../parts/button.js';
import { Grid } from '../../parts/grid.js';
import { SelectionBar } from '../../parts/selection-bar.js';
import { Loaded, WaitingForFolder } from '../../parts/states.js';
import { Toolbar } from '../../parts/toolbar.js';
import { leftOut, selection, shown } from '../../state/filter.js';
import { remembered } from '../../state/remembered.js';
import { shapesRevision } from '../../state/server.js';
import { loadPlaces } from './layout.js';
import { MapSurface } from './surface.js';

const look = remembered('map', { showsPictures: true });

export function MapView() {
  const { showsPictures } = look.value;
  const caught = shown.value.filter(({ id }) => selection.value.has(id) || leftOut.value.has(id));
  const [cursor, setCursor] = useState<string>();
  const revision = shapesRevision.value;
  const places = useLoaded((signal) => loadPlaces(revision, signal), revision);
  return (
    <>
      <Toolbar>
        <Button
          pressed={showsPictures}
          onClick={() => {
            look.value = { showsPictures: !showsPictures };
          }}
        >
          Pictures
        </Button>
      </Toolbar>
      <Loaded from={places} name="the map" waiting={<WaitingForFolder text="Placing similar meshes together…" />}>
        {(value) => (
          <div class="map-view">
            <MapSurface places={value} showsPictures={showsPictures} />
            <div class="caught">
              {caught.length > 0 ? (
                <Grid rows={caught} subject={value} cursor={cursor} onCursor={setCursor} />
              ) : (
                <p>The meshes that you select show here. Click one to leave it out.</p>
              )}
            </div>
          </div>
        )}
      </Loaded>
      <SelectionBar />
    </>
  );
}
