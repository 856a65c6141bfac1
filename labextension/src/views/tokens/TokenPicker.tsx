import { useLayoutEffect, useRef, useState } from 'preact/hooks';
import { channelsOf } from '../../bridge/colors';
import { Button } from '../common/controls';
import { Sample } from './Sample';
import { CATEGORIES, valueIn, type Category, type Spec } from './spec';

const MAX_SHOWN = 100;
const [WIDTH, HEIGHT] = [280, 290];

interface TokenChoice {
  role: string;
  cssVar?: string;
  value: string;
  /** What a declaration says to use it: `var(--accent)`, `hsl(var(--accent))`, or the value if it has no variable. */
  css: string;
}

function choicesOf(spec: Spec, category: Category, onPage: string[]): TokenChoice[] {
  return CATEGORIES[category].of(spec).flatMap((token, index) => {
    const value = String(onPage[index] || valueIn(spec, token));
    const notation = category === 'colors' && channelsOf(value);
    const use = token.cssVar ? `var(${token.cssVar})` : value;
    return value
      ? [{ role: token.role, cssVar: token.cssVar, value, css: notation ? `${notation}(${use})` : use }]
      : [];
  });
}

interface ListProps {
  label: string;
  category: Category;
  choices: TokenChoice[];
  beside: HTMLElement;
  onPick: (choice: TokenChoice) => void;
  onClose: () => void;
}

function Choices({ label, category, choices, beside, onPick, onClose }: ListProps) {
  const popover = useRef<HTMLDivElement>(null);
  const [search, setSearch] = useState('');
  useLayoutEffect(() => {
    const { top, bottom, right } = beside.getBoundingClientRect();
    const side = bottom + HEIGHT < innerHeight ? { top: `${bottom + 4}px` } : { bottom: `${innerHeight - top + 4}px` };
    Object.assign(popover.current?.style ?? {}, side, { left: `${Math.max(4, right - WIDTH)}px` });
    popover.current?.showPopover();
    popover.current?.querySelector('input')?.focus();
  }, []);
  const wanted = search.trim().toLowerCase();
  const found = choices.filter(({ role, css, value }) => `${role} ${css} ${value}`.toLowerCase().includes(wanted));
  const close = (): void => popover.current?.hidePopover();
  const pick = (choice: TokenChoice): void => {
    close();
    onPick(choice);
  };
  const onKeyDown = (event: KeyboardEvent): void => {
    const stops = [...(popover.current?.querySelectorAll<HTMLElement>('input, button') ?? [])];
    const at = stops.indexOf(event.target as HTMLElement);
    event.stopPropagation();
    if (event.key === 'ArrowDown') stops[at + 1]?.focus();
    else if (event.key === 'ArrowUp') stops[at - 1]?.focus();
    else if (event.key === 'Enter' && at === 0 && found[0] && !event.isComposing) pick(found[0]);
    else return;
    event.preventDefault();
  };
  return (
    <div
      ref={popover}
      popover="auto"
      class="at-token-picker"
      role="dialog"
      aria-label={label}
      onKeyDown={onKeyDown}
      onToggle={(event) => event.newState === 'closed' && onClose()}
    >
      <input
        class="at-input"
        aria-label="Search tokens"
        placeholder="Search tokens"
        onInput={(event) => setSearch(event.currentTarget.value)}
      />
      <ul>
        {found.slice(0, MAX_SHOWN).map((choice, index) => (
          <li key={index}>
            <button type="button" title={choice.css} onClick={() => pick(choice)}>
              <Sample category={category} value={choice.value} />
              <span class="at-grow">{choice.role}</span>
              <span class="at-hint at-mono">{choice.value}</span>
            </button>
          </li>
        ))}
      </ul>
      {!found.length && <p class="at-hint">No token matches.</p>}
      {found.length > MAX_SHOWN && <p class="at-hint">Search to see the other {found.length - MAX_SHOWN}.</p>}
    </div>
  );
}

interface Props extends Pick<ListProps, 'label' | 'category' | 'onPick'> {
  spec: Spec | undefined;
  /** What these CSS variables are on the page now. */
  valuesOf: (names: string[]) => Promise<string[]>;
}

/** A button that lists one category's tokens. It is not there if the project has none. */
export function TokenPicker({ spec, valuesOf, ...list }: Props) {
  const holder = useRef<HTMLSpanElement>(null);
  const [choices, setChoices] = useState<TokenChoice[]>();
  if (!spec || !CATEGORIES[list.category].of(spec).length) return null;
  const open = async (): Promise<void> => {
    const names = CATEGORIES[list.category].of(spec).map(({ cssVar }) => cssVar ?? '');
    setChoices(choicesOf(spec, list.category, await valuesOf(names).catch(() => [])));
  };
  return (
    <span ref={holder}>
      <Button quiet icon="palette" title={list.label} onClick={() => void open()} />
      {choices && holder.current && (
        <Choices {...list} choices={choices} beside={holder.current} onClose={() => setChoices(undefined)} />
      )}
    </span>
  );
}
