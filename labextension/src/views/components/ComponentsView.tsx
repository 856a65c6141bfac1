import type { Client, Input } from '../../api/client';
import { Catalog, type Entry } from '../catalog/Catalog';
import { Choice, MfeChoice, Toggle, useFilters } from '../catalog/filters';
import { Tag } from '../catalog/parts';
import { useIndexed } from '../catalog/useIndexed';
import { useView } from '../common/context';
import { EmptyState } from '../common/controls';
import { plural } from '../common/format';
import { ComponentDetail, type ComponentRef } from './ComponentDetail';

/** The most that one answer has of a library. */
const PAGE_SIZE = 500;

/** The used ones first. Summaries are read, since the props of a whole catalog are megabytes. */
async function listComponents(client: Client, query: Input<'components.search'>): Promise<(Entry & ComponentRef)[]> {
  const read = async (page: number) =>
    (await client.call('components.search', { ...query, limit: PAGE_SIZE, offset: page * PAGE_SIZE })).libraries;
  const first = await read(0);
  const pages = Math.ceil(Math.max(1, ...first.map(({ total }) => total)) / PAGE_SIZE);
  const rest = await Promise.all(Array.from({ length: pages - 1 }, (_, page) => read(page + 1)));
  const found = [first, ...rest].flat().flatMap((library) => library.components.map((one) => ({ library, ...one })));
  const searched = query.search?.trim().toLowerCase();
  const rank = ({ name, useCount = 0 }: (typeof found)[number]): number =>
    useCount + (name.toLowerCase() === searched ? 1e6 : 0);
  return found
    .sort((a, b) => rank(b) - rank(a))
    .map(({ library, name, module, sourceFile, useCount, deprecated }) => ({
      id: JSON.stringify([library.name, module, sourceFile, name]),
      title: name,
      subtitle: (library.own && sourceFile) || module,
      after: (
        <>
          {deprecated && <Tag tone="attention">deprecated</Tag>}
          <span class="at-time">{useCount ? plural(useCount, 'use') : 'unused'}</span>
        </>
      ),
      name,
      library: library.name,
      file: sourceFile,
      own: library.own,
    }));
}

/** The project's components and its libraries'. */
export function ComponentsView() {
  const { client } = useView();
  const filters = useFilters();
  const { search, library, mfe, used } = filters.values;
  const entries = useIndexed(
    () => listComponents(client, { search, library, mfe, used_only: Boolean(used) }),
    [filters.values],
  );
  const { data: all } = useIndexed(() => client.call('components.search', { mfe, limit: 1 }), [mfe]);
  const libraries = all?.libraries.map(({ name }) => name) ?? [];
  return (
    <Catalog
      noun="component"
      entries={entries}
      filters={filters}
      choices={
        <>
          <Choice filters={filters} name="library" label="Library" all="All libraries" options={libraries} />
          <MfeChoice filters={filters} />
          <Toggle filters={filters} name="used" label="Used only" />
        </>
      }
      empty={
        <EmptyState icon="blocks" title="No components found">
          <p>
            React, Vue and Svelte components, custom elements, Jinja macros, Django includes, and Dash, Streamlit and
            ipywidgets calls appear here as you save them. Your agent reads the same list.
          </p>
        </EmptyState>
      }
      detail={(component) => <ComponentDetail component={component} mfe={mfe} />}
    />
  );
}
