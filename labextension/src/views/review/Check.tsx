import type { ComponentChildren } from 'preact';
import { useLayoutEffect, useRef } from 'preact/hooks';
import type { Check, Review, Task } from '../../api/generated';
import type { Tone } from '../../bridge/protocol';
import { useView } from '../common/context';
import { Button, Callout, Failure } from '../common/controls';
import { titleOf } from '../common/format';
import { useAction } from '../common/hooks';
import { Time } from '../common/labels';

export const CHECK_STATES: Record<Check['state'], { tone: Tone; title: string }> = {
  waiting: { tone: 'active', title: 'Check waiting' },
  running: { tone: 'active', title: 'Check running' },
  passed: { tone: 'success', title: 'Check passed' },
  failed: { tone: 'danger', title: 'Check failed' },
  timed_out: { tone: 'danger', title: 'Check timed out' },
  not_run: { tone: 'attention', title: 'Check could not run' },
  stopped: { tone: 'neutral', title: 'Check stopped' },
};

function duration(ms: number): string {
  return ms < 60_000 ? `${(ms / 1000).toFixed(1)} s` : `${Math.floor(ms / 60_000)} min ${Math.floor(ms / 1000) % 60} s`;
}

/** It opens at its end, where a test runner sums up. */
export function CheckOutput({ text, open }: { text: string; open: boolean }) {
  const box = useRef<HTMLPreElement>(null);
  const toEnd = (): void => box.current?.scrollTo(0, box.current.scrollHeight);
  useLayoutEffect(toEnd, [text]);
  return (
    <details class="at-check-output" open={open} onToggle={toEnd}>
      <summary>Output</summary>
      <pre ref={box} tabIndex={0} aria-label="The check's output">
        {text}
      </pre>
    </details>
  );
}

function WaitsFor({ taskId }: { taskId: string }) {
  const other = useView().workspace.tasks.get(taskId);
  return <p>It runs when no task is in progress{other && `. “${titleOf(other)}” still is`}.</p>;
}

export function CheckResult({ check, action }: { check: Check; action?: ComponentChildren }) {
  const { state, command, startedAt, endedAt, exitCode, output, changedSince, changedMeanwhile = [] } = check;
  const { tone, title } = CHECK_STATES[state];
  const facts = [Boolean(exitCode) && `exit code ${exitCode}`, startedAt && endedAt && duration(endedAt - startedAt)];
  const at = endedAt ?? startedAt;
  return (
    <Callout
      tone={changedSince && state === 'passed' ? 'neutral' : tone}
      title={changedSince ? `${title}, but the files have changed since` : title}
      busy={tone === 'active'}
      action={action}
      below={output && <CheckOutput text={output} open={state !== 'passed'} />}
    >
      <p>
        <code>{command}</code>
        <span class="at-hint">
          {facts.map((fact) => (fact ? ` · ${fact}` : ''))}
          {at && ' · '}
        </span>
        {at && <Time at={at} />}
      </p>
      {check.message && <p>{check.message}</p>}
      {check.waitsFor && <WaitsFor taskId={check.waitsFor} />}
      {check.laterEdits && <p class="at-hint">It saw changes that were made after this round.</p>}
      {changedMeanwhile.length > 0 && (
        <p class="at-hint">Changed while it ran, and not counted as the task's: {changedMeanwhile.join(', ')}</p>
      )}
    </Callout>
  );
}

/** The last round's check, with the button that runs or stops it. */
export function LastCheck({ task, review }: { task: Task; review: Review }) {
  const { client, workspace } = useView();
  const action = useAction();
  const round = review.rounds.at(-1);
  const command = !task.archivedAt && workspace.agentSettings.now.value?.checkCommand?.trim();
  if (!round?.endedAt || !(round.check || (command && task.status === 'review'))) return null;
  const { check } = round;
  const run = (): void => action.run(() => client.call('review.check', { task_id: task.id, wait: false }));
  const stop = (): void => action.run(() => client.call('review.stop_check', { task_id: task.id }));
  const isPending = check?.state === 'waiting' || check?.state === 'running';
  const button = (isPending || command) && (
    <Button icon={isPending ? 'stop' : 'play'} busy={action.busy} onClick={isPending ? stop : run}>
      {isPending ? 'Stop check' : check ? 'Run again' : 'Run check'}
    </Button>
  );
  return (
    <section class="at-stack at-check" aria-label="Check">
      {check ? (
        <CheckResult check={check} action={button} />
      ) : (
        <div class="at-verify-offer">
          <span class="at-hint">
            <code>{command}</code> has not been run for this round.
          </span>
          {button}
        </div>
      )}
      <Failure title="Not checked" error={action.error} />
    </section>
  );
}
