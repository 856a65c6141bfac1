import type { Tentacle } from '../../api/generated';
import { useView } from '../common/context';
import { useRemote, type Remote } from '../common/hooks';
import { isDeckOrTaskChange } from '../deck/following';

/** Without their todos. */
export function useTentacles(): Remote<Tentacle[]> {
  const { client } = useView();
  return useRemote(() => client.call('deck.list', { brief: true }), [], isDeckOrTaskChange);
}
