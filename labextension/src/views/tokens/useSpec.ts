import { useView } from '../common/context';
import { useRemote, type Remote } from '../common/hooks';
import type { Spec } from './spec';

/** The project's tokens. They follow changes to the design spec. */
export function useSpec(): Remote<Spec> {
  const { client } = useView();
  return useRemote(
    async () => (await client.call('design.spec', {})) as unknown as Spec,
    [],
    ({ event }) => event === 'designspec:updated',
  );
}
