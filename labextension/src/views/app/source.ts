/** From what the bridge could read of an element to the source fields of a task. */
import type { Client, Input } from '../../api/client';
import type { App } from '../../api/generated';
import type { Source, Use } from '../../bridge/source/model';

const CLASS_LIMIT = 200;

export type SourceFields = Pick<
  Input<'tasks.create'>,
  'file' | 'line' | 'component' | 'mfe' | 'precision' | 'precision_note'
> & {
  /** It is stored in the task's `context`. */
  used_at?: UsedAt[];
};

export interface UsedAt {
  tag?: string;
  file: string;
  line?: number;
}

export interface Clues {
  source?: Omit<Source, 'element'>;
  tag?: string;
  text?: string;
  /** As in the `class` attribute. */
  classes?: string;
}

async function placeOf(client: Client, { source, tag, text, classes }: Clues): Promise<SourceFields> {
  if (source && !source.unsettled && (!source.checksum || source.doubt)) {
    const { file, line, doubt } = source;
    return { file, line, precision: doubt ? 'approximate' : 'exact', precision_note: doubt };
  }
  return client.call('code.settle', {
    file: source?.file,
    line: source?.line,
    before_column: source?.beforeColumn,
    doubt: source?.doubt,
    checksum: source?.checksum,
    tag: source?.isAround ? undefined : tag,
    text,
    classes: classes?.split(/\s+/).slice(0, CLASS_LIMIT),
  });
}

/** The elements of one page share most of their uses. */
const settling = new Map<string, Promise<SourceFields>>();

async function usedAt(client: Client, appId: string, { name: tag, file, line, unsettled }: Use): Promise<UsedAt[]> {
  if (!unsettled) return [{ tag, file, line }];
  const key = `${appId} ${file} ${line}`;
  const answer =
    settling.get(key) ?? client.call('code.settle', { file, line, tag }).finally(() => settling.delete(key));
  settling.set(key, answer);
  const settled = await answer.catch(() => undefined);
  return settled?.file ? [{ tag, file: settled.file, line }] : [];
}

/** It never rejects: a task with no source is better than none. */
export async function settleSource(client: Client, app: App, clues: Clues): Promise<SourceFields> {
  const { source } = clues;
  // A stamp with no id is from an app that has none.
  const mfe = source && !source.unsettled ? source.mfe : app.mfe;
  const [place, ...uses] = await Promise.all([
    placeOf(client, clues).catch((): SourceFields => ({})),
    ...(source?.uses ?? []).map((use) => usedAt(client, app.id, use)),
  ]);
  // A library's element already has the line of its tag.
  const others = uses.flat().filter(({ file, line }) => file !== place.file || line !== place.line);
  const fields = Object.entries({
    ...place,
    component: source?.component,
    mfe,
    used_at: others.length ? others : null,
  });
  return Object.fromEntries(fields.filter(([, value]) => value != null));
}

/** Those that stand at the top of a task. */
export function taskFieldsOf(source: SourceFields = {}): Omit<SourceFields, 'used_at'> {
  const fields = { ...source };
  delete fields.used_at;
  return fields;
}
