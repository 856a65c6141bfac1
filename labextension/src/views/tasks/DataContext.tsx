import type { ContextSource, ObservedRequest, Task } from '../../api/generated';
import { Listing, PlaceLink, Request, Tag } from '../catalog/parts';
import { useIndexed } from '../catalog/useIndexed';
import { useView } from '../common/context';

function Served({ handler, response_schema_ref }: ContextSource | ObservedRequest) {
  return (
    <>
      {response_schema_ref && <code class="at-type">{response_schema_ref}</code>}
      {handler && (
        <span class="at-hint">
          served by <PlaceLink place={handler} />
        </span>
      )}
    </>
  );
}

function Source({ source }: { source: ContextSource }) {
  const { name, kind, method, endpoint, defined_in: file, defined_at: line, defined_cell: cell } = source;
  return (
    <>
      <div class="at-member">
        <code class="at-name">{name}</code>
        <Tag>{source.python_kind ?? kind}</Tag>
        <PlaceLink place={{ file, line, cell }} />
      </div>
      <div class="at-member">
        {endpoint && <Request method={method} endpoint={endpoint} />}
        <Served {...source} />
      </div>
    </>
  );
}

/** Where the data at a task's line comes from, as its agent is told. It is an extra, so a failure shows nothing. */
export function DataContext({ task }: { task: Task }) {
  const { client } = useView();
  const { data } = useIndexed(
    async () => (task.file && !task.archivedAt ? client.call('data.context', { task_id: task.id }) : undefined),
    [task.file, task.line],
  );
  const sources = data?.sources ?? [];
  const named = new Set(sources.map(({ method, endpoint }) => `${method} ${endpoint}`));
  const calls = data?.observed_calls?.filter(({ method, endpoint }) => !named.has(`${method} ${endpoint}`)) ?? [];
  const rows = [
    ...sources.map((source, index) => <Source key={index} source={source} />),
    ...calls.map((call) => (
      <div key={call.method + call.endpoint} class="at-member">
        <Request {...call} />
        <span class="at-hint">seen on this page</span>
        <Served {...call} />
      </div>
    )),
  ];
  return (
    <Listing title="Data" items={rows} first={2}>
      {(row) => row}
    </Listing>
  );
}
