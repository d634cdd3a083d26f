import { useState } from 'preact/hooks';
import { Button } from '../parts/button.js';
import { Grid } from '../parts/grid.js';
import { SelectionBar } from '../parts/selection-bar.js';
import { Empty } from '../parts/states.js';
import { Choice, Toolbar } from '../parts/toolbar.js';
import { filter, NO_FILTER, ORDERS, select, setFilter, shown } from '../state/filter.js';
import { go } from '../state/route.js';
import { labelledCount } from '../state/rows.js';
import { status } from '../state/server.js';

function FirstSteps() {
  return (
    <div class="hint">
      <p>
        {labelledCount.value === 0 ? (
          <>
            <strong>Select a few meshes of one kind, and name them.</strong> From the second kind on, the rest get
            suggestions.
          </>
        ) : (
          <>
            <strong>Now name a second kind.</strong> Suggestions for the rest then follow.
          </>
        )}
      </p>
      <Button onClick={() => go('review')}>Start with typical meshes</Button>
    </div>
  );
}

export function GalleryView() {
  const [cursor, setCursor] = useState<string>();
  const { model, collection } = status.value ?? {};
  return (
    <>
      <Toolbar>
        <Choice<keyof typeof ORDERS>
          title="Order"
          table={ORDERS}
          value={filter.value.order}
          onChange={(order) => setFilter({ order })}
        />
        <Button class="wide-only" disabled={shown.value.length === 0} onClick={() => select(shown.value)}>
          Select all
        </Button>
      </Toolbar>
      {!model && !collection?.problem && <FirstSteps />}
      {shown.value.length > 0 ? (
        <Grid rows={shown.value} subject={filter.value} cursor={cursor} onCursor={setCursor} />
      ) : (
        <Empty icon="search" title="No mesh matches">
          <Button onClick={() => setFilter(NO_FILTER)}>Clear the filters</Button>
        </Empty>
      )}
      <SelectionBar fallback={shown.value.find(({ id }) => id === cursor)} />
    </>
  );
}
