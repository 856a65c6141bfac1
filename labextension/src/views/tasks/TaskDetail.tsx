import { useLayoutEffect, useRef, useState } from 'preact/hooks';
import type { Outcome, Task } from '../../api/generated';
import { useCommands } from '../common/commands';
import { useView } from '../common/context';
import { Button, Callout, Failure, Loading } from '../common/controls';
import { plural, titleOf } from '../common/format';
import { aboutTask, useRemote } from '../common/hooks';
import { FileLink, StatusBadge } from '../common/labels';
import { Quote } from '../common/Markdown';
import { Guard } from '../common/ViewFrame';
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
import { Facts } from './Facts';
import { HeldNotice } from './holding';
import { PageTarget } from './PageTarget';
import { EarlierQuestions, OpenQuestions } from './Questions';
import { Standing } from './Standing';
import { TaskJson } from './TaskJson';

const CONTEXT_LINES = 4;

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
  const [jsonOpen, setJsonOpen] = useState(false);
  useCommands('This task', [{ title: 'Show the task as JSON', run: () => setJsonOpen(true) }]);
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
        <Button icon="code" title="Show the task as JSON" quiet onClick={() => setJsonOpen(true)} />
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
      {jsonOpen && <TaskJson task={task} onClose={() => setJsonOpen(false)} />}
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
