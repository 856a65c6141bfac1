import { useEffect } from 'preact/hooks';
import type { SetupStatus, SetupStep } from '../../api/generated';
import { useView } from '../common/context';
import { Button, Failure, Icon, Spinner } from '../common/controls';
import { useAction, useRemote } from '../common/hooks';
import type { IconName } from '../common/icons';
import { withCode } from '../common/withCode';
import { addStyles } from '../styles';
import css from '../styles/setup.css';

addStyles(css);

const MARKS: Record<SetupStep['state'], [IconName, string, string?]> = {
  done: ['check', 'Done', 'success'],
  todo: ['info', 'To do', 'attention'],
  unchecked: ['info', 'Not checked'],
  absent: ['minus', 'Not there'],
  problem: ['alert', 'Problem', 'danger'],
};

function Step({ step, isNext, onDone }: { step: SetupStep; isNext: boolean; onDone: () => void }) {
  const { client, workspace } = useView();
  const action = useAction();
  const { id, state, providerId, actionLabel } = step;
  const run = (): void => action.run(() => client.call('setup.run', { step_id: id }).then(onDone));
  useEffect(() => {
    if (state === 'unchecked') run();
  }, [state]);
  const chosen = workspace.agentSettings.now.value?.providerId;
  const choose = (): void => action.run(() => workspace.agentSettings.change({ providerId }));
  const [icon, mark, tone] = MARKS[state];
  return (
    <li aria-current={isNext ? 'step' : undefined}>
      <span class="at-first-run-mark" data-tone={tone} role="img" aria-label={mark}>
        {action.busy ? <Spinner /> : <Icon name={icon} />}
      </span>
      <div class="at-grow">
        <span title={step.description}>{step.statusText}</span>
        {step.guidance && <p class="at-hint">{withCode(step.guidance)}</p>}
        {step.command && <code>{step.command}</code>}
        <Failure error={action.error} />
      </div>
      {actionLabel && (
        <Button quiet={!isNext} title={`${actionLabel}: ${step.title}`} onClick={run}>
          {actionLabel}
        </Button>
      )}
      {providerId && step.complete && chosen === providerId && (
        <span class="at-badge" data-tone="success">
          Runs your tasks
        </span>
      )}
      {providerId && step.complete && chosen !== providerId && (
        <Button quiet={Boolean(chosen)} title={`Run tasks with ${step.title}`} onClick={choose}>
          Use it
        </Button>
      )}
    </li>
  );
}

function Steps({ status, reload }: { status: SetupStatus; reload: () => void }) {
  const { go, workspace } = useView();
  const { steps, nextStepId } = status;
  const rows = (some: SetupStep[]) => (
    <ul>
      {some.map((step) => (
        <Step key={step.id} step={step} isNext={step.id === nextStepId} onDone={reload} />
      ))}
    </ul>
  );
  // Making the store has git ignore it, so that step is worth a row only when it is the one thing amiss.
  const basics = steps.filter(({ id, required }) => required && (id !== 'ensure-gitignore' || id === nextStepId));
  const present = steps.filter(({ providerId, state }) => providerId && state !== 'absent');
  const absent = steps.filter(({ state }) => state === 'absent');
  const task = steps.find(({ id }) => id === 'create-task');
  const hasAgent = present.length > 0 || Boolean(workspace.agentSettings.now.value?.providerId);
  return (
    <>
      {rows([...basics, ...present])}
      {absent.length > 0 && (
        <details>
          <summary>{hasAgent ? 'Other agents you can install' : 'No agent CLI was found. Install one'}</summary>
          {rows(absent)}
        </details>
      )}
      {!hasAgent && go && (
        <p class="at-hint">
          Or{' '}
          <button type="button" class="at-link" onClick={() => go('settings')}>
            use an API key
          </button>
          . You can make tasks before you have an agent.
        </p>
      )}
      {task?.guidance && nextStepId === task.id && (
        <p>
          <strong>Next:</strong> {task.guidance}
        </p>
      )}
    </>
  );
}

/** Shows itself in a project with no tasks yet, or when something that tasks need is missing. */
export function SetupCard({ always }: { always?: boolean }) {
  const { client } = useView();
  const hiding = useAction();
  const { data, reload } = useRemote(
    () => client.call('setup.status', {}),
    [],
    ({ event }): boolean =>
      event === 'setup:updated' || (Boolean(data?.shouldShowSetupCard) && /^(tasks|deck|settings):/.test(event)),
  );
  // A store that cannot be read is reported by the task list beside this card.
  if (!data || !(always || data.shouldShowSetupCard)) return null;
  const hide = (): void => hiding.run(() => client.call('setup.dismiss', {}).then(reload));
  return (
    <section class="at-card at-first-run" aria-label="Getting started">
      <header>
        <h3 class="at-grow">Getting started</h3>
        {!always && <Button quiet icon="close" title="Hide these checks" busy={hiding.busy} onClick={hide} />}
      </header>
      <Failure error={hiding.error} />
      <Steps status={data} reload={reload} />
    </section>
  );
}
