import { labelColour } from '../colours.js';
import type { Row } from '../state/rows.js';
import { percent } from '../text.js';

export function Dot({ label }: { label: string }) {
  return <span class="dot" style={{ '--colour': labelColour(label) }} />;
}

/** A label is solid, and a suggestion is an outline with its probability. */
export function Tag({ mesh: { label, suggestion } }: { mesh: Pick<Row, 'label' | 'suggestion'> }) {
  if (suggestion?.unknown) return <span class="tag none">Unlike the labels</span>;
  const name = label ?? suggestion?.label;
  if (name === undefined) return <span class="tag none">No label</span>;
  return (
    <span class={suggestion ? 'tag suggested' : 'tag labelled'} style={{ '--colour': labelColour(name) }}>
      <span class="dot" />
      <span class="clip">{name}</span>
      {suggestion && <small>{percent(suggestion.probability)}</small>}
    </span>
  );
}
