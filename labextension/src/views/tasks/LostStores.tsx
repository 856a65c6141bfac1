/** A store that was removed from this folder, and that the mirror still has. */
import { useState } from 'preact/hooks';
import type { LostStore } from '../../api/generated';
import { useView } from '../common/context';
import { Button, Callout, Failure } from '../common/controls';
import { ago, plural } from '../common/format';
import { useAction, useRemote } from '../common/hooks';

function contents({ tasks, archived, examples }: LostStore): string {
  const counts = [tasks > 0 && plural(tasks, 'open task'), archived > 0 && plural(archived, 'archived task')];
  const held = counts.filter(Boolean).join(' and ') || 'its settings and usage';
  return examples.length > 0 ? `${held}, such as “${examples[0]}”` : held;
}

function Offer({ store, onDone }: { store: LostStore; onDone: () => void }) {
  const { client } = useView();
  const [discarding, setDiscarding] = useState(false);
  const action = useAction();
  const choose = (name: 'mirror.restore' | 'mirror.discard'): void =>
    action.run(() => client.call(name, { store_id: store.id }).then(onDone));
  const answers = (
    <span class="at-buttons">
      <Button disabled={action.busy} onClick={() => setDiscarding(!discarding)}>
        {discarding ? 'Keep it' : 'Discard…'}
      </Button>
      <Button
        key={discarding}
        kind={discarding ? 'danger' : 'primary'}
        busy={action.busy}
        onClick={() => choose(discarding ? 'mirror.discard' : 'mirror.restore')}
      >
        {discarding ? 'Discard' : 'Restore'}
      </Button>
    </span>
  );
  return (
    <div class="at-stack" role="group" aria-label="Removed store">
      <Callout
        action={answers}
        tone="attention"
        title={discarding ? 'Discard the only copy?' : 'The .annotask folder was removed'}
      >
        {discarding
          ? `This destroys ${contents(store)}.`
          : `A copy was kept (last changed ${ago(store.changedAt)}), with ${contents(store)}. Restoring keeps what you have added since.`}
      </Callout>
      <Failure error={action.error} />
    </div>
  );
}

export function LostStores() {
  const { client } = useView();
  const { data, reload } = useRemote(
    () => client.call('mirror.list', {}),
    [],
    ({ event }) => event === 'tasks:reset',
  );
  return (
    <>
      {data?.stores.map((store) => (
        <Offer key={store.id} store={store} onDone={reload} />
      ))}
    </>
  );
}
