import { Dialog } from './dialog.js';

const SHORTCUTS = {
  Labelling: {
    'A,…,Z': 'Type a label, and save it with Enter',
    'Ctrl Enter': 'Accept the suggestions',
    Delete: 'Clear the label',
    'Ctrl Z': 'Undo',
    'Ctrl Shift Z': 'Redo',
  },
  Gallery: {
    '←,→,↑,↓': 'Move; with Shift, select',
    Space: 'Select',
    'Ctrl A': 'Select all that are shown',
    Enter: 'Open the mesh',
    '/': 'Search',
  },
  Review: { Enter: 'Accept', '1,…,5': 'With Enter, choose a ranked label', '→': 'Skip' },
  'Map and 3D views': { '←,→,↑,↓': 'Move or turn', '+,−': 'Zoom', Enter: 'Select all in sight on the map' },
};

export function Shortcuts({ onClose }: { onClose(): void }) {
  return (
    <Dialog title="Keyboard" onClose={onClose}>
      <div class="shortcuts">
        {Object.entries(SHORTCUTS).map(([heading, keys]) => (
          <section key={heading}>
            <h3>{heading}</h3>
            {Object.entries(keys).map(([names, action]) => (
              <p key={names}>
                <span>{action}</span>
                {names.split(',').map((name) => (name === '…' ? name : <kbd key={name}>{name}</kbd>))}
              </p>
            ))}
          </section>
        ))}
      </div>
    </Dialog>
  );
}
