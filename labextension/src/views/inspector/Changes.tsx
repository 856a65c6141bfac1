/** The foot of the inspector: the edits that are only a preview, the way to send them, and the tasks that have them. */
import type { Task } from '../../api/generated';
import { useCommands } from '../common/commands';
import { useView } from '../common/context';
import { Button, Failure, Form } from '../common/controls';
import { plural, titleOf } from '../common/format';
import { useAction, useDraft } from '../common/hooks';
import { StatusBadge } from '../common/labels';
import { describe, nameOf, previewsOf, type Edit } from './edits';
import type { Inspection } from './inspection';
import { byElement, createTasks } from './sending';
import { rounded } from './values';

function EditRow({ inspection, edit }: { inspection: Inspection; edit: Edit }) {
  const { notices } = useView();
  const { subject, everyInstance } = edit;
  const summary = rounded(describe(edit));
  const reveal = (): void =>
    void inspection.reveal(subject).catch((error) => notices.failed('It was not selected', error));
  const elsewhere = inspection.isHere(subject.task)
    ? inspection.outcomes.value[edit.id] === 'lost' && 'not on the page'
    : `on ${subject.task.route}`;
  return (
    <li>
      <button type="button" class="at-link at-mono" title="Select it" onClick={reveal}>
        {nameOf(subject)}
        {everyInstance && subject.instances > 1 && ` ×${subject.instances}`}
      </button>
      <span class="at-grow" title={summary}>
        {summary}
      </span>
      {elsewhere && <span class="at-hint">{elsewhere}</span>}
      <Button quiet icon="close" title={`Take back ${edit.aspect}`} onClick={() => inspection.editing.remove([edit])} />
    </li>
  );
}

function TaskRow({ inspection, task }: { inspection: Inspection; task: Task }) {
  const { go } = useView();
  const outcomes = previewsOf(task).map(({ id }) => inspection.outcomes.value[id]);
  const isInSource = outcomes.length > 0 && outcomes.every((outcome) => outcome === 'in-source');
  const isShown = outcomes.includes('shown');
  return (
    <li>
      <button
        type="button"
        class="at-link at-grow"
        title="Open the task"
        onClick={() => go?.('annotate', { task: task.id })}
      >
        {titleOf(task)}
      </button>
      {(isShown || isInSource) && (
        <span class="at-badge" data-tone={isShown ? 'attention' : 'success'}>
          {isShown ? 'Preview' : 'In the source'}
        </span>
      )}
      <StatusBadge task={task} />
    </li>
  );
}

export function Changes({ inspection }: { inspection: Inspection }) {
  const view = useView();
  const [note, setNote] = useDraft('inspector:note');
  const sending = useAction();
  const [edits, tasks] = [inspection.editing.edits.value, inspection.tasks.value];
  const count = byElement(edits).length;
  const send = (): void =>
    sending.run(async () => {
      const made = await createTasks(view, inspection, note);
      setNote(undefined);
      view.root.focus({ preventScroll: true });
      const open = { label: 'Open task', run: () => view.go?.('annotate', { task: made[0]?.id }) };
      if (made.length) view.notices.done(made.length > 1 ? `${made.length} tasks created.` : 'Task created.', open);
    });
  const reset = (): void => inspection.editing.remove(edits);
  useCommands('Inspector', [
    { title: 'Create a task from the edits', keys: 'mod+enter', whileTyping: true, run: count > 0 && send },
    { title: 'Take back all edits', run: count > 0 && reset },
  ]);
  if (!edits.length && !tasks.length) return null;
  return (
    <div class="at-changes">
      {tasks.length > 0 && (
        <ul aria-label="Style tasks on this page">
          {tasks.map((task) => (
            <TaskRow key={task.id} inspection={inspection} task={task} />
          ))}
        </ul>
      )}
      {edits.length > 0 && (
        <Form class="at-stack" label="Edits" onSubmit={send}>
          <header>
            <span class="at-badge" data-tone="attention">
              Preview
            </span>
            <span class="at-grow">{plural(edits.length, 'edit')}, not in the source</span>
            <button type="button" class="at-link" onClick={reset}>
              Take back all
            </button>
          </header>
          <ul>
            {edits.map((edit) => (
              <EditRow key={edit.id} inspection={inspection} edit={edit} />
            ))}
          </ul>
          <Failure title="The task was not created" error={sending.error} />
          <footer>
            <input
              class="at-input"
              aria-label="Note for the agent"
              placeholder="Note (optional)"
              value={note}
              onInput={(event) => setNote(event.currentTarget.value)}
            />
            <Button submit kind="primary" busy={sending.busy}>
              {count > 1 ? `Create ${count} tasks` : 'Create task'}
            </Button>
          </footer>
        </Form>
      )}
    </div>
  );
}
