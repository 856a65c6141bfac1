import { useRef } from 'preact/hooks';
import type { ProviderState } from '../../api/generated';
import { useView } from '../common/context';
import { useRemote, type Remote } from '../common/hooks';

/** What the server finds of the nine. `reload` asks the programs again. */
export function useProviders(): Remote<ProviderState[]> & { busy: boolean } {
  const { client } = useView();
  const refresh = useRef(false);
  const remote = useRemote(
    async () => {
      const found = await client.call('agents.detect', { refresh: refresh.current }).finally(() => {
        refresh.current = false;
      });
      return found.providers;
    },
    [],
    ({ event }) => event === 'settings:updated',
  );
  const reload = (): void => {
    refresh.current = true;
    remote.reload();
  };
  return { ...remote, reload, busy: refresh.current };
}
