import { Catalog } from '../catalog/Catalog';
import { Choice, MfeChoice, Toggle, useFilters } from '../catalog/filters';
import { useIndexed } from '../catalog/useIndexed';
import { useView } from '../common/context';
import { EmptyState } from '../common/controls';
import { ComponentDetail } from './ComponentDetail';
import { listComponents } from './listing';
import { useOnPage } from './onPage';

/** The project's components and its libraries'. */
export function ComponentsView() {
  const { client, highlights } = useView();
  const filters = useFilters();
  const { search, library, mfe, used, onPage } = filters.values;
  const listed = useIndexed(
    () => listComponents(client, { search, library, mfe, used_only: Boolean(used) }),
    [filters.values],
  );
  const entries = useOnPage(listed, Boolean(onPage), mfe);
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
          {highlights?.frame.value && <Toggle filters={filters} name="onPage" label="On this page" />}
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
