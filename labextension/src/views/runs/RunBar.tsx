import type { ComponentChildren } from 'preact';
import { useState } from 'preact/hooks';
import { useView } from '../common/context';
import { Button, Failure } from '../common/controls';
import { plural } from '../common/format';
import { useAction } from '../common/hooks';
import { useParallel, useSetupGate } from '../isolation/gate';
import { ChooseProvider, SettingsButton } from '../settings/dialogs';
import { isActive } from '../state/runs';

/** Under the list: Run all, the auto-run switch, and the small buttons in `children`. */
export function RunBar({ children }: { children: ComponentChildren }) {
  const { client, workspace, notices } = useView();
  const { runs, tasks, agentSettings } = workspace;
  const action = useAction();
  const [waiting, setWaiting] = useState<{ verb: string; resume: () => void } | null>(null);
  const gate = useSetupGate();
  const [parallel, setParallel] = useParallel();
  const settings = agentSettings.now.value;
  const states = runs.states.value;
  const ready = tasks.sorted.value.filter(
    ({ id, status }) => (status === 'pending' || status === 'denied') && !isActive(states.get(id)),
  ).length;

  const withProvider = (verb: string, work: () => Promise<unknown>): void =>
    action.run(async () =>
      (await agentSettings.hasProvider()) ? work() : setWaiting({ verb, resume: () => action.run(work) }),
    );
  const queueAll = async (): Promise<void> => {
    const started = await client.call('runs.all', { worktree: parallel });
    runs.apply(started.runs);
    const left = started.left ? ` ${started.left.toLocaleString()} more did not fit in the queue.` : '';
    notices.done(`Queued ${plural(started.runs.length, 'task')}.${left}`);
  };
  const runAll = (): Promise<unknown> => (parallel ? gate.pass(queueAll, () => action.run(queueAll)) : queueAll());
  const switchAuto = (): void => {
    if (settings?.autoRun) action.run(() => agentSettings.change({ autoRun: false }));
    else withProvider('Turn on auto-run', () => agentSettings.change({ autoRun: true }));
  };
  return (
    <div class="at-run-bar">
      <Failure error={action.error} />
      <Button icon="play" disabled={ready === 0} onClick={() => withProvider('Run all', runAll)}>
        Run all
        {ready > 0 && (
          <span class="at-hint" aria-hidden="true">
            {ready.toLocaleString()}
          </span>
        )}
      </Button>
      <label class="at-choice" title="Run all gives each task a git worktree of its own, and runs them side by side">
        <input type="checkbox" checked={parallel} onChange={() => setParallel(!parallel)} />
        In parallel
      </label>
      <label class="at-choice" title="Run a task when you make it, deny it or answer its question">
        <input type="checkbox" role="switch" checked={settings?.autoRun ?? false} onChange={switchAuto} />
        Auto-run
      </label>
      <span class="at-run-tools">
        <SettingsButton />
        {children}
      </span>
      {gate.dialog}
      {waiting && <ChooseProvider verb={waiting.verb} onChosen={waiting.resume} onClose={() => setWaiting(null)} />}
    </div>
  );
}
