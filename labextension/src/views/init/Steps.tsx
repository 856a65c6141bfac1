import type { InitState, InitStep } from '../../api/generated';
import { Icon, Spinner } from '../common/controls';

const LAST_LINES = 8;
const STATUS_WORDS = { pending: 'waiting', running: 'running', success: 'done', error: 'failed', skipped: 'skipped' };

function Mark({ status }: { status: InitStep['status'] }) {
  return (
    <span class="at-step-mark" role="img" aria-label={STATUS_WORDS[status]}>
      {status === 'running' && <Spinner />}
      {status === 'success' && <Icon name="check" />}
      {status === 'error' && <Icon name="alert" />}
    </span>
  );
}

export function Steps({ state }: { state: InitState }) {
  return (
    <ol class="at-card at-init-steps" aria-label="Steps" aria-live="polite">
      {state.steps.map(({ id, label, status, message }) => (
        <li key={id} data-status={status}>
          <Mark status={status} />
          <span>{label}</span>
          <span class="at-hint">{message}</span>
        </li>
      ))}
      {state.running && state.agentLines.length > 0 && (
        <li class="at-init-lines at-mono" aria-label="What the agent is doing" aria-live="off">
          {state.agentLines.slice(-LAST_LINES).map((line, index) => (
            <div key={index}>{line}</div>
          ))}
        </li>
      )}
    </ol>
  );
}
