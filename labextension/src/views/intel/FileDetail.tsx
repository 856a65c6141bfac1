import type { FileIntel, FileTask, Task } from '../../api/generated';
import { useView } from '../common/context';
import { Button } from '../common/controls';
import { plural, titleOf } from '../common/format';
import { FileLink, Time } from '../common/labels';
import { statusOf } from '../state/status';
import { outOf, PathButton, type Choose } from './tables';

function TaskRow({ task: { id, title, status, archived, lastAt } }: { task: FileTask }) {
  const { go } = useView();
  const { label, tone } = statusOf({ status, archivedAt: archived ? lastAt : undefined } as Task);
  return (
    <li class="at-intel-task">
      <button type="button" class="at-link" title={title} onClick={() => go?.('annotate', { task: id, archived })}>
        {titleOf({ description: title })}
      </button>
      <span class="at-badge" data-tone={tone}>
        {label}
      </span>
      <Time at={lastAt} />
    </li>
  );
}

interface Props {
  file: FileIntel;
  onChoose: Choose;
  onMore: () => void;
  onClose: () => void;
}

export function FileDetail({ file, onChoose, onMore, onClose }: Props) {
  const { path, exists, edits, tasks, totalTasks, coupling } = file;
  return (
    <>
      <div class="at-intel-file">
        <div class="at-grow">
          {exists ? <FileLink file={path} /> : <span class="at-path">{path}</span>}
          <p class="at-hint">
            {plural(edits, 'edit')}
            {!exists && ' · not in your folder now'}
          </p>
        </div>
        <Button icon="close" title="Close the file" quiet onClick={onClose} />
      </div>
      {coupling.length > 0 && (
        <>
          <h3>Changes with</h3>
          <ul aria-label="Changes with">
            {coupling.map(({ other, together, either }) => (
              <li key={other}>
                <PathButton path={other} onChoose={onChoose} />
                <span class="at-hint">{outOf(together, either)}</span>
              </li>
            ))}
          </ul>
        </>
      )}
      <h3>Tasks that changed it</h3>
      {tasks.length ? (
        <ul aria-label="Tasks that changed it">
          {tasks.map((task) => (
            <TaskRow key={task.id} task={task} />
          ))}
        </ul>
      ) : (
        <p class="at-hint">None{edits > 0 && ': it was edited outside any task'}.</p>
      )}
      {totalTasks > tasks.length && (
        <Button quiet icon="down" onClick={onMore}>
          Show more ({plural(totalTasks - tasks.length, 'task')} left)
        </Button>
      )}
    </>
  );
}
