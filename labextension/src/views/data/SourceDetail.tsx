import type { DataEntry } from '../../api/generated';
import { Body, Examples, Facts, Listing, PlaceLink, Request, Snippet } from '../catalog/parts';
import { useIndexed } from '../catalog/useIndexed';
import { useView } from '../common/context';
import { Failure, Section } from '../common/controls';
import { Named } from '../endpoints/join';
import { Fed, FedOnPage, useBindings } from './feeding';
import { Shape } from './Shape';

const DEFINITION_LINES = 15;
/** A Python source is one call, which says little without the function around it. */
const LINES_AROUND = 4;

export function SourceDetail({ source }: { source: DataEntry }) {
  const { client } = useView();
  const { name, kind, file, line, method } = source;
  const url = source.resolved_endpoint ?? source.endpoint;
  const bindings = useBindings([source]);
  const { data, error, reload } = useIndexed(async () => {
    const [details, { examples }, served] = await Promise.all([
      client.call('data.details', { name, kind, file, line, method, context_lines: DEFINITION_LINES }),
      client.call('data.examples', { name, kind, file }),
      url && method ? client.call('schemas.resolve', { url, method }) : undefined,
    ]);
    return { details, examples, served };
  }, [line]);
  const { details, examples, served } = data ?? {};
  // The excerpt has as many lines before the definition as after it.
  const start = (details?.line ?? 0) - (details?.excerpt_start_line ?? 0);
  const lines = details?.body_excerpt?.split('\n') ?? [];
  const length = source.end_line && line && !source.python_kind ? source.end_line - line + 1 : undefined;
  const definition = length
    ? lines.slice(start, start + length)
    : lines.slice(Math.max(0, start - LINES_AROUND), start + LINES_AROUND + 1);
  const behind = details?.endpoints ?? [];

  return (
    <>
      <FedOnPage bindings={bindings} />
      <Body>
        <Facts
          facts={{
            'Defined in': <PlaceLink place={source} />,
            Inside: source.owner && <code>{source.owner}</code>,
            'Made by': source.via && <code>{source.via}</code>,
            [method ? 'Request' : 'Reads']: url && behind.length < 2 && <Request method={method} endpoint={url} />,
            Handler: served?.handler && <Named place={served.handler} />,
            Schema: served?.match && <span class="at-path">{served.match.schema_location}</span>,
            Returns: details?.return_type && <code class="at-type">{details.return_type}</code>,
          }}
        />
        <Failure error={error} retry={reload} />
        <Listing title="Requests" items={behind.length > 1 ? behind : []}>
          {(request) => <Request {...request} />}
        </Listing>
        <Shape title="Response" schema={served?.match?.operation.response_schema} />
        <Fed bindings={bindings} />
        {definition.length > 0 && (
          <Section title="Definition">
            <Snippet place={source} text={definition.join('\n')} />
          </Section>
        )}
        <Examples examples={examples} />
      </Body>
    </>
  );
}
