import { signal } from '@preact/signals';
import { sentence } from '../text.js';

export interface Notice {
  text: string;
  isError?: boolean;
  action?: { name: string; shortcut?: string; run(): void };
}

const SHOWN_MILLISECONDS = 5000;

export const notice = signal<Notice | undefined>(undefined);

export function announce(next: Notice): void {
  notice.value = next;
  setTimeout(
    () => {
      if (notice.value === next) notice.value = undefined;
    },
    (next.isError ? 2 : 1) * SHOWN_MILLISECONDS,
  );
}

export function announceError(error: Error): void {
  announce({ text: sentence(error.message), isError: true });
}
