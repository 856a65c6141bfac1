import { useState } from 'preact/hooks';
import type { Task } from '../../api/generated';
import { useCommands } from '../common/commands';
import { useView } from '../common/context';
import { Button } from '../common/controls';
import { type Action } from '../common/hooks';
import { ChooseProvider, SettingsButton } from '../settings/dialogs';
import type { Choices, Run } from '../state/agents';
import { isActive, isPlanReady } from '../state/runs';
import { RunOptions } from './RunOptions';
import { choicesToGoOn, startRun, usualMode } from './starting';

/** Whether Run, Retry or Stop has a use now. */
export function canRun({ status, archivedAt }: Task, run: Run | undefined): boolean {
  if (archivedAt) return false;
  if (isActive(run?.state) || status === 'pending' || status === 'denied') return true;
  return run !== undefined && (run.state === 'failed' || status === 'blocked' || status === 'in_progress');
}

export function RunButtons({ task, action }: { task: Task; action: Action }) {
  const view = useView();
  const { runs, agentSettings } = view.workspace;
  const [asking, setAsking] = useState<'provider' | 'options' | null>(null);
  const run = runs.of(task.id);
  const working = run && isActive(run.state);
  const carriesOut = isPlanReady(task, run) && usualMode(view) !== 'plan';
  const usual: Choices = run ? { ...choicesToGoOn(view, run), ...(carriesOut && { mode: usualMode(view) }) } : {};

  const withProvider = (work: () => unknown): void =>
    action.run(async () => (run || (await agentSettings.hasProvider()) ? work() : setAsking('provider')));
  const press = (): void => withProvider(() => startRun(view, task.id, usual));
  const choose = (): void => withProvider(() => setAsking('options'));
  const stop = (): void =>
    action.run(async () => {
      if (run) await view.client.call('runs.stop', { run_id: run.id });
    });
  useCommands('This task', [
    { title: 'Run, or retry', keys: 'g', run: !working && press },
    { title: 'Run with other options', keys: 'o', run: !working && choose },
    { title: 'Stop the run', keys: 'x', run: working && stop },
  ]);

  if (working) {
    return (
      <Button icon="stop" shortcut="X" busy={action.busy} onClick={stop}>
        Stop
      </Button>
    );
  }
  const kind = task.status === 'review' ? undefined : 'primary';
  const close = (): void => setAsking(null);
  return (
    <>
      {run?.state === 'failed' && <SettingsButton />}
      <span class="at-split">
        <Button icon="play" kind={kind} shortcut="G" busy={action.busy} onClick={press}>
          {run?.state === 'failed' ? 'Retry' : carriesOut ? 'Carry out the plan' : 'Run'}
        </Button>
        <Button icon="up" kind={kind} title="Options for this run" shortcut="O" onClick={choose} />
      </span>
      {asking === 'provider' && <ChooseProvider verb="Run" onChosen={press} onClose={close} />}
      {asking === 'options' && <RunOptions task={task} initial={usual} onClose={close} />}
    </>
  );
}
