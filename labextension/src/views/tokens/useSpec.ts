import { useView } from '../common/context';
import { useRemote, type Remote } from '../common/hooks';
import type { Spec } from './spec';

/** The project's tokens. They are read again whenever the spec or the source may have changed. */
export function useSpec(): Remote<Spec> {
  const { client, highlights, isShowing, workspace } = useView();
  return useRemote(
    async () => (await client.call('design.tokens', {})) as unknown as Spec,
    [workspace.tasks.roundsEnded.value, highlights?.frame.value?.load.value, isShowing?.()],
    ({ event, data }) =>
      event === 'designspec:updated' ||
      (event === 'review:updated' && !['picture', 'recheck'].includes((data as { reason: string }).reason)),
  );
}
