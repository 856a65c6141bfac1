import type { ShownWorker } from '../../api/generated';
import { showTerminal } from '../agents/opening';
import { useView } from '../common/context';
import { Button, Callout, Spinner } from '../common/controls';
import { useAction } from '../common/hooks';
import { Words } from './parts';
import { isAtWork, WORKER_STATES } from './swarming';

function WorkerButtons({ worker }: { worker: ShownWorker }) {
  const view = useView();
  const action = useAction();
  const { state, taskId, terminalId, tentacleId, hasTerminal } = worker;
  const attempt = (failure: string, work: () => Promise<unknown>) => (): void =>
    action.run(() => work().catch((error) => view.notices.failed(failure, error)));
  const which = { tentacle_id: tentacleId, taskId };
  const stop = attempt('The worker was not stopped', () => view.client.call('swarms.stop', which));
  const resume = attempt('The worker was not resumed', () => view.client.call('swarms.resume', which));
  const submit = attempt('The task was not changed', () =>
    view.client.call('tasks.update', { task_id: taskId, status: 'review' }),
  );
  return (
    <>
      {state === 'waiting' && <Button icon="inbox" title="Send to review as it is" quiet onClick={submit} />}
      {hasTerminal && (
        <Button icon="log" title="Show its terminal" quiet onClick={() => showTerminal(view, terminalId)} />
      )}
      {isAtWork(worker) && <Button icon="pause" title="Stop this worker" quiet busy={action.busy} onClick={stop} />}
      {state === 'paused' && (
        <Button icon="play" title="Resume this worker" quiet busy={action.busy} onClick={resume} />
      )}
    </>
  );
}

export function WorkerRow({ worker }: { worker: ShownWorker }) {
  const { openAnnotate } = useView().host;
  const { state, todoText, detail, taskId } = worker;
  const { label, tone } = WORKER_STATES[state];
  return (
    <li class="at-worker">
      <span class="at-worker-about">
        <span class="at-badge" data-tone={tone}>
          {tone === 'active' && <Spinner />}
          {label}
        </span>
        <span class="at-grow">
          <Words text={todoText} />
          {detail && <span class="at-hint">{detail}</span>}
        </span>
      </span>
      <span class="at-worker-buttons">
        {openAnnotate && (state === 'review' || state === 'blocked') && (
          <Button onClick={() => openAnnotate(taskId)}>{state === 'review' ? 'Review' : 'Answer'}</Button>
        )}
        <WorkerButtons worker={worker} />
      </span>
    </li>
  );
}

/** On a task's card, while its worker has it or is paused. */
export function WorkerNotice({ worker }: { worker: ShownWorker }) {
  const { label, tone } = WORKER_STATES[worker.state];
  return (
    <Callout
      tone={tone}
      title={`Worker ${worker.terminalId}: ${label.toLowerCase()}`}
      action={
        <span class="at-worker-buttons">
          <WorkerButtons worker={worker} />
        </span>
      }
    >
      {worker.detail || (worker.state === 'queued' ? 'It starts when a place is free.' : 'It works in a terminal.')}
    </Callout>
  );
}
