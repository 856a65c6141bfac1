import type { DataEntry } from '../../api/generated';
import { Catalog } from '../catalog/Catalog';
import { Choice, MfeChoice, Toggle, useFilters } from '../catalog/filters';
import { placeText, Tag } from '../catalog/parts';
import { useIndexed } from '../catalog/useIndexed';
import { useView } from '../common/context';
import { EmptyState } from '../common/controls';
import { plural } from '../common/format';
import { SourceDetail } from './SourceDetail';

const KINDS: DataEntry['kind'][] = ['composable', 'fetch', 'graphql', 'loader', 'rpc', 'signal', 'store'];

function entriesOf(sources: DataEntry[]) {
  // A line would be no id: the open source must stay open when an edit moves it.
  const counts = new Map<string, number>();
  return sources.map((source) => {
    const { kind, name, file, method, endpoint, used_count } = source;
    const key = JSON.stringify([kind, name, file, method, endpoint]);
    counts.set(key, (counts.get(key) ?? 0) + 1);
    return {
      id: `${key}${counts.get(key)}`,
      // A Python source is known by its function, and what it does goes beside that.
      title: source.python_kind ? name : (source.display_name ?? name),
      note: source.python_kind ? source.display_name : source.display_name ? undefined : endpoint,
      subtitle: placeText(source),
      after: (
        <>
          {Boolean(used_count) && <span class="at-time">{plural(used_count ?? 0, 'use')}</span>}
          <Tag>{source.python_kind ?? kind}</Tag>
        </>
      ),
      source,
    };
  });
}

/** The hooks, stores, requests and loaders that the code has. */
export function SourceList() {
  const { client } = useView();
  const filters = useFilters();
  const { search, mfe, used } = filters.values;
  const kind = KINDS.find((one) => one === filters.values.kind);
  const entries = useIndexed(async () => {
    const query = { search, kind, mfe, used_only: Boolean(used), merge_runtime: false };
    return entriesOf((await client.call('data.sources', query)).project_entries);
  }, [filters.values]);
  return (
    <Catalog
      noun="source"
      entries={entries}
      filters={filters}
      choices={
        <>
          <Choice filters={filters} name="kind" label="Kind" all="All kinds" options={KINDS} />
          <MfeChoice filters={filters} />
          <Toggle filters={filters} name="used" label="Used only" />
        </>
      }
      empty={
        <EmptyState icon="data" title="No data sources found">
          <p>
            Hooks, stores, requests, GraphQL and tRPC calls, file readers and SQL queries appear here as you save them,
            from modules and from notebook cells.
          </p>
        </EmptyState>
      }
      detail={({ source }) => <SourceDetail source={source} />}
    />
  );
}
