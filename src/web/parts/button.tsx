import type { ComponentChildren } from 'preact';
import { Icon, type IconName } from './icon.js';

interface ButtonProps {
  children?: ComponentChildren;
  icon?: IconName;
  /** Names a button that has only an icon. */
  title?: string;
  shortcut?: string;
  class?: string;
  disabled?: boolean;
  pressed?: boolean;
  popoverTarget?: string;
  /** Ignores the second half of a double click, which was aimed at whatever was here before. */
  isSingle?: boolean;
  onClick?(): void;
}

export function Button({
  children,
  icon,
  shortcut,
  pressed,
  isSingle,
  onClick,
  class: look = '',
  ...rest
}: ButtonProps) {
  return (
    <button
      type="button"
      class={`button ${children ? '' : 'bare '}${look}`}
      aria-pressed={pressed}
      onClick={({ detail }) => (isSingle && detail > 1) || onClick?.()}
      {...rest}
    >
      {icon && <Icon name={icon} />}
      {children && <span>{children}</span>}
      {shortcut && <kbd aria-hidden="true">{shortcut}</kbd>}
    </button>
  );
}
