import type { Excerpt, Task } from '../../api/generated';
import { Icon } from '../common/controls';
import { placeOf } from '../common/format';
import { CellLink, FileLink, Precision, Time } from '../common/labels';
import { nameOf } from '../common/people';
import { readableRoute } from '../common/routes';
import { TaskTodo } from '../deck/TaskTodo';
import type { TaskBrowser } from './browser';

/** Where a task points, and who made it when. */
export function Facts({ task, code, browser }: { task: Task; code?: Excerpt; browser: TaskBrowser }) {
  const showInApp = browser.showInApp.value;
  const { file, cell, route, viewport, mfe, createdBy } = task;
  const { precision: now, precision_note: note } = code ?? task;
  // The pin was good. That its line has changed since is what a review expects.
  const precision = task.precision === 'exact' && now === 'approximate' ? 'edited' : now;
  const author = createdBy?.role === 'agent' ? 'an agent' : nameOf(createdBy);
  const size = viewport?.width && viewport.height ? `${Number(viewport.width)} × ${Number(viewport.height)}` : null;
  return (
    <div class="at-facts">
      {file && cell && (
        <span>
          <Icon name="notebook" />
          <CellLink
            path={file}
            cellId={cell.shown_in ?? cell.id}
            taskId={task.id}
            text={placeOf(task, code?.cell?.index)}
          />
        </span>
      )}
      {file && !cell && (
        <span>
          <Icon name="code" />
          <FileLink file={file} line={task.line ? (code?.line ?? task.line) : undefined} />
          {precision && <Precision precision={precision} note={note} />}
        </span>
      )}
      {mfe && (
        <span class="at-badge at-mfe" title="Micro-frontend">
          {mfe}
        </span>
      )}
      {route && (
        <span>
          <Icon name="app" />
          {showInApp ? (
            <button type="button" class="at-path at-link" title="Show in the app" onClick={() => showInApp(task)}>
              {readableRoute(route)}
            </button>
          ) : (
            <span class="at-path">{readableRoute(route)}</span>
          )}
          {size && <span title="The viewport when it was pinned">at {size}</span>}
        </span>
      )}
      <span>
        {author && <span class="at-hint">by {author},</span>}
        <Time at={task.createdAt} />
      </span>
      <TaskTodo task={task} />
      {task.precision_note && <p class="at-hint at-facts-note">{task.precision_note}</p>}
    </div>
  );
}
