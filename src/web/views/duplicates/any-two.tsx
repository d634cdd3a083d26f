// Compares two meshes that the user names.
import { useId, useState } from 'preact/hooks';
import { Dialog } from '../../parts/dialog.js';
import { rows } from '../../state/rows.js';
import { Comparison } from './comparison.js';

const OFFERED = 50;

/** The mesh with that path, or the only one whose path holds the text. */
function meshFor(text: string) {
  const matches = rows.value.filter(({ path }) => path.toLowerCase().includes(text.trim().toLowerCase()));
  return {
    matches,
    mesh: matches.find(({ path }) => path === text) ?? (matches.length === 1 ? matches[0] : undefined),
  };
}

function MeshField({ label, text, onInput }: { label: string; text: string; onInput(text: string): void }) {
  const list = useId();
  const { matches, mesh } = meshFor(text);
  return (
    <label>
      {label}
      <input
        list={list}
        value={text}
        placeholder="Part of its name"
        onInput={({ currentTarget }) => onInput(currentTarget.value)}
      />
      <datalist id={list}>
        {matches.slice(0, OFFERED).map(({ id, path }) => (
          <option key={id} value={path} />
        ))}
      </datalist>
      <small class="clip">
        {mesh?.path ??
          (matches.length === 0 ? 'No mesh has that name.' : 'Type until one mesh is left, or choose one.')}
      </small>
    </label>
  );
}

export function AnyTwo({ onClose }: { onClose(): void }) {
  const [texts, setTexts] = useState(['', '']);
  const [first, second] = texts.map((text) => meshFor(text).mesh);
  return (
    <Dialog title="Compare two meshes" class="any-two" onClose={onClose}>
      <div class="mesh-fields">
        {['First mesh', 'Second mesh'].map((label, side) => (
          <MeshField
            key={label}
            label={label}
            text={texts[side]}
            onInput={(text) => setTexts(texts.with(side, text))}
          />
        ))}
      </div>
      {first && second && <Comparison first={first} second={second} />}
    </Dialog>
  );
}
