/** The things that can be added to a sketch. */
import { useLayoutEffect, useRef, useState } from 'preact/hooks';
import type { App, Component, WireframeBlock } from '../../api/generated';
import { useIndexed } from '../catalog/useIndexed';
import { useView } from '../common/context';
import { Failure, Loading, Spinner } from '../common/controls';
import { addStyles } from '../styles';
import css from '../styles/palette.css';
import { canBeLive, usePainter } from './drawing';
import { blockOf, BUILT_IN, componentItem, type Item } from './items';

addStyles(css);

const PER_LIBRARY = 30;

interface PaletteProps {
  app: App | undefined;
  route: string;
  /** The block's `rect` has only its size. */
  onAdd: (block: WireframeBlock) => void;
  /** A drag has begun. Call `make` on the drop. */
  onDrag?: (make: () => Promise<WireframeBlock>) => void;
}

interface Group {
  title: string;
  items: Item[];
  /** How many more match. */
  more?: number;
}

export function Palette({ app, route, onAdd, onDrag }: PaletteProps) {
  const { client } = useView();
  const painter = usePainter(app, route);
  const [search, setSearch] = useState('');
  const [busy, setBusy] = useState<string>();
  const field = useRef<HTMLInputElement>(null);
  useLayoutEffect(() => field.current?.focus({ preventScroll: true }), []);
  const words = search.trim().toLowerCase();
  const { data, error, reload } = useIndexed(
    () => client.call('components.search', { search: words || undefined, detail: true, limit: PER_LIBRARY }),
    [words],
  );

  const libraries = (data?.libraries ?? []).map(({ name, own, total, components }) => ({
    own,
    title: name === 'Project' ? 'Your components' : name,
    items: components.map((found) => componentItem(found as Component, name, own)),
    more: total - components.length,
  }));
  const builtIn = Object.entries(BUILT_IN).map(([title, items]) => ({
    title,
    items: items.filter(({ name, hint }) => `${name} ${hint}`.toLowerCase().includes(words)),
  }));
  const groups: Group[] = [...libraries.filter(({ own }) => own), ...builtIn, ...libraries.filter(({ own }) => !own)];
  const shown = groups.filter(({ items }) => items.length);

  const make = async (item: Item, key: string): Promise<WireframeBlock> => {
    const block = blockOf(item);
    setBusy(key);
    const drawn = await painter.draw(block);
    setBusy((current) => (current === key ? undefined : current));
    return { ...block, ...drawn };
  };

  const row = (item: Item) => {
    const key = JSON.stringify([item.name, item.component.library, item.component.module]);
    const startDrag = ({ dataTransfer }: DragEvent): void => {
      dataTransfer?.setData('application/x-annotask-item', item.name);
      onDrag?.(() => make(item, key));
    };
    return (
      <li key={key}>
        <button
          type="button"
          class="at-item"
          title={item.description}
          aria-busy={busy === key}
          draggable={Boolean(onDrag)}
          onDragStart={startDrag}
          onClick={() => busy !== key && void make(item, key).then(onAdd)}
        >
          <span>{item.name}</span> {busy === key && <Spinner />}
          <span class="at-hint">{canBeLive(item.component) ? item.hint : 'placeholder'}</span>
        </button>
      </li>
    );
  };

  return (
    <section class="at-items" aria-label="Palette">
      <input
        ref={field}
        class="at-input"
        type="search"
        aria-label="Search the palette"
        placeholder="Search elements and components"
        value={search}
        onInput={(event) => setSearch(event.currentTarget.value)}
      />
      <div class="at-items-groups">
        <Failure error={error} title="The components could not be listed" retry={reload} />
        {app?.state !== 'running' && <p class="at-hint">With no app running, these are added as placeholders.</p>}
        {shown.map(({ title, items, more }) => (
          <div key={title}>
            <h3>{title}</h3>
            <ul aria-label={title}>{items.map(row)}</ul>
            {Boolean(more) && <p class="at-hint">Search to find {more} more.</p>}
          </div>
        ))}
        {!data && !error && <Loading>Reading the components…</Loading>}
        {data && !shown.length && <p class="at-hint">Nothing matches “{search}”.</p>}
      </div>
    </section>
  );
}
