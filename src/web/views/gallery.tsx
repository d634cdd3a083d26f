import { useState } from 'preact/hooks';
import { Button } from '../parts/button.js';
import { Grid } from '../parts/grid.js';
import { SelectionBar } from '../parts/selection-bar.js';
import { SortDialog } from '../parts/sort-dialog.js';
import { Empty, Loaded, Waiting, WaitingForFolder } from '../parts/states.js';
import { Choice, Toolbar } from '../parts/toolbar.js';
import { filter, NO_FILTER, ORDERS, select, setFilter, shown } from '../state/filter.js';
import { families, isFinding, openFamilyId } from '../state/finding.js';
import { go, viewPart } from '../state/route.js';
import { labelledCount } from '../state/rows.js';
import { status } from '../state/server.js';
import { FamilyBar, FamilyCount, FamilyList, showFamilies, useFamilies } from './families.js';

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

function NoMatch() {
  if (isFinding.value) return <Waiting />;
  return (
    <Empty icon="search" title="No mesh matches">
      <Button onClick={() => setFilter(NO_FILTER)}>Clear the filters</Button>
    </Empty>
  );
}

function Meshes() {
  const [cursor, setCursor] = useState<string>();
  const subject = JSON.stringify([
    Object.entries(filter.value)
      .filter(([, value]) => value)
      .sort(),
    openFamilyId.value,
  ]);
  return (
    <>
      {shown.value.length > 0 ? (
        <Grid
          rows={shown.value}
          subject={subject}
          keepsPlace
          isFilling={isFinding.value}
          cursor={cursor}
          onCursor={setCursor}
        />
      ) : (
        <NoMatch />
      )}
      <SelectionBar fallback={shown.value.find(({ id }) => id === cursor)} />
    </>
  );
}

function Families({ isListed }: { isListed: boolean }) {
  if (isListed) return shown.value.length > 0 ? <FamilyList /> : <NoMatch />;
  return (
    <>
      <FamilyBar />
      <Meshes />
    </>
  );
}

export function GalleryView() {
  const [isSorting, setIsSorting] = useState(false);
  const { model, collection } = status.value ?? {};
  const isListed = viewPart.value.has('families');
  const byFamily = isListed || openFamilyId.value !== undefined;
  const loading = useFamilies(byFamily);
  return (
    <>
      <Toolbar>
        {isListed ? (
          <FamilyCount />
        ) : (
          <Choice<keyof typeof ORDERS>
            title="Order"
            table={ORDERS}
            value={filter.value.order}
            onChange={(order) => setFilter({ order })}
          />
        )}
        <Button pressed={byFamily} onClick={byFamily ? () => go('gallery') : showFamilies}>
          Families
        </Button>
        <Button
          icon="folder"
          title="Sort into folders"
          disabled={shown.value.length === 0}
          onClick={() => setIsSorting(true)}
        >
          Sort…
        </Button>
        <Button class="wide-only" disabled={isListed || shown.value.length === 0} onClick={() => select(shown.value)}>
          Select all
        </Button>
      </Toolbar>
      {byFamily ? (
        <Loaded from={loading} name="the families" waiting={<WaitingForFolder text="Grouping similar meshes…" />}>
          {() => families.value && <Families isListed={isListed} />}
        </Loaded>
      ) : (
        <>
          {!model && !collection?.problem && !filter.value.text && <FirstSteps />}
          <Meshes />
        </>
      )}
      {isSorting && <SortDialog offersFamilies={byFamily} onClose={() => setIsSorting(false)} />}
    </>
  );
}
