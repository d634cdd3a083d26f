import { notice } from '../state/notice.js';
import { Button } from './button.js';

export function Toast() {
  const { text, isError, action } = notice.value ?? {};
  return (
    <div class={isError ? 'toast error' : 'toast'} role="status">
      {text && <span>{text}</span>}
      {action && (
        <Button shortcut={action.shortcut} isSingle onClick={action.run}>
          {action.name}
        </Button>
      )}
    </div>
  );
}
