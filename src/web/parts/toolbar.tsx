import type { ComponentChildren } from 'preact';
import { CONFIDENCES, filter, isSidebarOpen, setFilter, shown } from '../state/filter.js';
import { rows } from '../state/rows.js';
import { number } from '../text.js';
import { Button } from './button.js';
import { SearchBox, SearchNote } from './search-box.js';

interface ChoiceProps<Name> {
  title: string;
  table: Record<Name & string, unknown>;
  value: Name & string;
  onChange(value: Name): void;
}

export function Choice<Name>({ title, table, value, onChange }: ChoiceProps<Name>) {
  return (
    <select aria-label={title} value={value} onChange={(event) => onChange(event.currentTarget.value as Name)}>
      {Object.keys(table).map((name) => (
        <option key={name}>{name}</option>
      ))}
    </select>
  );
}

export function Toolbar({ children }: { children?: ComponentChildren }) {
  const { confidence, kind, group } = filter.value;
  const [count, total] = [shown.value.length, rows.value.length];
  return (
    <>
      <div class="toolbar">
        <Button
          class="narrow-only"
          icon="filter"
          onClick={() => {
            isSidebarOpen.value = true;
          }}
        >
          {kind ?? group}
        </Button>
        <SearchBox />
        <Choice<keyof typeof CONFIDENCES>
          title="Confidence"
          table={CONFIDENCES}
          value={confidence}
          onChange={(value) => setFilter({ confidence: value })}
        />
        <span class="count">
          {count === total ? number(total) : `${number(count)} of ${number(total)}`}
          <span class="wide-only">{total === 1 ? ' mesh' : ' meshes'}</span>
        </span>
        {children}
      </div>
      <SearchNote />
    </>
  );
}
