// A list of meshes of any length. Only the rows in sight exist.
import { useLayoutEffect, useRef, useState } from 'preact/hooks';
import { press, useSize } from '../hooks.js';
import { lookAlikes, select, selection, toggle } from '../state/filter.js';
import { remembered } from '../state/remembered.js';
import { openMesh } from '../state/route.js';
import type { Row } from '../state/rows.js';
import { Icon } from './icon.js';
import { TileFace } from './tile.js';

/** In pixels. A narrow list has smaller tiles. */
const TILE = { usual: 148, narrow: 112 };
const NARROW = 560;
const GAP = 12;
const CAPTION = 52;
const SPARE_ROWS = 1;

interface GridProps {
  rows: Row[];
  /** The list goes back to its start when this changes. */
  subject: unknown;
  /** Whether it returns to where it was when it last had this subject, which must then be text. */
  keepsPlace?: boolean;
  /** Whether more rows are on their way, so that it is too soon to return. */
  isFilling?: boolean;
  /** The mesh that the keys are on. */
  cursor?: string;
  onCursor(id: string): void;
}

/** How far the gallery was scrolled, in meshes, so that it holds at any width. */
const scrolled = remembered('scroll', { subject: '', place: 0 });

export function Grid({ rows, subject, keepsPlace, isFilling, cursor, onCursor }: GridProps) {
  const scroller = useRef<HTMLDivElement>(null);
  const { width, height } = useSize(scroller);
  const columns = Math.max(2, Math.floor((width + GAP) / (GAP + (width < NARROW ? TILE.narrow : TILE.usual))));
  const side = Math.max(0, (width + GAP) / columns - GAP);
  const pitch = Math.round(side) + CAPTION + GAP;
  const [topRow, setTopRow] = useState(0);
  const rowsInSight = Math.ceil(height / pitch) + 1;
  const first = Math.max(0, topRow - SPARE_ROWS) * columns;
  const inSight = width > 0 ? rows.slice(first, (topRow + rowsInSight + SPARE_ROWS) * columns) : [];
  const follow = () => setTopRow(Math.floor((scroller.current?.scrollTop ?? 0) / pitch));
  const placed = useRef<unknown>(undefined);
  useLayoutEffect(() => {
    const saved = scrolled.peek();
    const place = keepsPlace && saved.subject === subject ? saved.place : 0;
    if (placed.current !== subject && width > 0 && !(isFilling && place > 0)) {
      placed.current = subject;
      scroller.current?.scrollTo(0, Math.round((place / columns) * pitch));
      remember();
    }
    follow();
  });
  const remember = () => {
    if (keepsPlace && placed.current === subject)
      scrolled.value = { subject: subject as string, place: ((scroller.current?.scrollTop ?? 0) / pitch) * columns };
  };
  const open = ({ id }: Row) =>
    openMesh(
      id,
      rows.map((row) => row.id),
    );

  // A mesh that is labelled may leave the list, and the keys then go on from where it was.
  const lastPlace = useRef(0);
  const place = () => {
    const found = rows.findIndex(({ id }) => id === cursor);
    return found < 0 ? Math.min(lastPlace.current, rows.length - 1) : found;
  };
  const moveTo = (wanted: number, extend: boolean) => {
    const [from, to] = [place(), Math.max(0, Math.min(rows.length - 1, wanted))];
    if (extend) select(rows.slice(Math.min(from, to), Math.max(from, to) + 1), selection.value);
    lastPlace.current = to;
    onCursor(rows[to].id);
    return to;
  };
  const step = (count: number) => (event: KeyboardEvent) => {
    const isPlaced = rows.some(({ id }) => id === cursor) || Math.abs(count) > columns;
    const top = Math.floor(moveTo(place() + (isPlaced ? count : 0), event.shiftKey) / columns) * pitch;
    const element = scroller.current as HTMLElement;
    element.scrollTop = Math.min(top, Math.max(element.scrollTop, top + pitch - height));
  };
  const page = Math.max(1, rowsInSight - 2) * columns;
  const keys = {
    ...{ ArrowLeft: step(-1), ArrowRight: step(1), ArrowUp: step(-columns), ArrowDown: step(columns) },
    ...{ PageUp: step(-page), PageDown: step(page), Home: step(-Infinity), End: step(Infinity) },
    ' ': () => toggle(rows[moveTo(place(), false)]),
    Enter: () => open(rows[place()]),
  };
  const onClick = (event: MouseEvent, at: number) => {
    moveTo(at, event.shiftKey);
    if ((event.target as Element).closest('.open')) open(rows[at]);
    else if (!event.shiftKey) toggle(rows[at]);
  };

  return (
    <div
      ref={scroller}
      class="grid"
      role="listbox"
      aria-label="Meshes"
      aria-multiselectable="true"
      aria-activedescendant={inSight.some(({ id }) => id === cursor) ? `mesh-${cursor}` : undefined}
      tabIndex={0}
      onScroll={() => {
        follow();
        remember();
      }}
      onKeyDown={(event) => press(keys, event)}
    >
      <div role="presentation" style={{ height: `${Math.ceil(rows.length / columns) * pitch}px` }}>
        {inSight.map((row, offset) => {
          const at = first + offset;
          return (
            // biome-ignore lint/a11y/useFocusableInteractive lint/a11y/useKeyWithClickEvents: the list has the focus and the keys
            <div
              key={row.id}
              id={`mesh-${row.id}`}
              class={row.id === cursor ? 'tile cursor' : 'tile'}
              role="option"
              aria-selected={selection.value.has(row.id)}
              aria-posinset={at + 1}
              aria-setsize={rows.length}
              style={{
                left: `${(at % columns) * (side + GAP)}px`,
                top: `${Math.floor(at / columns) * pitch}px`,
                width: `${side}px`,
                height: `${pitch - GAP}px`,
              }}
              onClick={(event) => onClick(event, at)}
              onDblClick={() => open(row)}
            >
              <TileFace mesh={row} />
              {lookAlikes.value.has(row.id) && <span class="score alike">Look-alike</span>}
              <span class="corner tick">
                <Icon name="check" />
              </span>
              <span class="corner open" title="Open">
                <Icon name="open" />
              </span>
            </div>
          );
        })}
      </div>
    </div>
  );
}
