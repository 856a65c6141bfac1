import { useMemo } from 'preact/hooks';
import type { Endpoint } from '../../api/generated';
import { Catalog } from '../catalog/Catalog';
import { Toggle, useFilters } from '../catalog/filters';
import { Body, Facts, Listing, Method, placeText } from '../catalog/parts';
import { useIndexed } from '../catalog/useIndexed';
import { useView } from '../common/context';
import { Failure } from '../common/controls';
import { plural } from '../common/format';
import { Time } from '../common/labels';
import { readableRoute } from '../common/routes';
import { ClearButton, NoRequests, useEndpoints } from '../endpoints/EndpointsView';
import { Callers, duration, MatchedOperation, Named, ORPHAN, Orphan, Statuses } from '../endpoints/join';
import { Fed, FedOnPage, useBindings } from './feeding';
import { Shape } from './Shape';

function EndpointDetail({ endpoint }: { endpoint: Endpoint }) {
  const { client } = useView();
  const { handler, avgMs, maxMs, matchedSchemaLocation: location, matchedOperationPath: path } = endpoint;
  const callers = endpoint.matchedPlaces ?? [];
  const bindings = useBindings(callers);
  const method = endpoint.matchedOperationMethod;
  const { data, error, reload } = useIndexed(
    async () => (path ? client.call('schemas.operation', { path, method, schema_location: location }) : undefined),
    [location, path],
  );
  const operation = data && 'operation' in data ? data.operation : undefined;
  return (
    <>
      {callers.length > 0 && <FedOnPage bindings={bindings} />}
      <Body>
        <Facts
          facts={{
            'Called by': callers.length ? <Callers endpoint={endpoint} /> : `${ORPHAN}.`,
            Operation: location && <MatchedOperation endpoint={endpoint} />,
            Handler: handler && <Named place={handler} />,
            Calls: (
              <>
                {endpoint.count.toLocaleString()}
                <span class="at-hint">, the last </span>
                <Time at={endpoint.lastSeenAt} />
              </>
            ),
            Status: endpoint.statuses?.length && <Statuses endpoint={endpoint} />,
            Takes: avgMs != null && `${duration(avgMs)} on average, ${duration(maxMs)} at most`,
            'Seen on': <code>{endpoint.routes.map(({ route }) => readableRoute(route)).join(', ')}</code>,
          }}
        />
        <Failure error={error} retry={reload} />
        <Shape title="Request" schema={operation?.request_schema} />
        <Shape title="Response" schema={operation?.response_schema} />
        <Fed bindings={bindings} />
        <Listing title="Sample addresses" items={endpoint.sampleUrls}>
          {(url) => <code>{url}</code>}
        </Listing>
      </Body>
    </>
  );
}

/** The endpoints that the app was seen to call, each with its source, its operation and its handler. */
export function EndpointList() {
  const filters = useFilters();
  const catalog = useEndpoints(filters);
  // By name, or the rows would change places with each call.
  const data = useMemo(
    () =>
      catalog.data?.endpoints
        ?.map((endpoint) => {
          const { method, origin, pattern, count, handler, matchedSources } = endpoint;
          const title = origin + readableRoute(pattern);
          return {
            id: `${title} ${method}`,
            title,
            subtitle: [matchedSources?.join(', '), handler && placeText(handler)].filter(Boolean).join(' → '),
            before: <Method method={method} />,
            after: (
              <>
                {!matchedSources?.length && <Orphan />}
                <span class="at-time">{plural(count, 'call')}</span>
              </>
            ),
            endpoint,
          };
        })
        .sort((a, b) => (a.id < b.id ? -1 : 1)),
    [catalog.data],
  );
  return (
    <Catalog
      noun="endpoint"
      entries={{ ...catalog, data }}
      filters={filters}
      choices={<Toggle filters={filters} name="orphans" label="Orphans only" />}
      actions={Boolean(data?.length) && <ClearButton onCleared={catalog.reload} />}
      empty={<NoRequests />}
      detail={({ endpoint }) => <EndpointDetail endpoint={endpoint} />}
    />
  );
}
