import { notice } from '../state/notice.js';
import { Button } from './button.js';

export function Toast() {
  const { text, isError, undo } = notice.value ?? {};
  return (
    <div class={isError ? 'toast error' : 'toast'} role="status">
      {text && <span>{text}</span>}
      {undo && (
        <Button shortcut="U" onClick={undo}>
          Undo
        </Button>
      )}
    </div>
  );
}
