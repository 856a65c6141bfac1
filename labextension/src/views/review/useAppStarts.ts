import type { Task } from '../../api/generated';
import { useView } from '../common/context';
import { useLatest, useServerEvents } from '../common/hooks';

/** Calls `listener` when an app has come up or may now show. Not when one stops: a look at a worktree would start it again. */
export function useAppStarts(task: Task, listener: false | (() => void)): void {
  const { client } = useView();
  const latest = useLatest(listener);
  const tell = (): void => void (latest.current && latest.current());
  useServerEvents(({ event, data }) => {
    if (event === 'apps:consent') tell();
    if (event !== 'apps:updated' || !listener) return;
    const { appId } = data as { appId?: string };
    client.call('apps.list', task.worktree ? { taskId: task.id } : {}).then(
      ({ apps }) => apps.some(({ id, state }) => id === appId && state === 'running') && tell(),
      () => undefined,
    );
  });
}
