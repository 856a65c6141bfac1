import type { Task } from '../../api/generated';
import { useView } from '../common/context';
import { Callout } from '../common/controls';
import { Markdown, Quote } from '../common/Markdown';
import { denierOf } from '../common/people';
import { isAtWork, useWorker } from '../deck/swarming';
import { WorkerNotice } from '../deck/SwarmWorker';

function Reason({ task, hasWorker }: { task: Task; hasWorker: boolean }) {
  const { status, blocked_reason: reason, feedback, archivedAt } = task;
  const hasRun = useView().workspace.runs.states.value.has(task.id);
  if (archivedAt) return null;
  if (status === 'blocked') {
    return (
      <Callout tone="attention" title="The agent is blocked">
        <Markdown text={reason ?? 'It gave no reason.'} />
      </Callout>
    );
  }
  if (feedback && status !== 'review') {
    const denier = denierOf(task);
    return <Quote tone="danger" title={denier ? `Feedback from ${denier}` : 'Your feedback'} text={feedback} />;
  }
  if (status !== 'pending' || hasRun || hasWorker) return null;
  return <p class="at-hint">Waiting for an agent. Press Run, or leave it for one that you have connected.</p>;
}

/** Why the task is where it is. */
export function Standing({ task }: { task: Task }) {
  const worker = useWorker(task);
  const hasWorker = worker !== undefined && (isAtWork(worker) || worker.state === 'paused');
  return (
    <>
      {hasWorker && <WorkerNotice worker={worker} />}
      <Reason task={task} hasWorker={hasWorker} />
    </>
  );
}
