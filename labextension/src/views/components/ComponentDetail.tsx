import type { Client } from '../../api/client';
import type { ComponentDetails } from '../../api/generated';
import type { Sought } from '../../bridge/protocol';
import { OnPage } from '../catalog/OnPage';
import { Body, Examples, Facts, Listing, Member, PlaceLink, Tag } from '../catalog/parts';
import { useIndexed } from '../catalog/useIndexed';
import { useView } from '../common/context';
import { Callout, Failure, Loading } from '../common/controls';

export interface ComponentRef {
  name: string;
  library: string;
  file: string | null;
  own: boolean;
}

const DOUBTS: Record<string, string> = {
  'name-only': 'Only its name is known. Its props appear once its library is installed with types.',
  'dts-guessed': 'Its props are a best guess from the types of its library.',
};

/** An element of the project's own component is stamped with its line in there, and a library's with the line that uses it. */
export function soughtOf(
  found: Pick<ComponentDetails, 'name' | 'sourceFile' | 'line' | 'endLine' | 'uses'>,
  own: boolean,
  isUnique: boolean,
): Sought {
  const { name, sourceFile, line, endLine, uses } = found;
  const spots = own && sourceFile ? [endLine ? { file: sourceFile, line, endLine } : { file: sourceFile }] : uses;
  return { spots, name: isUnique && (own || uses.length) ? name : undefined };
}

async function read(client: Client, { name, library, file, own }: ComponentRef, mfe: string | undefined) {
  const [found, { examples, import_paths }, namesakes] = await Promise.all([
    client.call('components.get', { name, library, file, mfe }),
    client.call('components.examples', { name, library, file, mfe }),
    client.call('components.search', { search: name, used_only: true, limit: 500 }),
  ]);
  if ('ambiguous' in found) throw new Error(found.message);
  const used = namesakes.libraries.flatMap(({ components }) => components).filter((other) => other.name === name);
  const sought = soughtOf(found, own, used.length === (found.uses.length ? 1 : 0));
  return { found, examples, sought, importPath: import_paths[0]?.path ?? found.module };
}

export function ComponentDetail({ component, mfe }: { component: ComponentRef; mfe: string | undefined }) {
  const { client } = useView();
  const { data, error, reload } = useIndexed(() => read(client, component, mfe), [mfe]);
  const found = data?.found;
  return (
    <>
      {(data || !error) && <OnPage sought={data?.sought} nowhere="The project does not use it" />}
      <Body>
        <Failure error={error} retry={reload} />
        {!found && !error && <Loading>Loading…</Loading>}
        {found && (
          <>
            {found.deprecated && <Callout tone="attention">It is marked as deprecated.</Callout>}
            {found.description && <p class="at-plain">{found.description}</p>}
            <Facts
              facts={{
                'Defined in': component.own && <PlaceLink place={{ ...found, file: found.sourceFile }} />,
                Library: !component.own && `${found.library} ${found.version}`,
                Import: data.importPath !== found.sourceFile && <code>{data.importPath}</code>,
                Category: found.category,
                Props: !found.props.length && !found.inherits?.length && !DOUBTS[found.extraction] && 'None',
                'Also takes': found.inherits?.length && <code>{found.inherits.join(', ')}</code>,
              }}
            />
            {DOUBTS[found.extraction] && <p class="at-hint">{DOUBTS[found.extraction]}</p>}
            <Listing title="Props" items={found.props} first={12}>
              {(prop) => (
                <Member {...prop}>
                  {prop.default != null && <code>= {prop.default}</code>}
                  {prop.required && <Tag tone="attention">required</Tag>}
                </Member>
              )}
            </Listing>
            <Listing title="Slots" items={found.slots}>
              {(slot) => <Member {...slot}>{slot.scoped && <Tag>scoped</Tag>}</Member>}
            </Listing>
            <Listing title="Events" items={found.events}>
              {(event) => <Member {...event} type={event.payloadType} />}
            </Listing>
            <Examples examples={data.examples} />
            <Listing
              title="Used in"
              items={found.uses.length > data.examples.length ? found.uses : []}
              total={found.useCount}
              first={5}
            >
              {(use) => <PlaceLink place={use} />}
            </Listing>
          </>
        )}
      </Body>
    </>
  );
}
