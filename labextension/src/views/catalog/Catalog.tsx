import type { ComponentChildren } from 'preact';
import { useLayoutEffect, useMemo, useRef, useState } from 'preact/hooks';
import { isComposing } from '../../bridge/keys';
import { useCommands } from '../common/commands';
import { Button, EmptyState, Failure, Icon, Loading } from '../common/controls';
import { plural } from '../common/format';
import { useSize, type Remote } from '../common/hooks';
import { Guard } from '../common/ViewFrame';
import { VirtualList } from '../common/VirtualList';
import type { Filters } from './filters';
import { IndexStatus, type Problem } from './IndexStatus';

const ROW_HEIGHT = 52;
/** From this width, the list stays beside the open entry. */
const TWO_COLUMN_WIDTH = 760;

export interface Entry {
  id: string;
  title: string;
  /** Beside the title. */
  note?: string | null;
  /** Under the title. */
  subtitle: ComponentChildren;
  before?: ComponentChildren;
  after?: ComponentChildren;
}

interface Props<Item> {
  /** What one entry is called. */
  noun: string;
  entries: Remote<Item[]>;
  filters: Filters;
  /** Controls for the filters other than the search. */
  choices?: ComponentChildren;
  /** For a project that has no entries. */
  empty: ComponentChildren;
  problems?: Problem[];
  actions?: ComponentChildren;
  /** In place of the code index's state, for entries that come from elsewhere. */
  status?: ComponentChildren;
  /** In place of the number of entries. */
  counted?: string;
  /** Each new value opens that entry once it is listed, and puts the focus on the element that `focus` selects. */
  wanted?: { id: string; focus: string };
  detail: (item: Item) => ComponentChildren;
}

/** The arrow keys move the focus from the search box through the rows. */
function moveFocus(event: KeyboardEvent): void {
  const { key, target, currentTarget } = event;
  if ((key !== 'ArrowDown' && key !== 'ArrowUp') || isComposing(event)) return;
  const stops = [...(currentTarget as HTMLElement).querySelectorAll<HTMLElement>('[type=search], .at-row')];
  const index = stops.indexOf(target as HTMLElement);
  if (index < 0) return;
  event.preventDefault();
  stops[index + (key === 'ArrowDown' ? 1 : -1)]?.focus();
}

