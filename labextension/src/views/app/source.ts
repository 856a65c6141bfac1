/** From what the bridge could read of an element to the source fields of a task. */
import type { Client, Input } from '../../api/client';
import type { Source } from '../../bridge/source/model';

const CLASS_LIMIT = 200;

export type SourceFields = Pick<
  Input<'tasks.create'>,
  'file' | 'line' | 'component' | 'mfe' | 'precision' | 'precision_note'
>;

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

async function mfeOf(client: Client, appId: string): Promise<SourceFields['mfe']> {
  return (await client.call('apps.list', {})).apps.find(({ id }) => id === appId)?.mfe;
}

/** It never rejects: a task with no source is better than none. */
export async function settleSource(client: Client, appId: string, clues: Clues): Promise<SourceFields> {
  const { source } = clues;
  const [place, mfe] = await Promise.all([
    placeOf(client, clues).catch(() => ({})),
    // A stamp with no id is from an app that has none.
    source && !source.unsettled ? source.mfe : mfeOf(client, appId).catch(() => undefined),
  ]);
  const fields = Object.entries({ ...place, component: source?.component, mfe });
  return Object.fromEntries(fields.filter(([, value]) => value != null));
}
