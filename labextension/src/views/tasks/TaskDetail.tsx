import { useLayoutEffect, useRef, useState } from 'preact/hooks';
import type { Excerpt, Outcome, Task } from '../../api/generated';
import { useView } from '../common/context';
import { Button, Callout, Failure, Icon, Loading } from '../common/controls';
import { placeOf, plural, titleOf } from '../common/format';
import { aboutTask, useRemote } from '../common/hooks';
import { CellLink, FileLink, Precision, StatusBadge, Time } from '../common/labels';
import { Quote } from '../common/Markdown';
import { nameOf } from '../common/people';
import { readableRoute } from '../common/routes';
import { Guard } from '../common/ViewFrame';
import { TaskTodo } from '../deck/TaskTodo';
import { StyleChanges } from '../inspector/StyleChanges';
import { worktreeOf } from '../isolation/copies';
import { InWorktree } from '../isolation/InWorktree';
import { WorktreeCard } from '../isolation/WorktreeCard';
import { FirstPicture } from '../review/FirstPicture';
import { ReviewCard } from '../review/ReviewCard';
import { ConversationSide, Sides, ThreadSection, useWatching } from '../runs/watching';
import { Actions, canUndo, type Step } from './Actions';
import type { TaskBrowser } from './browser';
import { DependsOn, Pinned } from './CellTarget';
import { CodeExcerpt } from './CodeExcerpt';
import { DataContext } from './DataContext';
import { Decisions } from './Decisions';
import { Description, DescriptionForm } from './Description';
import { HeldNotice } from './holding';
import { PageTarget } from './PageTarget';
import { EarlierQuestions, OpenQuestions } from './Questions';
import { Standing } from './Standing';

const CONTEXT_LINES = 4;

