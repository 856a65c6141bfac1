import type { Outcome, Review, Task } from '../../api/generated';
import { useView } from '../common/context';
import { Button, Callout, Failure, Section } from '../common/controls';
import { isNotebook, plural } from '../common/format';
import { useAction } from '../common/hooks';
import { Quote } from '../common/Markdown';
import { denierOf } from '../common/people';
import { BeforeAfter } from './BeforeAfter';
import { Verify } from './cells/Verify';
import { LastCheck } from './Check';
import { Files } from './Files';
import { Screenshot } from './Pictures';
import { Verdict } from './recheck/Verdict';
import { Rounds } from './Rounds';
import type { UndoChoice } from './undo';

/** One with no title has a part of the card to itself. */
const WARNING_TITLES: Record<Review['warnings'][number]['code'], string | null> = {
  check_failed: null,
  no_changes: 'Nothing changed',
  unrelated_files: 'Other files changed',
  mass_deletion: 'Much was deleted',
  overlapping_rounds: 'Another task ran at the same time',
  not_snapshotted: 'No snapshot',
  left_out_changed: 'Changes that cannot be undone',
  accept_conflict: null,
  outside_rounds: null,
  stale_outputs: 'Cells were not rerun',
};
const LEFT_OUT_REASONS: Record<Review['leftOut'][number]['reason'], string> = {
  ignored: 'ignored',
  environment: 'an environment',
  private: 'may hold logins',
  too_large: 'too large',
  unreadable: 'unreadable',
};

function LeftOut({ review: { leftOut: paths, worktree } }: { review: Review }) {
  if (paths.length === 0) return null;
  return (
    <details class="at-left-out">
      <summary>
        Left out of the diff and of {worktree ? 'Accept' : 'undo'}:{' '}
        {paths.length === 1 ? paths[0]?.path : plural(paths.length, 'path')}
      </summary>
      <ul>
        {paths.map(({ path, reason }) => (
          <li key={path}>
            <span class="at-path">{path}</span> <span class="at-hint">{LEFT_OUT_REASONS[reason]}</span>
          </li>
        ))}
      </ul>
    </details>
  );
}

function Undone({ task, review, onRedone }: { task: Task; review: Review; onRedone: (outcome: Outcome) => void }) {
  const { client } = useView();
  const action = useAction();
  // A notebook that is only partly undone shows its undone cells among the others.
  const undone = review.undone.filter(
    ({ path, notebook }) => !notebook || !review.files.some((file) => file.path === path && file.notebook),
  );
  if (undone.length === 0) return null;
  const redo = (paths?: string[]): void =>
    action.run(() => client.call('review.redo', { task_id: task.id, paths }).then(onRedone));
  return (
    <Section
      title="Undone"
      aside={
        undone.length > 1 && (
          <Button quiet icon="redo" busy={action.busy} onClick={() => redo()}>
            Redo all
          </Button>
        )
      }
    >
      <Failure title="Not redone" error={action.error} />
      <Files
        files={undone}
        cells={{ taskId: task.id, section: 'undone', canAct: true }}
        folded={!undone.some(({ notebook }) => notebook)}
        action={({ path }) => (
          <Button
            quiet
            icon="redo"
            busy={action.busy}
            onClick={() => redo(review.undone.length > 1 ? [path] : undefined)}
          >
            Redo
          </Button>
        )}
      />
    </Section>
  );
}

interface Props {
  task: Task;
  review: Review;
  /** Missing while an agent is at work, when nothing can be undone. */
  onUndo?: (choice: UndoChoice) => void;
  onRedone: (outcome: Outcome) => void;
  onPictured: () => void;
}

/** The evidence for a task that has had a round. */
export function ReviewCard({ task, review, onUndo, onRedone, onPictured }: Props) {
  const { files, unattributed, undone, rounds, warnings } = review;
  const working = task.status === 'in_progress' && !task.archivedAt;
  const resolution = working
    ? undefined
    : (rounds.at(-1)?.resolution ?? (task.status === 'review' ? task.resolution : undefined));
  const undoButton = (choice: UndoChoice) =>
    onUndo && <Button quiet icon="undo" title="Undo this file" onClick={() => onUndo(choice)} />;
  const asked = task.status === 'review' && rounds.slice(0, -1).findLast(({ feedback }) => feedback)?.feedback;
  const denier = denierOf(task);
  const pictured = task.status === 'review' || review.after;
  return (
    <>
      {asked && (
        <Quote tone="danger" title={denier ? `Last feedback, from ${denier}` : 'Your last feedback'} text={asked} />
      )}
      {resolution && <Quote tone="review" title="The agent says" text={resolution} />}
      {warnings.map(
        ({ code, message }) =>
          WARNING_TITLES[code] !== null && (
            <Callout key={message} tone="attention" title={WARNING_TITLES[code]}>
              {message}
            </Callout>
          ),
      )}
      <Verdict task={task} review={review} />
      <LastCheck task={task} review={review} />
      <Verify task={task} review={review} />
      {isNotebook(task.file) ? null : pictured ? (
        <BeforeAfter task={task} review={review} onTaken={onPictured} />
      ) : (
        review.before && <Screenshot filename={review.before} label="Screenshot" />
      )}
      {(files.length > 0 || (task.status === 'review' && undone.length === 0)) && (
        <Section
          title={working ? 'Changes so far' : 'Changes'}
          aside={<span class="at-hint">{plural(files.length, 'file')}</span>}
        >
          <Files
            files={files}
            cells={{ taskId: task.id, undone, canAct: Boolean(onUndo) }}
            action={({ path }) => undoButton({ own: [path], unattributed: [] })}
          />
        </Section>
      )}
      {unattributed.length > 0 && (
        <Section title="Unattributed changes">
          <p class="at-hint">These may be someone else's work. Undo leaves them unless you choose them.</p>
          <Files
            files={unattributed}
            cells={{ taskId: task.id, section: 'unattributed' }}
            folded={files.length > 0}
            action={({ path }) => undoButton({ own: [], unattributed: [path] })}
          />
        </Section>
      )}
      <Undone task={task} review={review} onRedone={onRedone} />
      {isNotebook(task.file) && review.before && (
        <Section title="What was pinned">
          <Screenshot filename={review.before} label="Screenshot" />
        </Section>
      )}
      {(files.length > 0 || task.status === 'review') && <LeftOut review={review} />}
      <Rounds taskId={task.id} rounds={rounds} />
    </>
  );
}
