import { useState } from 'preact/hooks';
import type { Task } from '../../api/generated';
import { useView } from '../common/context';
import { Callout, Dialog, Form } from '../common/controls';
import { FormFooter } from '../common/FormFooter';
import { useAction } from '../common/hooks';
import { Markdown } from '../common/Markdown';
import { worktreeOf } from '../isolation/copies';
import { useSetupGate } from '../isolation/gate';
import { AgentFields } from '../settings/choices';
import { ModeChoice } from '../settings/ModeChoice';
import { useProviders } from '../settings/providers';
import type { Choices } from '../state/agents';
import { startRun, usualMode } from './starting';

export function RunOptions({ task, initial, onClose }: { task: Task; initial: Choices; onClose: () => void }) {
  const view = useView();
  const [choices, setChoices] = useState(initial);
  const [undecided, setUndecided] = useState(false);
  const action = useAction();
  const mode = choices.mode ?? usualMode(view);
  const providerId = choices.providerId ?? view.workspace.agentSettings.now.value?.providerId;
  const provider = useProviders().data?.find(({ id }) => id === providerId);
  const gate = useSetupGate();
  const hasWorktree = Boolean(worktreeOf(task));
  const run = async (): Promise<void> => {
    await startRun(view, task.id, { ...choices, mode });
    view.workspace.runs.chosen.set(task.id, choices);
    onClose();
  };
  const start = (): void => {
    if (undecided) return;
    action.run(choices.worktree && !hasWorktree ? () => gate.pass(run, () => action.run(run)) : run);
  };
  return (
    <Dialog title="Options for this run" onClose={onClose}>
      <Form class="at-run-options" label="Options for this run" onSubmit={start}>
        <AgentFields value={choices} onChange={(changes) => setChoices((now) => ({ ...now, ...changes }))} />
        {provider?.hint && (
          <Callout tone="attention">
            <Markdown text={provider.hint} />
          </Callout>
        )}
        <ModeChoice
          value={mode}
          scope="this run"
          provider={provider}
          onChange={(to) => setChoices({ ...choices, mode: to })}
          onAsking={setUndecided}
        />
        <label class="at-choice">
          <input
            type="checkbox"
            checked={hasWorktree || Boolean(choices.worktree)}
            disabled={hasWorktree}
            onChange={() => setChoices({ ...choices, worktree: !choices.worktree })}
          />
          <span>
            <strong>In a worktree</strong>
            {hasWorktree ? ', where this task already is' : ', a copy of your files. Yours change only with Accept'}
          </span>
        </label>
        <FormFooter action={action} failure="Not started" icon="play" disabled={undecided} onCancel={onClose}>
          Run
        </FormFooter>
      </Form>
      {gate.dialog}
    </Dialog>
  );
}
