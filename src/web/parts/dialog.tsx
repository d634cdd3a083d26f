import type { ComponentChildren } from 'preact';
import { useLayoutEffect, useRef } from 'preact/hooks';
import { Banner } from './banner.js';
import { Button } from './button.js';
import { ShortName } from './short-name.js';
import { Toast } from './toast.js';

interface DialogProps {
  title: string;
  class?: string;
  /** It goes back to its top when this changes. */
  subject?: unknown;
  /** Goes between the title and the button that closes it. */
  extras?: ComponentChildren;
  children: ComponentChildren;
  onClose(): void;
}

export function Dialog({ title, subject, extras, children, onClose, class: look }: DialogProps) {
  const dialog = useRef<HTMLDialogElement>(null);
  useLayoutEffect(() => {
    const element = dialog.current as HTMLDialogElement;
    element.showModal();
    element.focus();
    // Closing gives the focus back.
    return () => element.close();
  }, []);
  const body = useRef<HTMLDivElement>(null);
  useLayoutEffect(() => body.current?.scrollTo(0, 0), [subject]);
  return (
    <dialog
      ref={dialog}
      class={look}
      aria-label={title}
      tabIndex={-1}
      onCancel={onClose}
      // A dialog that shrinks may leave its backdrop under the second half of a double click.
      onMouseDown={(event) => event.target === dialog.current && event.detail <= 1 && onClose()}
    >
      <header>
        <h2>
          <ShortName text={title} />
        </h2>
        {extras}
        <Button icon="close" title="Close" onClick={onClose} />
      </header>
      <Banner />
      <div ref={body} class="dialog-body">
        {children}
      </div>
      <Toast />
    </dialog>
  );
}
