import type { Client, Input } from '../../api/client';
import type { ComponentSummary } from '../../api/generated';
import type { Entry } from '../catalog/Catalog';
import { Tag } from '../catalog/parts';
import { plural } from '../common/format';
import type { ComponentRef } from './ComponentDetail';

export type Listed = Entry & ComponentRef & Pick<ComponentSummary, 'line' | 'endLine' | 'useCount'>;

/** The most that one answer has of a library. */
const PAGE_SIZE = 500;

/** The used ones first. Summaries are read, since the props of a whole catalog are megabytes. */
export async function listComponents(client: Client, query: Input<'components.search'>): Promise<Listed[]> {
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
    .map(({ library, name, module, sourceFile, line, endLine, useCount, deprecated }) => ({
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
      line,
      endLine,
      useCount,
    }));
}
