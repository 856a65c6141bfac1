import type { Tentacle } from '../../api/generated';
import { useView } from '../common/context';
import { useRemote, type Remote } from '../common/hooks';

/** Without their todos. */
export function useTentacles(): Remote<Tentacle[]> {
  const { client } = useView();
  return useRemote(
    () => client.call('deck.list', { brief: true }),
    [],
    ({ event }) => event === 'deck:updated',
  );
}
