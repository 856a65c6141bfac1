/** What the swarm's views share. */
import type { ServerEvent } from '../../api/client';
import type { PlacedTodo, ShownWorker, Task } from '../../api/generated';
import type { Tone } from '../../bridge/protocol';
import { useView } from '../common/context';
import { useRemote } from '../common/hooks';
import type { Workspace } from '../state/workspace';
import { addStyles } from '../styles/sheet';
import css from '../styles/swarm.css';

addStyles(css);

type State = ShownWorker['state'];

/** In the order of the progress bar. */
export const WORKER_STATES: Record<State, { label: string; tone: Tone }> = {
  accepted: { label: 'Accepted', tone: 'success' },
  review: { label: 'To review', tone: 'review' },
  blocked: { label: 'Blocked', tone: 'danger' },
  waiting: { label: 'Waiting for you', tone: 'attention' },
  working: { label: 'Working', tone: 'active' },
  starting: { label: 'Starting', tone: 'active' },
  elsewhere: { label: 'With another agent', tone: 'neutral' },
  paused: { label: 'Paused', tone: 'neutral' },
  queued: { label: 'Queued', tone: 'neutral' },
};

export function isAtWork({ state }: ShownWorker): boolean {
  return ['queued', 'starting', 'working', 'waiting'].includes(state);
}

/** Whether a todo can be given to a worker. */
export function isFree({ tasks }: Workspace, { done, taskId }: PlacedTodo): boolean {
  const status = taskId ? tasks.get(taskId)?.status : 'pending';
  return !done && ['pending', 'denied', 'blocked'].includes(status ?? '');
}

export function isSwarmChange({ event }: ServerEvent): boolean {
  return event === 'swarm:updated';
}

/** The worker that a task was given to. A host with no server has none. */
export function useWorker({ id }: Task): ShownWorker | undefined {
  const { client } = useView();
  return (
    useRemote(() => client.call('swarms.workerOf', { task_id: id }), [id], isSwarmChange).data?.worker ?? undefined
  );
}
