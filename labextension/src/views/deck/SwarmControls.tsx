import { useState } from 'preact/hooks';
import type { ShownWorker, TentacleDetail } from '../../api/generated';
import { useView } from '../common/context';
import { Button, Failure, Section } from '../common/controls';
import { useAction, useRemote } from '../common/hooks';
import { SwarmDialog } from './SwarmDialog';
import { isAtWork, isFree, isSwarmChange, WORKER_STATES } from './swarming';
import { WorkerRow } from './SwarmWorker';

function Progress({ workers }: { workers: ShownWorker[] }) {
  const parts = Object.entries(WORKER_STATES)
    .map(([name, shown]) => ({ ...shown, name, count: workers.filter(({ state }) => state === name).length }))
    .filter(({ count }) => count > 0);
  return (
    <>
      <div class="at-swarm-bar" aria-hidden="true">
        {parts.map(({ name, tone, count }) => (
          <span key={name} data-tone={tone} style={{ flexGrow: count }} />
        ))}
      </div>
      <p class="at-hint" role="status">
        {parts.map(({ label, count }) => `${count} ${label.toLowerCase()}`).join(', ')}
      </p>
    </>
  );
}

export function SwarmControls({ tentacle: { tentacleId, todos } }: { tentacle: TentacleDetail }) {
  const { client, workspace } = useView();
  const action = useAction();
  const [asking, setAsking] = useState(false);
  const which = { tentacle_id: tentacleId };
  const loaded = useRemote(() => client.call('swarms.get', which), [tentacleId], isSwarmChange);
  const workers = loaded.data?.workers ?? [];
  const taken = new Set(workers.filter(isAtWork).map(({ taskId }) => taskId));
  const free = [...todos.entries()].filter(([, todo]) => isFree(workspace, todo) && !taken.has(todo.taskId ?? ''));
  const steer = (name: 'swarms.stop' | 'swarms.resume') => (): void => action.run(() => client.call(name, which));
  const buttons = (
    <span class="at-buttons">
      {workers.some(({ state }) => state === 'paused') && (
        <Button icon="play" busy={action.busy} onClick={steer('swarms.resume')}>
          Resume
        </Button>
      )}
      {taken.size > 0 ? (
        <Button icon="pause" busy={action.busy} onClick={steer('swarms.stop')}>
          Stop all
        </Button>
      ) : (
        <Button disabled={!loaded.data || free.length === 0} onClick={() => setAsking(true)}>
          Start a swarm
        </Button>
      )}
    </span>
  );
  return (
    <Section title="Swarm" aside={buttons}>
      <Failure error={action.error ?? loaded.error} />
      {workers.length === 0 ? (
        <p class="at-hint">Each open todo gets an agent of its own, and comes back to you as a review.</p>
      ) : (
        <>
          <Progress workers={workers} />
          <ul class="at-workers">
            {workers.map((worker) => (
              <WorkerRow key={worker.taskId} worker={worker} />
            ))}
          </ul>
        </>
      )}
      {asking && <SwarmDialog tentacleId={tentacleId} todos={free} onClose={() => setAsking(false)} />}
    </Section>
  );
}
