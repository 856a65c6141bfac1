/** Narrows a list of components to those that the app's page shows. */
import { useMemo } from 'preact/hooks';
import type { Client } from '../../api/client';
import type { Sought } from '../../bridge/protocol';
import { useProbe } from '../app/probe';
import { useIndexed } from '../catalog/useIndexed';
import { useView } from '../common/context';
import { useRemote, type Remote } from '../common/hooks';
import { useRepeat } from '../common/useRepeat';
import { soughtOf } from './ComponentDetail';
import { listComponents, type Listed } from './listing';

/** A page can change with no new address. */
const LOOK_AGAIN_MS = 2000;

/** By id. A library's component is found by its uses, which its summary lacks. */
async function readSought(client: Client, mfe: string | undefined): Promise<Map<string, Sought>> {
  const all = await listComponents(client, { mfe });
  const used = all.filter(({ useCount }) => useCount);
  const read = async (one: Listed): Promise<[string, Sought]> => {
    const { id, name, library, file, own, line, endLine } = one;
    const found = own && file ? undefined : await client.call('components.get', { name, library, file, mfe });
    const uses = found && 'uses' in found ? found.uses : [];
    const isUnique = !used.some((other) => other !== one && other.name === name);
    return [id, soughtOf({ name, sourceFile: file, line, endLine, uses }, own, isUnique)];
  };
  return new Map(await Promise.all(all.filter(({ own, useCount }) => own || useCount).map(read)));
}

/** With no app, or while `isWanted` is false, it is all of `entries`. */
export function useOnPage(entries: Remote<Listed[]>, isWanted: boolean, mfe: string | undefined): Remote<Listed[]> {
  const { client } = useView();
  const probe = useProbe<typeof import('../../bridge/probes/presence')>('presence');
  const isOn = Boolean(isWanted && probe);
  const sought = useIndexed(async () => (isOn ? readSought(client, mfe) : undefined), [isOn, mfe]);
  const { connected, load, route } = probe?.frame ?? {};
  const shown = useRemote(async () => {
    if (!probe || !sought.data) return undefined;
    const answers = connected?.value ? await probe.ask('areShown', [...sought.data.values()]) : [];
    return new Set([...sought.data.keys()].filter((_, index) => answers[index]));
  }, [probe, sought.data, connected?.value, load?.value, route?.value]);
  useRepeat(() => isOn && (shown.data || shown.error) && shown.reload(), LOOK_AGAIN_MS);
  const data = useMemo(
    () => shown.data && entries.data?.filter(({ id }) => shown.data?.has(id)),
    [entries.data, shown.data],
  );
  if (!isOn) return entries;
  const reload = (): void => [entries, sought, shown].forEach((remote) => remote.reload());
  return { data, error: entries.error ?? sought.error ?? shown.error, reload };
}
