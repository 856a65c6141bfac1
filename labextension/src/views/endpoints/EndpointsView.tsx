import { useState } from 'preact/hooks';
import type { Catalog, Endpoint } from '../../api/generated';
import { Toggle, useFilters, type Filters } from '../catalog/filters';
import { useIndexed } from '../catalog/useIndexed';
import { useView } from '../common/context';
import { Button, EmptyState, Failure, Icon, Loading } from '../common/controls';
import { ago, plural } from '../common/format';
import { useAction, useClock, type Remote } from '../common/hooks';
import { readableRoute } from '../common/routes';
import { Callers, duration, MatchedOperation, Named, Statuses } from './join';

const ROWS_SHOWN = 200;

/** A failure sorts above every status. */
const worstStatus = ({ statuses = [] }: Endpoint): number => Math.max(0, ...statuses.map((status) => status || 1000));

const COLUMNS = {
  Method: (row: Endpoint) => row.method,
  Endpoint: (row: Endpoint) => row.origin + row.pattern,
  Calls: (row: Endpoint) => row.count,
  Status: worstStatus,
  Mean: (row: Endpoint) => row.avgMs ?? -1,
  Slowest: (row: Endpoint) => row.maxMs ?? -1,
  'Called by': (row: Endpoint) => row.matchedSources?.[0] ?? '',
  'Served by': (row: Endpoint) => row.handler?.file ?? row.matchedSchemaLocation ?? '',
  'Seen on': (row: Endpoint) => row.routes.at(-1)?.route ?? '',
  Last: (row: Endpoint) => row.lastSeenAt,
};
type Column = keyof typeof COLUMNS;
const FIGURES: Column[] = ['Calls', 'Mean', 'Slowest'];
const TEXTS: Column[] = ['Method', 'Endpoint', 'Called by', 'Served by', 'Seen on'];

function Row({ row }: { row: Endpoint }) {
  return (
    <tr>
      <td class="at-mono">{row.method}</td>
      <td class="at-path">
        <details>
          <summary>{row.origin + readableRoute(row.pattern)}</summary>
          {row.sampleUrls.map((url) => (
            <div key={url} class="at-hint">
              {url}
            </div>
          ))}
        </details>
      </td>
      <td data-figure>{row.count.toLocaleString()}</td>
      <td>
        <Statuses endpoint={row} />{' '}
      </td>
      <td data-figure>{duration(row.avgMs)}</td>
      <td data-figure>{duration(row.maxMs)}</td>
      <td class="at-joined">
        <Callers endpoint={row} />
      </td>
      <td class="at-joined">
        {row.handler && <Named place={row.handler} />}
        <MatchedOperation endpoint={row} />
      </td>
      <td class="at-path">{row.routes.map(({ route }) => readableRoute(route)).join(', ')}</td>
      <td class="at-time">{ago(row.lastSeenAt)}</td>
    </tr>
  );
}

export function useEndpoints({ values: { search, orphans } }: Filters): Remote<Catalog> {
  const { client } = useView();
  return useIndexed(
    () => client.call('endpoints.list', { search, orphans_only: Boolean(orphans), enrich: true }),
    [search, orphans],
    ['runtime-endpoints:updated', 'apps:updated', 'schemas:updated'],
  );
}

export function NoRequests() {
  return (
    <EmptyState icon="network" title="No requests yet">
      <p>Use your app in Annotask. Its fetch, XHR and beacon calls appear here, and your agent can read them.</p>
    </EmptyState>
  );
}

export function ClearButton({ onCleared }: { onCleared: () => void }) {
  const { client, notices } = useView();
  const action = useAction();
  const failed = (error: unknown): void => notices.failed('The calls could not be cleared', error);
  const clear = (): void => action.run(() => client.call('endpoints.clear', {}).then(onCleared, failed));
  return (
    <Button quiet icon="trash" title="Forget every observed call" busy={action.busy} onClick={clear}>
      Clear
    </Button>
  );
}

/** The requests that the app was seen to make, by endpoint, with the code that makes and serves them. */
export function EndpointsView() {
  const filters = useFilters();
  const [order, setOrder] = useState<{ by: Column; rising: boolean }>({ by: 'Calls', rising: false });
  const catalog = useEndpoints(filters);
  useClock();
  if (!catalog.data && !catalog.error) return <Loading>Loading…</Loading>;

  const key = COLUMNS[order.by];
  const rows = (catalog.data?.endpoints ?? []).toSorted(
    (a, b) => (Number(key(a) > key(b)) - Number(key(a) < key(b))) * (order.rising ? 1 : -1),
  );
  const sortBy = (by: Column): void => setOrder({ by, rising: by === order.by ? !order.rising : TEXTS.includes(by) });
  if (!rows.length && !filters.areSet && !catalog.error) return <NoRequests />;
  return (
    <>
      <div class="at-toolbar">
        <input
          class="at-input at-grow"
          type="search"
          aria-label="Filter endpoints"
          placeholder="Filter"
          value={filters.values.search ?? ''}
          onInput={(event) => filters.set('search', event.currentTarget.value)}
        />
        <Toggle filters={filters} name="orphans" label="Orphans only" />
        <span class="at-hint at-nowrap">
          {rows.length > ROWS_SHOWN && `First ${ROWS_SHOWN} of `}
          {plural(rows.length, 'endpoint')}
        </span>
        <ClearButton onCleared={catalog.reload} />{' '}
      </div>
      <Failure error={catalog.error} retry={catalog.reload} />
      <div class="at-endpoints">
        <table>
          <thead>
            <tr>
              {(Object.keys(COLUMNS) as Column[]).map((name) => (
                <th
                  key={name}
                  data-figure={FIGURES.includes(name) || undefined}
                  aria-sort={name === order.by ? (order.rising ? 'ascending' : 'descending') : undefined}
                >
                  <button type="button" onClick={() => sortBy(name)}>
                    {name}
                    {name === order.by && <Icon name={order.rising ? 'up' : 'down'} />}
                  </button>
                </th>
              ))}
            </tr>
          </thead>
          <tbody>
            {rows.slice(0, ROWS_SHOWN).map((row) => (
              <Row key={`${row.method} ${row.origin}${row.pattern}`} row={row} />
            ))}
          </tbody>
        </table>
      </div>
    </>
  );
}
