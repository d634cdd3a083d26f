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
  onClick?(): void;
}

export function Button({ children, icon, shortcut, pressed, class: look = '', ...rest }: ButtonProps) {
  return (
    <button type="button" class={`button ${children ? '' : 'bare '}${look}`} aria-pressed={pressed} {...rest}>
      {icon && <Icon name={icon} />}
      {children && <span>{children}</span>}
      {shortcut && <kbd aria-hidden="true">{shortcut}</kbd>}
    </button>
  );
}
