/** What the swarm's views share. */
import type { ServerEvent } from '../../api/client';
import type { ShownWorker } from '../../api/generated';
import type { Tone } from '../../bridge/protocol';
import { useView } from '../common/context';
import { useRemote } from '../common/hooks';

type State = ShownWorker['state'];

/** In the order of the progress bar. */
export const WORKER_STATES: Record<State, { label: string; tone: Tone }> = {
  accepted: { label: 'Accepted', tone: 'success' },
  review: { label: 'To review', tone: 'review' },
  blocked: { label: 'Blocked', tone: 'attention' },
  waiting: { label: 'Waiting for you', tone: 'attention' },
  working: { label: 'Working', tone: 'active' },
  starting: { label: 'Starting', tone: 'active' },
  elsewhere: { label: 'With another agent', tone: 'neutral' },
  paused: { label: 'Paused', tone: 'neutral' },
  queued: { label: 'Queued', tone: 'neutral' },
};

export function isActive({ state }: ShownWorker): boolean {
  return ['queued', 'starting', 'working', 'waiting'].includes(state);
}

export function isSwarmChange({ event }: ServerEvent): boolean {
  return event === 'swarm:updated';
}

/** The worker of a task that came from a todo. A host with no server has none. */
export function useWorker({ id, context }: { id: string; context?: Record<string, unknown> | null }) {
  const { client } = useView();
  const load = async (): Promise<ShownWorker | null> =>
    context?.tentacleId ? (await client.call('swarms.workerOf', { task_id: id })).worker : null;
  return useRemote(load, [id], isSwarmChange).data ?? undefined;
}
