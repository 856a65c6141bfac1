/** The steps that ask before they act: Deny, Undo and Delete. */
import { useState } from 'preact/hooks';
import type { Outcome, Review, Task } from '../../api/generated';
import { useView } from '../common/context';
import { Failure, Form, TextArea } from '../common/controls';
import { plural } from '../common/format';
import { FormFooter } from '../common/FormFooter';
import { useAction, useDraft } from '../common/hooks';
import { worktreeOf } from '../isolation/copies';
import { useWorker } from '../deck/swarming';
import { runAgain } from '../runs/starting';
import { countOf, everythingOwn, undo, type UndoChoice } from './undo';
import { UndoFiles } from './UndoFiles';

interface FormProps {
  task: Task;
  onClose: () => void;
}

interface UndoProps extends FormProps {
  review: Review;
  initial: UndoChoice;
  onUndone: (outcome: Outcome) => void;
}

export function UndoForm({ task, review, initial, onUndone, onClose }: UndoProps) {
  const { client } = useView();
  const [choice, setChoice] = useState(initial);
  const action = useAction();
  const count = countOf(choice);
  const submit = (): void =>
    action.run(async () => {
      onUndone(await undo(client, task.id, review, choice));
      onClose();
    });
  return (
    <Form class="at-stack" label="Undo changes" onSubmit={submit} onCancel={onClose}>
      <div>
        <strong>Undo the changes to these files?</strong>{' '}
        <span class="at-hint">Later edits are kept, and you can redo.</span>
      </div>
      <UndoFiles review={review} choice={choice} onChange={setChoice} />
      <FormFooter
        action={action}
        failure="Not undone"
        kind="danger"
        keys
        focus
        disabled={count === 0}
        onCancel={onClose}
      >
        Undo {plural(count, 'file')}
      </FormFooter>
    </Form>
  );
}

interface DenyProps extends FormProps {
  review?: Review;
  onUndone: (outcome: Outcome) => void;
  /** `clean` is false when a file could not be undone. */
  onDenied: (clean: boolean) => void;
}

export function DenyForm({ task, review, onUndone, onDenied, onClose }: DenyProps) {
  const view = useView();
  const { client, workspace } = view;
  const settings = workspace.agentSettings.now.value;
  const wasRun = workspace.runs.states.value.has(task.id);
  const [ticked, setTicked] = useState(wasRun);
  const hasWorker = useWorker(task)?.takesFeedback;
  const again = !hasWorker && (Boolean(settings?.autoRun) || ticked);
  const [feedback, setFeedback] = useDraft(`feedback:${task.id}`);
  const [choice, setChoice] = useState<UndoChoice | null>(null);
  const [tried, setTried] = useState(false);
  const action = useAction();
  const submit = (): void => {
    if (!feedback.trim()) return setTried(true);
    action.run(async () => {
      const outcome =
        review && choice
          ? await undo(client, task.id, review, choice, feedback.trim())
          : await client.call('review.deny', { task_id: task.id, feedback: feedback.trim() });
      setFeedback(undefined);
      onUndone(outcome);
      onDenied(!outcome.conflicts?.length);
      if (again) await runAgain(view, task.id);
    });
  };
  const verb = task.status === 'review' ? 'Deny' : 'Send back';
  const undoing = choice && (again ? ', undo' : ' and undo');
  return (
    <Form class="at-stack" label="Deny the work" onSubmit={submit} onCancel={onClose}>
      <strong>{verb}, and tell the agent why</strong>
      <TextArea
        label="Feedback"
        placeholder="What should it do differently?"
        rows={3}
        locked={action.busy}
        value={feedback}
        onChange={setFeedback}
        focus
      />
      <Failure error={tried && !feedback.trim() ? 'Write what should be different. The agent works from it.' : null} />
      {review && review.files.length + review.unattributed.length > 0 && (
        <label class="at-choice">
          <input
            type="checkbox"
            checked={choice !== null}
            onChange={() => setChoice(choice ? null : everythingOwn(review))}
          />
          Also undo its changes
        </label>
      )}
      {review && choice && <UndoFiles review={review} choice={choice} onChange={setChoice} />}
      {hasWorker && <p class="at-hint">Its worker goes on with your feedback.</p>}
      {!hasWorker && (wasRun || settings?.providerId) && (
        <label class="at-choice">
          <input type="checkbox" checked={again} disabled={settings?.autoRun} onChange={() => setTicked(!ticked)} />
          Run it again {settings?.autoRun && <span class="at-hint">Auto-run is on</span>}
        </label>
      )}
      <FormFooter action={action} failure="Not sent" kind="danger" keys disabled={!feedback.trim()} onCancel={onClose}>
        {verb}
        {undoing}
        {again && ' and run again'}
      </FormFooter>
    </Form>
  );
}

export function DeleteForm({
  task,
  hasChanges,
  onDeleted,
  onClose,
}: FormProps & { hasChanges: boolean; onDeleted: () => void }) {
  const { client } = useView();
  const action = useAction();
  const submit = (): void => action.run(() => client.call('tasks.delete', { task_id: task.id }).then(onDeleted));
  return (
    <Form class="at-stack" label="Delete the task" onSubmit={submit} onCancel={onClose}>
      <div>
        <strong>Delete this task for good?</strong> Its thread and pictures go with it.
        {hasChanges &&
          (worktreeOf(task)
            ? ' Its changes never reach your folder. They are kept as recovered work, under Agents › Worktrees.'
            : ' Its changes stay in your files, and can no longer be undone here.')}
      </div>
      <FormFooter action={action} failure="Not deleted" kind="danger" keys focus onCancel={onClose}>
        Delete
      </FormFooter>
    </Form>
  );
}
