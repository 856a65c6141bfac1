import type { Task } from '../../api/generated';
import { useView } from '../common/context';
import { Loading } from '../common/controls';
import { Screenshot } from './Pictures';
import { useCamera } from './useCamera';

/** The picture of a task that no agent has worked on. One made outside the app gets it now, while it still can. */
export function FirstPicture({ task }: { task: Task }) {
  const { client } = useView();
  const camera = useCamera(task, {
    possible: task.status === 'pending' && !task.archivedAt && !task.worktree && Boolean(task.route && task.file),
    missing: !task.screenshot,
    async keep({ data, meta }) {
      const { filename } = await client.call('screenshots.upload', { data });
      await client.call('tasks.update', { task_id: task.id, screenshot: filename, screenshot_meta: meta });
    },
  });
  if (task.screenshot) return <Screenshot filename={task.screenshot} label="Screenshot" />;
  if (camera.error) return <p class="at-hint">No picture yet. {camera.error}</p>;
  return camera.busy ? <Loading>Taking a picture…</Loading> : null;
}
