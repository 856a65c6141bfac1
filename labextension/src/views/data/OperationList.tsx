import { useMemo } from 'preact/hooks';
import type { ApiOperation, ApiSchema } from '../../api/generated';
import { Catalog } from '../catalog/Catalog';
import { Choice, useFilters } from '../catalog/filters';
import { Body, Facts, Listing, Member, Method, PlaceLink, Tag } from '../catalog/parts';
import { useIndexed } from '../catalog/useIndexed';
import { useView } from '../common/context';
import { EmptyState, Failure } from '../common/controls';
import { Named } from '../endpoints/join';
import { Shape } from './Shape';

const KINDS = { openapi: 'OpenAPI', graphql: 'GraphQL', trpc: 'tRPC', jsonschema: 'JSON Schema' };

function OperationDetail({ schema, listed }: { schema: ApiSchema; listed: ApiOperation }) {
  const { client } = useView();
  const { path, method } = listed;
  // The list's bodies are cut short.
  const { data, error, reload } = useIndexed(
    () =>
      Promise.all([
        client.call('schemas.operation', { path, method, schema_location: schema.location }),
        schema.kind === 'openapi' ? client.call('schemas.resolve', { url: path, method }) : undefined,
      ]),
    [],
  );
  const [found, served] = data ?? [];
  const operation = found && 'operation' in found ? found.operation : listed;
  const place = { file: operation.file ?? schema.location, line: operation.line };
  return (
    <Body>
      {operation.summary && <p class="at-plain">{operation.summary}</p>}
      <Facts
        facts={{
          Schema: [schema.title, schema.version, `(${KINDS[schema.kind]})`].filter(Boolean).join(' '),
          'Declared in': schema.source === 'file' && <PlaceLink place={place} />,
          'Served at': schema.source !== 'file' && <span class="at-path">{schema.location}</span>,
          Id: operation.id && <code>{operation.id}</code>,
          Handler: served?.handler && <Named place={served.handler} />,
        }}
      />
      <Failure error={error} retry={reload} />
      <Listing title="Parameters" items={operation.parameters}>
        {(parameter) => (
          <Member {...parameter}>
            <span class="at-hint">in {parameter.place}</span>
            {parameter.required && <Tag>required</Tag>}
          </Member>
        )}
      </Listing>
      <Shape title="Request" schema={operation.request_schema} />
      <Shape title={schema.kind === 'jsonschema' ? 'Fields' : 'Response'} schema={operation.response_schema} />
      {data && !operation.response_schema && <p class="at-hint">The schema does not describe its response.</p>}
      {data && operation.truncated && <p class="at-hint">It is large, so its deepest types are only named.</p>}
    </Body>
  );
}

/** The operations of every API schema. */
export function OperationList() {
  const { client } = useView();
  const filters = useFilters();
  const listing = useIndexed(
    () => client.call('schemas.list', { detail: true }),
    [],
    ['apps:updated', 'schemas:updated'],
  );
  const schemas = listing.data?.schemas;
  const data = useMemo(() => {
    const words = filters.values.search?.toLowerCase().split(/\s+/) ?? [];
    const isFound = ({ method, path, id, summary }: ApiOperation): boolean => {
      const text = [method, path, id, summary].join(' ').toLowerCase();
      return words.every((word) => text.includes(word));
    };
    return schemas
      ?.filter(({ location }) => location === (filters.values.schema ?? location))
      .flatMap((schema) =>
        schema.operations.filter(isFound).map((operation) => ({
          id: JSON.stringify([schema.location, operation.method, operation.path]),
          title: operation.path,
          subtitle: schema.location,
          before: <Method method={operation.method} />,
          after: operation.deprecated && <Tag tone="attention">deprecated</Tag>,
          schema,
          operation,
        })),
      );
  }, [schemas, filters.values]);
  const locations = schemas?.map(({ location }) => location) ?? [];
  return (
    <Catalog
      noun="operation"
      entries={{ ...listing, data }}
      filters={filters}
      choices={<Choice filters={filters} name="schema" label="Schema" all="All schemas" options={locations} />}
      problems={listing.data?.problems?.map(({ location, reason }) => ({ file: location, reason }))}
      empty={
        <EmptyState icon="code" title="No API schemas found">
          <p>
            OpenAPI, GraphQL, tRPC and JSON Schema files appear here, and so does a schema that your running app serves,
            such as FastAPI's <code>/openapi.json</code>.
          </p>
        </EmptyState>
      }
      detail={({ schema, operation }) => <OperationDetail schema={schema} listed={operation} />}
    />
  );
}
