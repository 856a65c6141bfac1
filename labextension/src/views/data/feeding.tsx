/** The elements that some data sources feed. */
import type { BindingGraph, DataEntry } from '../../api/generated';
import { OnPage } from '../catalog/OnPage';
import { Listing, PlaceLink } from '../catalog/parts';
import { useIndexed } from '../catalog/useIndexed';
import { useView } from '../common/context';
import { Failure } from '../common/controls';
import type { Remote } from '../common/hooks';

export type SourceRef = Pick<DataEntry, 'name' | 'file' | 'line' | 'method'>;

export function useBindings(sources: SourceRef[]): Remote<BindingGraph[]> {
  const { client } = useView();
  const asked = sources.map(({ name, file, line, method }) => ({ name, file, line, method }));
  return useIndexed(() => Promise.all(asked.map((one) => client.call('data.bindings', one))), [JSON.stringify(asked)]);
}

export function FedOnPage({ bindings: { data, error } }: { bindings: Remote<BindingGraph[]> }) {
  if (error && !data) return null;
  const spots = data?.flatMap(({ sites }) => sites.map(({ file, line, tag }) => ({ file, line, tag })));
  return <OnPage sought={spots && { spots, wholeDrawings: true }} nowhere="No element is known to show this data" />;
}

export function Fed({ bindings: { data = [], error, reload } }: { bindings: Remote<BindingGraph[]> }) {
  const notes = data.flatMap(({ diagnostics }) => diagnostics ?? []);
  return (
    <>
      <Failure title="The elements that it feeds cannot be found" error={error} retry={reload} />
      <Listing title="Feeds" items={data.flatMap(({ sites }) => sites)} first={6}>
        {(site) => (
          <>
            <div class="at-member">
              {site.tag && <code class="at-name">{`<${site.tag}>`}</code>}
              <code class="at-type">{site.tainted_symbols.join(', ')}</code>
            </div>
            <PlaceLink place={site} />
          </>
        )}
      </Listing>
      <Listing title="Passed on as props" items={data.flatMap(({ prop_edges }) => prop_edges)} first={3}>
        {(edge) => (
          <>
            <div>
              <code>{`<${edge.to_hint} ${edge.prop_name}={${edge.source_expr}}>`}</code>
            </div>
            <PlaceLink place={{ file: edge.from_file, line: edge.from_line }} />
          </>
        )}
      </Listing>
      <Listing title="It may reach more" items={notes} first={3}>
        {({ file, note }) => (
          <>
            <p class="at-hint">{note}</p>
            <PlaceLink place={{ file }} />
          </>
        )}
      </Listing>
    </>
  );
}
