import type { SessionBatch, SessionEntry, SessionSnapshots } from '../../api/generated';
import { useView } from '../common/context';
import { Button, Failure } from '../common/controls';
import { plural, titleOf } from '../common/format';
import { useAction } from '../common/hooks';
import { FileLink, StatusBadge, Time } from '../common/labels';
import { EntryRow } from './EntryRow';
import { useDesign } from './state';

interface Props {
  batch: SessionBatch;
  entries: SessionEntry[];
  files: SessionSnapshots['files'];
  isNewest: boolean;
  onChange: () => void;
}

export function BatchCard({ batch, entries, files, isNewest, onChange }: Props) {
  const { client, host, notices, workspace } = useView();
  const design = useDesign();
  const action = useAction();
  const task = workspace.tasks.get(batch.taskId);
  const title = task ? titleOf(task) : 'An archived task';
  const isRunning = batch.status === 'running';
  const act = (work: () => Promise<unknown>): void => action.run(() => design.onServer(work).finally(onChange));

  const undo = async (): Promise<void> => {
    const { reverted, skipped } = await client.call('design_session.undo_batch', { batchId: batch.id });
    if (skipped.length) throw new Error(`Later edits conflict with the undo, so these stay: ${skipped.join(', ')}.`);
    notices.done(`Undone: ${plural(reverted.length, 'file')} restored.`);
  };
  return (
    <li class="at-card at-batch" aria-label={title}>
      <header>
        <strong class="at-grow">{title}</strong>
        {task && <StatusBadge task={task} />}
      </header>
      {entries.length > 0 && (
        <ul>
          {entries.map((entry) => (
            <EntryRow key={entry.id} entry={entry} />
          ))}
        </ul>
      )}
      {batch.files.length > 0 && (
        <ul aria-label="Changed files" class="at-batch-files">
          {batch.files.map((file) => (
            <li key={file} class="at-session-row">
              <span class="at-grow">
                <FileLink file={file} />
              </span>
              {files[file]?.status === 'diverged' && (
                <span class="at-badge" data-tone="attention" title="Undo keeps the later edits if it can">
                  Edited since
                </span>
              )}
              {!isRunning && (
                <Button
                  quiet
                  title="Keep this file as it is: Undo and Discard will leave it alone"
                  onClick={() => act(() => client.call('design_session.detach_file', { file }))}
                >
                  Detach
                </Button>
              )}
            </li>
          ))}
        </ul>
      )}
      <Failure error={action.error} />
      <footer class="at-buttons">
        <span class="at-grow">
          <Time at={batch.startedAt} />
        </span>
        {isRunning && task?.status === 'pending' && (
          <Button
            quiet
            title="Delete the task, which no agent has started"
            onClick={() => act(() => client.call('tasks.delete', { task_id: batch.taskId }))}
          >
            Withdraw
          </Button>
        )}
        {isNewest && !isRunning && (
          <Button icon="undo" busy={action.busy} onClick={() => act(undo)}>
            Undo
          </Button>
        )}
        {task && host.openAnnotate && <Button onClick={() => host.openAnnotate?.(task.id)}>Open task</Button>}
      </footer>
    </li>
  );
}