function Facts({ task, code, browser }: { task: Task; code?: Excerpt; browser: TaskBrowser }) {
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

function Conflicts({ outcome, onDismiss }: { outcome: Outcome; onDismiss: () => void }) {
  const conflicts = outcome.conflicts ?? [];
  return (
    <div class="at-banners at-conflicts">
      <Callout
        tone="danger"
        title={`${plural(conflicts.length, 'file')} left untouched`}
        action={<Button icon="close" title="Dismiss" quiet onClick={onDismiss} />}
      >
        {conflicts.map((path) => (
          <div key={path}>
            <FileLink file={path} /> {outcome.reasons?.[path]}
          </div>
        ))}
      </Callout>
    </div>
  );
}

export function TaskDetail({ task, browser }: { task: Task; browser: TaskBrowser }) {
  const { client, notices, workspace } = useView();
  const [editing, setEditing] = useState(false);
  const [step, setStep] = useState<Step | null>(null);
  const [conflicted, setConflicted] = useState<Outcome | null>(null);
  // Each clears the refusal of an Accept, which it has answered.
  const [updates, setUpdates] = useState(0);
  const { id, status } = task;
  const worktree = worktreeOf(task);
  const reviewChanged = aboutTask('review:updated', id);
  // Tagged with the status it was read for, so that Accept never acts on an earlier round's evidence.
  const loaded = useRemote(
    async () => ({ status, review: await client.call('review.get', { task_id: id }) }),
    [status, worktree?.id],
    // Accepting another task can put this one in conflict.
    (event) => reviewChanged(event) || (Boolean(worktree) && event.event === 'review:updated'),
  );
  const review = loaded.data?.review;
  const code = useRemote(
    async () => (task.file ? client.call('code.context', { task_id: id, context_lines: CONTEXT_LINES }) : undefined),
    [workspace.tasks.roundsEnded.value],
    reviewChanged,
  );
  useLayoutEffect(() => setStep(null), [status]);
  const watching = useWatching(task);
  const { run, conversation } = watching;
  const card = useRef<HTMLElement>(null);
  useLayoutEffect(() => (card.current ? workspace.showCard(card.current, id) : undefined), [workspace, id]);

  const edit = (): void => {
    setEditing(true);
    watching.set(false);
  };
  const report =
    (verb: string) =>
    (outcome: Outcome): void => {
      if (outcome.reverted?.length) notices.done(`${verb} the changes to ${plural(outcome.reverted.length, 'file')}.`);
      setConflicted(outcome.conflicts?.length ? outcome : null);
      loaded.reload();
    };
  const onWorktreeChanged = (): void => {
    setUpdates(updates + 1);
    loaded.reload();
  };
  const [index, total] = [browser.index.value, browser.visible.value.length];
  const reviewed = review && review.rounds.length > 0;

  return (
    <article ref={card} class="at-detail" aria-label="Task">
      <header class="at-toolbar">
        <Button icon="back" title="Back to the list" shortcut="Esc" quiet onClick={() => browser.select(undefined)} />
        <StatusBadge task={task} />
        <span class="at-grow at-detail-title">{watching.on && titleOf(task)}</span>
        {index >= 0 && (
          <span class="at-hint at-nowrap">
            {(index + 1).toLocaleString()} of {total.toLocaleString()}
          </span>
        )}
        <Button
          icon="up"
          title="Previous task"
          shortcut="K"
          quiet
          disabled={index <= 0}
          onClick={() => browser.step(-1)}
        />
        <Button
          icon="down"
          title="Next task"
          shortcut="J"
          quiet
          disabled={index + 1 >= total}
          onClick={() => browser.step(1)}
        />
        {!task.archivedAt && <Button icon="edit" title="Edit the task" quiet onClick={edit} />}
        <Button icon="trash" title="Delete the task" quiet onClick={() => setStep({ kind: 'delete' })} />
      </header>
      {run && <Sides task={task} watching={watching} />}
      {run && watching.on && (
        <Guard>
          <ConversationSide task={task} run={run} rounds={review?.rounds} conversation={conversation} />
        </Guard>
      )}
      <div class="at-detail-body" hidden={watching.on}>
        <div class="at-stack">
          {editing ? <DescriptionForm task={task} onDone={() => setEditing(false)} /> : <Description task={task} />}
          <InWorktree task={task}>
            <Facts task={task} code={code.data} browser={browser} />
          </InWorktree>
          <Pinned task={task} />
          <PageTarget task={task} />
          <StyleChanges task={task} />
        </div>
        <Guard>
          {!watching.on && <Standing task={task} />}
          {!watching.on && <OpenQuestions task={task} />}
        </Guard>
        {worktree && (
          <Guard>
            <WorktreeCard task={task} worktree={worktree} review={review} onChanged={onWorktreeChanged} />
          </Guard>
        )}
        <Failure title="The review cannot be read" error={loaded.error} retry={loaded.reload} />
        {!review && !loaded.error && status === 'review' && <Loading>Loading the review…</Loading>}
        {reviewed && (
          <InWorktree task={task}>
            <ReviewCard
              task={task}
              review={review}
              onRedone={report('Redid')}
              onPictured={loaded.reload}
              onUndo={canUndo(task, review) ? (choice) => setStep({ kind: 'undo', choice }) : undefined}
            />
          </InWorktree>
        )}
        {review && !reviewed && task.resolution && (
          <Quote tone="review" title="The agent says" text={task.resolution} />
        )}
        {review && !reviewed && status === 'review' && (
          <Callout tone="attention" title="No diff">
            No round was recorded for this task, so its changes cannot be shown or undone.
          </Callout>
        )}
        {(review || loaded.error) && (
          <InWorktree task={task}>
            {!reviewed && <FirstPicture task={task} />}
            <CodeExcerpt code={code} task={task} />
            {code.data?.depends_on && <DependsOn path={code.data.file} cells={code.data.depends_on} />}
            <Guard>
              <DataContext task={task} />
              <EarlierQuestions task={task} />
              <Decisions task={task} />
            </Guard>
            <Guard>{!run && <ThreadSection task={task} conversation={conversation} />}</Guard>
          </InWorktree>
        )}
      </div>
      {conflicted && <Conflicts outcome={conflicted} onDismiss={() => setConflicted(null)} />}
      {browser.held.value && <HeldNotice task={task} browser={browser} />}
      <Actions
        key={updates}
        task={task}
        review={review}
        seen={loaded.data?.status === status || Boolean(loaded.error)}
        watching={watching}
        browser={browser}
        step={step}
        onStep={setStep}
        onUndone={report('Undid')}
        onRefused={loaded.reload}
      />
    </article>
  );
}
