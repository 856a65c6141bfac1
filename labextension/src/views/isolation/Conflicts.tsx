import type { Task } from '../../api/generated';
import { useView } from '../common/context';
import { Button, Callout, Failure } from '../common/controls';
import { useAction } from '../common/hooks';
import { FileLink } from '../common/labels';
import { runAgain } from '../runs/starting';

interface Props {
  task: Task;
  reasons: Record<string, string>;
  onChanged: () => void;
}

/** What stops an Accept, and the two ways on. Neither touches the user's folder. */
export function Conflicts({ task, reasons, onChanged }: Props) {
  const view = useView();
  const { client, notices, workspace } = view;
  const action = useAction();
  const clashes = Object.entries(reasons);
  if (clashes.length === 0) return null;
  const update = (prefer: 'folder' | 'task'): void =>
    action.run(async () => {
      const { sentBack } = await client.call('isolation.update', { task_id: task.id, prefer });
      onChanged();
      notices.done(sentBack ? 'Sent back, with your newer files.' : 'Updated. Look at the changes again.');
      if (sentBack && workspace.runs.states.value.has(task.id)) await runAgain(view, task.id);
    });
  return (
    <Callout
      tone="danger"
      title="It conflicts with your folder"
      below={
        <div class="at-stack at-worktree-ways">
          <ul>
            {clashes.map(([path, reason]) => (
              <li key={path}>
                <FileLink file={path} /> <span class="at-hint">{reason}</span>
              </li>
            ))}
          </ul>
          <div class="at-buttons">
            <Button
              title="Your lines stay, and the agent redoes its change on top of them"
              disabled={action.busy}
              onClick={() => update('folder')}
            >
              {task.status === 'review' ? 'Keep mine, and send it back' : 'Keep mine'}
            </Button>
            <Button
              title="The diff then shows which of your lines Accept would replace"
              disabled={action.busy}
              onClick={() => update('task')}
            >
              Use the task's lines
            </Button>
          </div>
          <Failure title="Not updated" error={action.error} />
        </div>
      }
    >
      <p>Accept writes nothing until this is settled. Either way, only the worktree changes for now.</p>
    </Callout>
  );
}