/** A searchable list of things, such as those that the code index knows, and the one that is open. */
export function Catalog<Item extends Entry>(props: Props<Item>) {
  const { noun, entries, filters, choices, empty, problems, actions, status, counted, wanted, detail } = props;
  const pane = useRef<HTMLDivElement>(null);
  const items = entries.data ?? [];
  const [openId, setOpenId] = useState<string>();
  const index = useMemo(() => items.findIndex(({ id }) => id === openId), [entries.data, openId]);
  const open = items[index];
  const twoColumns = useSize(pane).width >= TWO_COLUMN_WIDTH && (items.length > 0 || filters.areSet);

  // What has the focus is hidden when one column changes between the list and the entry.
  const [focus, setFocus] = useState<{ on: string }>();
  useLayoutEffect(() => {
    if (focus) pane.current?.querySelector<HTMLElement>(focus.on)?.focus({ preventScroll: true });
  }, [focus]);
  const granted = useRef<typeof wanted>(undefined);
  useLayoutEffect(() => {
    if (!wanted || granted.current === wanted || !items.some(({ id }) => id === wanted.id)) return;
    granted.current = wanted;
    setOpenId(wanted.id);
    setFocus({ on: wanted.focus });
  }, [wanted, entries.data]);
  const show = (item: Item | undefined): void => {
    if (!item) return;
    setOpenId(item.id);
    setFocus({ on: twoColumns ? '.at-row[aria-current=true]' : '.at-detail-body' });
  };
  const close = (): void => {
    setOpenId(undefined);
    setFocus({ on: `li[aria-posinset="${index + 1}"] .at-row` });
  };
  const search = (): void => {
    if (!twoColumns) setOpenId(undefined);
    setFocus({ on: '[type=search]' });
  };
  // Enter in the search box opens the first match, which may not have come yet.
  const beforeTyping = useRef<Item[]>(undefined);
  const [isEntered, setEntered] = useState(false);
  useLayoutEffect(() => {
    if (!isEntered || entries.data === beforeTyping.current) return;
    setEntered(false);
    show(items[0]);
  }, [isEntered, entries.data]);
  const type = (text: string): void => {
    beforeTyping.current = entries.data;
    setEntered(false);
    filters.set('search', text);
  };
  const step = (by: number): void => show(items[index + by]);
  useCommands('List', [
    { title: 'Open the next entry', keys: 'j', repeat: true, run: () => step(1) },
    { title: 'Open the previous entry', keys: 'k', repeat: true, run: () => step(-1) },
    { title: 'Search the list', keys: '/', run: search },
    { title: 'Go back to the list', keys: 'escape', run: open && close },
  ]);

  const row = (item: Item): ComponentChildren => (
    <button type="button" class="at-row" aria-current={item === open} onClick={() => show(item)}>
      <span class="at-row-head">
        {item.before}
        <span class="at-row-title">
          {item.title} {item.note && <span class="at-hint">{item.note}</span>}
        </span>
        {item.after}
      </span>
      <span class="at-path">
        <bdi>{item.subtitle}</bdi>
      </span>
    </button>
  );
  const nothing = filters.areSet ? (
    <EmptyState icon="search" title={`No ${noun} matches`}>
      <Button onClick={filters.clear}>Clear the filters</Button>
    </EmptyState>
  ) : (
    empty
  );
  return (
    <div ref={pane} class="at-columns at-catalog" data-two={twoColumns}>
      <div class="at-list" data-covered={Boolean(open) && !twoColumns} onKeyDown={moveFocus}>
        <div class="at-toolbar">
          <label class="at-search">
            <Icon name="search" />
            <input
              class="at-input"
              type="search"
              aria-label={`Search ${noun}s`}
              aria-keyshortcuts="/"
              placeholder={`Search ${noun}s`}
              value={filters.values.search ?? ''}
              onInput={(event) => type(event.currentTarget.value)}
              onKeyDown={(event) => event.key === 'Enter' && !isComposing(event) && setEntered(true)}
            />
          </label>
          {actions}
        </div>
        <div class="at-filters">{choices}</div>
        <div class="at-banners">
          <Failure error={entries.error} retry={entries.reload} />
        </div>
        {items.length > 0 && (
          <VirtualList
            key={JSON.stringify(filters.values)}
            label={`List of ${noun}s`}
            items={items}
            rowHeight={ROW_HEIGHT}
            current={index}
            row={row}
          />
        )}
        {entries.data && !items.length && nothing}
        {!entries.data && (entries.error ? <div class="at-grow" /> : <Loading>Looking for {noun}s…</Loading>)}
        <footer>
          <span class="at-grow at-nowrap">{entries.data && (counted ?? plural(items.length, noun))}</span>
          {status ?? <IndexStatus more={problems} />}
        </footer>
      </div>
      {open && (
        <article class="at-detail" aria-label={open.title}>
          <header class="at-toolbar">
            <Button icon="back" title="Back to the list" shortcut="Esc" quiet onClick={close} />
            {open.before}
            <h2 class="at-row-title" title={open.title}>
              {open.title}
            </h2>
            <Button icon="up" title={`Previous ${noun}`} shortcut="K" quiet onClick={() => step(-1)} />
            <Button icon="down" title={`Next ${noun}`} shortcut="J" quiet onClick={() => step(1)} />
          </header>
          <Guard key={open.id}>{detail(open)}</Guard>
        </article>
      )}
      {twoColumns && !open && (
        <div class="at-empty">
          <p>
            Choose {/^[aeiou]/.test(noun) ? 'an' : 'a'} {noun}, or step through them with <kbd>J</kbd> and <kbd>K</kbd>.
          </p>
        </div>
      )}
    </div>
  );
}
