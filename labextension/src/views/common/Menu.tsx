import type { ComponentChildren } from 'preact';
import { useLayoutEffect, useRef, useState } from 'preact/hooks';
import { addStyles } from '../styles';
import styles from '../styles/menu.css';
import { Icon } from './controls';
import type { IconName } from './icons';

addStyles(styles);

const MARGIN = 6;

export interface MenuItem {
  label: string;
  icon?: IconName;
  danger?: boolean;
  /** Makes it a switch. */
  checked?: boolean;
  run: () => void;
}

/** Groups of items, with a line between them. What is falsy is left out. */
export type MenuGroups = (MenuItem | false | null | undefined | '')[][];

interface ListProps {
  label: string;
  groups: MenuGroups;
  opener: HTMLElement;
  onClose: () => void;
}

function MenuList({ label, groups, opener, onClose }: ListProps) {
  const list = useRef<HTMLDivElement>(null);
  const buttons = (): HTMLButtonElement[] => [...(list.current?.querySelectorAll('button') ?? [])];
  useLayoutEffect(() => {
    const menu = list.current;
    if (!menu) return;
    menu.showPopover();
    const { right, top, bottom } = opener.getBoundingClientRect();
    const fitsBelow = bottom + menu.offsetHeight + MARGIN < innerHeight;
    menu.style.left = `${Math.max(MARGIN, right - menu.offsetWidth)}px`;
    menu.style.top = `${Math.max(MARGIN, fitsBelow ? bottom + 2 : top - menu.offsetHeight - 2)}px`;
    buttons()[0]?.focus();
  }, []);
  const close = (): void => {
    opener.focus();
    onClose();
  };
  const onKeyDown = (event: KeyboardEvent): void => {
    event.stopPropagation();
    if (event.key === 'Escape' || event.key === 'Tab') return close();
    const all = buttons();
    const at = all.indexOf(event.target as HTMLButtonElement);
    const next = { ArrowDown: (at + 1) % all.length, ArrowUp: at - 1, Home: 0, End: -1 }[event.key];
    if (next === undefined) return;
    event.preventDefault();
    all.at(next)?.focus();
  };
  const onFocusOut = ({ relatedTarget }: FocusEvent): void => {
    if (relatedTarget !== opener && !list.current?.contains(relatedTarget as Node | null)) onClose();
  };
  const shown = groups.map((group) => group.filter((item) => !!item)).filter((group) => group.length > 0);
  return (
    <div
      ref={list}
      class="at-menu"
      popover="manual"
      role="menu"
      aria-label={label}
      onKeyDown={onKeyDown}
      onFocusOut={onFocusOut}
      // Safari gives a clicked button no focus, so the menu would close before the click.
      onMouseDown={(event) => event.preventDefault()}
    >
      {shown.map((group) => (
        <div role="group">
          {group.map(({ label, icon, danger, checked, run }) => (
            <button
              key={label}
              type="button"
              role={checked === undefined ? 'menuitem' : 'menuitemcheckbox'}
              aria-checked={checked}
              tabIndex={-1}
              data-tone={danger ? 'danger' : undefined}
              onClick={() => {
                close();
                run();
              }}
            >
              {checked || icon ? <Icon name={icon ?? 'check'} /> : <span class="at-icon" />}
              {label}
            </button>
          ))}
        </div>
      ))}
    </div>
  );
}

interface Props {
  label: string;
  groups: MenuGroups;
  icon?: IconName;
  /** Text on the button, which otherwise has only its icon. */
  children?: ComponentChildren;
}

export function Menu({ label, groups, icon = 'more', children }: Props) {
  const [opener, setOpener] = useState<HTMLElement>();
  return (
    <>
      <button
        type="button"
        class={`at-button at-quiet at-menu-button ${children ? '' : 'at-square'}`}
        title={label}
        aria-label={children ? undefined : label}
        aria-haspopup="menu"
        aria-expanded={!!opener}
        onClick={({ currentTarget }) => setOpener(opener ? undefined : currentTarget)}
      >
        {children}
        <Icon name={icon} />
      </button>
      {opener && <MenuList label={label} groups={groups} opener={opener} onClose={() => setOpener(undefined)} />}
    </>
  );
}
