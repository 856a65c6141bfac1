import type { Outcome, Review, Task } from '../../api/generated';
import { useCommands } from '../common/commands';
import { useView } from '../common/context';
import { Button, Failure } from '../common/controls';
import { useAction } from '../common/hooks';
import { isAtWork, useWorker } from '../deck/swarming';
import { DeleteForm, DenyForm, UndoForm } from '../review/forms';
import { everythingOwn, type UndoChoice } from '../review/undo';
import { canRun, RunButtons } from '../runs/RunButtons';
import type { Watching } from '../runs/watching';
import { isActive } from '../state/runs';
import type { TaskBrowser } from './browser';
import { reopen, ReopenButton } from './Reopen';

export type Step = { kind: 'deny' } | { kind: 'delete' } | { kind: 'undo'; choice: UndoChoice };

export function canUndo(task: Task, review: Review | undefined): review is Review {
  const working = task.status === 'in_progress' && !task.archivedAt;
  return !working && review !== undefined && review.files.length + review.unattributed.length > 0;
}

interface Props {
  task: Task;
  review: Review | undefined;
  /** Whether the evidence, or the reason there is none, is on screen. */
  seen: boolean;
  watching: Watching;
  browser: TaskBrowser;
  step: Step | null;
  onStep: (step: Step | null) => void;
  onUndone: (outcome: Outcome) => void;
  /** The task could not be moved on, perhaps because its files have changed. */
  onRefused: () => void;
}

/** The bar under a task: what the reviewer can do now, or the step they have begun. */
export function Actions({ task, review, seen, watching, browser, step, onStep, onUndone, onRefused }: Props) {
  const { client, notices, workspace } = useView();
  const action = useAction();
  const { run } = watching;
  const worker = useWorker(task);
  const status = task.archivedAt ? 'archived' : isActive(run?.state) ? 'running' : task.status;
  const close = (): void => onStep(null);
  // Found now: once this task has left the queue, its place there is not known.
  const next = browser.nextToReview();
  /** Goes on to the next review, unless the reviewer has already gone elsewhere. */
  const moveOn = (): void => {
    if (browser.selectedId.value !== task.id) return;
    browser.select(next && workspace.tasks.get(next)?.status === 'review' ? next : browser.nextToReview());
  };
  const setStatus = (to: 'accepted' | 'pending' | 'review', done: string, then?: () => void): void =>
    action.run(async () => {
      await client.call('tasks.update', { task_id: task.id, status: to }).catch((error) => {
        onRefused();
        throw error;
      });
      const takeBack = { label: 'Reopen', run: () => reopen({ client, notices }, browser, task.id) };
      notices.done(done, to === 'accepted' ? takeBack : undefined);
      then?.();
    });
  const onDenied = (clean: boolean): void => {
    notices.done('Sent back to the agent.');
    close();
    if (clean && browser.nextToReview()) moveOn();
  };
  const onDeleted = (): void => {
    browser.select(undefined);
    if (task.archivedAt) void browser.loadArchive();
  };

  const accept =
    status === 'review' &&
    seen &&
    !watching.on &&
    (() =>
      setStatus(
        'accepted',
        `Accepted${task.worktree ? ', and applied to your folder' : ''}. It is in the archive.`,
        moveOn,
      ));
  const deny = ['review', 'blocked', 'needs_info'].includes(status) && (() => onStep({ kind: 'deny' }));
  const undo =
    status !== 'running' && canUndo(task, review) && (() => onStep({ kind: 'undo', choice: everythingOwn(review) }));
  const showEvidence = status === 'review' && watching.on && (() => watching.set(false));
  const hasWorker = worker && isAtWork(worker);
  const runs = !hasWorker && canRun(task, run);
  const held = browser.held.value;
  const free = !step && !held;
  useCommands('This task', [
    { title: 'Accept', keys: 'a', first: true, run: free && accept },
    { title: 'Deny, with feedback', keys: 'd', first: true, run: free && deny },
    { title: 'Undo, after choosing the files', keys: 'u', first: true, run: free && undo },
    { keys: 'escape', first: true, run: step && close },
  ]);

  const form =
    (step?.kind === 'deny' && deny && (
      <DenyForm task={task} review={review} onUndone={onUndone} onDenied={onDenied} onClose={close} />
    )) ||
    (step?.kind === 'undo' && review && (
      <UndoForm
        key={JSON.stringify(step)}
        task={task}
        review={review}
        initial={step.choice}
        onUndone={onUndone}
        onClose={close}
      />
    )) ||
    (step?.kind === 'delete' && (
      <DeleteForm task={task} hasChanges={Boolean(review?.files.length)} onDeleted={onDeleted} onClose={close} />
    ));
  if (form) return <footer class="at-actions">{form}</footer>;
  if (held || (!undo && !deny && !runs && !['in_progress', 'applied', 'archived'].includes(status))) return null;
  return (
    <footer class="at-actions at-stack">
      <Failure error={action.error} />
      <div class="at-buttons">
        {undo && (
          <Button icon="undo" shortcut="U" onClick={undo}>
            Undo
          </Button>
        )}
        <span class="at-hint at-grow">
          {status === 'in_progress' && !hasWorker && 'Agent gone? Release the task for another.'}
        </span>
        {status === 'in_progress' && (
          <Button busy={action.busy} onClick={() => setStatus('pending', 'Released.')}>
            Release
          </Button>
        )}
        {status === 'archived' && <ReopenButton task={task} browser={browser} />}
        {status === 'applied' && (
          <Button busy={action.busy} onClick={() => setStatus('review', 'Ready to review.')}>
            Review now
          </Button>
        )}
        {deny && (
          <Button icon={status === 'review' ? 'close' : 'back'} shortcut="D" onClick={deny}>
            {status === 'review' ? 'Deny' : 'Send back'}
          </Button>
        )}
        {runs && <RunButtons task={task} action={action} />}
        {showEvidence && (
          <Button kind="primary" shortcut="C" onClick={showEvidence}>
            See the evidence
          </Button>
        )}
        {status === 'review' && !showEvidence && (
          <Button
            icon="check"
            kind="accept"
            shortcut="A"
            disabled={!accept}
            busy={action.busy}
            onClick={accept || undefined}
          >
            Accept
          </Button>
        )}
      </div>
    </footer>
  );
}
