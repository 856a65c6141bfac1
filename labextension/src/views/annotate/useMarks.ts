import { useMemo } from 'preact/hooks';
import type { App, Task } from '../../api/generated';
import type { Mark } from '../../bridge/protocol';
import { appsOf, isSamePage, sceneOf } from '../app/scene';
import { useView } from '../common/context';
import { useRemote } from '../common/hooks';
import { statusOf } from '../state/status';

/** More would hide the page. The tasks that need the reviewer are the ones kept. */
const MARK_LIMIT = 200;

/** The marks of the tasks on this page of this app, at the lines that their code had reached at this `load` of it, or at its last hot update. */
export function useMarks(
  app: App,
  apps: App[],
  route: string,
  load: number,
  hot: { readonly current: boolean },
  selected: string | undefined,
): Mark[] {
  const { client, workspace } = useView();
  const all = workspace.tasks.sorted.value;
  const isOurs = (task: Task): boolean => appsOf(task, [app])?.length !== 0;
  const tasks = useMemo(
    () =>
      all
        .filter((task) => task.route && isSamePage(task.route, route))
        // A task of no known app may be this one's, from a run with another command.
        .filter((task) => isOurs(task) || !appsOf(task, apps)?.length)
        .filter((task, index) => index < MARK_LIMIT || task.id === selected),
    [all, apps, route, selected],
  );
  const routes = [...new Set(tasks.map((task) => task.route))].sort();
  // Without anchors, marks still find their elements by text and place, so a failure here changes little.
  const { data: anchors } = useRemote(
    async () => {
      const lists = await Promise.all(routes.map((stored) => client.call('code.anchors', { route: stored })));
      return new Map(lists.flatMap((list) => list.anchors).map((anchor) => [anchor.taskId, anchor]));
    },
    [routes.join('\n'), load],
    ({ event }) => hot.current && event === 'review:updated',
  );

  return useMemo(
    () =>
      tasks.map((task) => {
        const { tone, label } = statusOf(task);
        const { target } = sceneOf(task, anchors?.get(task.id), !isOurs(task));
        return { id: task.id, tone, label: `Task: ${label}`, target };
      }),
    [tasks, anchors],
  );
}
