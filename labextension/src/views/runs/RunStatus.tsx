import { useEffect, useState } from 'preact/hooks';
import type { TokenUsage } from '../../api/generated';
import { Icon, Spinner } from '../common/controls';
import { providerName } from '../common/providers';
import { MODES, type Run } from '../state/agents';

const COMPACT = new Intl.NumberFormat(undefined, { notation: 'compact', maximumFractionDigits: 1 });

function Duration({ from, to }: { from: number; to?: number | null }) {
  const [, tick] = useState(0);
  useEffect(() => {
    const timer = to ? undefined : setInterval(() => tick(Date.now()), 1000);
    return () => clearInterval(timer);
  }, [to]);
  const seconds = Math.max(0, Math.round(((to ?? Date.now()) - from) / 1000));
  return <>{seconds < 60 ? `${seconds} s` : `${Math.floor(seconds / 60)} min ${seconds % 60} s`}</>;
}

const STATES: Record<Run['state'], string> = {
  queued: 'Waiting in the queue',
  running: 'Working',
  checking: 'Running your check',
  done: 'Finished',
  failed: 'Failed',
  stopped: 'Stopped',
};

/** The line that ends the conversation. */
export function RunStatus({ run }: { run: Run }) {
  const { state, providerId, model, mode, startedAt, endedAt } = run;
  const busy = state === 'running' || state === 'checking';
  const facts = [providerName(providerId), model, mode !== 'default' && `${MODES[mode].label} mode`];
  return (
    <p class="at-aside at-run-status">
      {busy ? <Spinner /> : <Icon name={state === 'done' ? 'check' : state === 'queued' ? 'inbox' : 'stop'} />}
      <span>
        <strong role="status">{STATES[state]}</strong> · {facts.filter(Boolean).join(' · ')}
        {startedAt && (
          <span class="at-nowrap">
            {' · '}
            <Duration from={startedAt} to={endedAt} />
          </span>
        )}
      </span>
    </p>
  );
}

export function Tokens({ usage }: { usage: TokenUsage | null | undefined }) {
  const counts = {
    in: usage?.inputTokens,
    out: usage?.outputTokens,
    'read from the cache': usage?.cacheReadTokens,
    'written to the cache': usage?.cacheCreationTokens,
  };
  const known = Object.entries(counts).flatMap(([name, count]) =>
    Number(count) ? [{ name, count: Number(count) }] : [],
  );
  if (known.length === 0) return null;
  const total = known.reduce((sum, { count }) => sum + count, 0);
  const detail = known.map(({ name, count }) => `${count.toLocaleString()} ${name}`).join(', ');
  return (
    <span class="at-hint at-nowrap at-tokens" title={`This task's tokens: ${detail}`}>
      {COMPACT.format(total)} tokens
    </span>
  );
}
