import type { CodexLimits, LimitWindow } from '../../api/generated';
import { Button, Failure, Loading } from '../common/controls';
import { plural } from '../common/format';
import type { Remote } from '../common/hooks';
import { Time } from '../common/labels';
import { addStyles } from '../styles';
import css from '../styles/limits.css';
import { percent, PROGRAMS, toneOf, until, useLimits, type Limits, type Planned } from './useLimits';

addStyles(css);

const SOURCES: Record<LimitWindow['source'], string> = {
  'status-line': 'in a terminal',
  'run-output': 'in a run',
  'session-log': 'in a session log',
};

function Gauge({ window }: { window: LimitWindow }) {
  const { label, hasReset, resetAt, observedAt, source } = window;
  return (
    <li>
      <p>
        <span>{label}</span>
        {hasReset ? <span class="at-hint">Has reset; no figure since</span> : <strong>{percent(window)} used</strong>}
      </p>
      {hasReset ? (
        <span class="at-limit-bar" />
      ) : (
        <span
          class="at-limit-bar"
          data-tone={toneOf(window)}
          role="meter"
          aria-label={label}
          aria-valuenow={window.usedPercent}
          aria-valuemin={0}
          aria-valuemax={100}
        >
          <span style={{ width: `${window.usedPercent}%` }} />
        </span>
      )}
      <p>
        <span class="at-hint">
          {hasReset ? `Was ${percent(window)}` : 'Observed'} <Time at={Date.parse(observedAt)} /> {SOURCES[source]}
        </span>
        {resetAt && !hasReset && (
          <span class="at-hint" title={new Date(resetAt).toLocaleString()}>
            Resets in {until(resetAt)}
          </span>
        )}
      </p>
    </li>
  );
}

function Plan({ provider, remote: { data, error, reload } }: { provider: Planned; remote: Remote<Limits> }) {
  const { creditsBalance, creditsUnlimited, skipped }: Partial<CodexLimits> = data ?? {};
  const credits = creditsUnlimited ? 'unlimited' : creditsBalance?.toLocaleString();
  return (
    <section class="at-card at-plan" aria-label={PROGRAMS[provider]}>
      <header>
        <h3>{PROGRAMS[provider]}</h3>
        {data?.planType && (
          <span class="at-badge" data-tone="active">
            {data.planType.replaceAll('_', ' ')}
          </span>
        )}
      </header>
      {!data && !error && <Loading>Loading…</Loading>}
      <Failure error={error ?? (data?.status === 'error' ? data.message : null)} retry={reload} />
      {data?.status === 'unavailable' && <p class="at-plan-reason">{data.message}</p>}
      {!!data?.windows?.length && (
        <ul>
          {data.windows.map((window) => (
            <Gauge key={window.name} window={window} />
          ))}
        </ul>
      )}
      {credits && <p>Credits: {credits}</p>}
      {!!skipped && <p class="at-hint">Skipped as unreadable: {plural(skipped, 'item')} in the logs.</p>}
    </section>
  );
}

/** How much of each subscription is used, and when that was observed. */
export function LimitsView() {
  const claude = useLimits('claude');
  const codex = useLimits('codex');
  const reload = (): void => [claude, codex].forEach((remote) => remote.reload());
  return (
    <>
      <div class="at-toolbar at-limits-toolbar">
        <h2 class="at-grow">Plan limits</h2>
        <Button quiet icon="reload" onClick={reload}>
          Refresh
        </Button>
      </div>
      <div class="at-limits" role="group" aria-label="Plans" tabIndex={0}>
        <div>
          <Plan provider="claude" remote={claude} />
          <Plan provider="codex" remote={codex} />
        </div>
        <p class="at-hint">
          Each figure is what the CLI was told with its last reply. What you have used elsewhere since then is not in
          it. Your saved logins are never read.
        </p>
      </div>
    </>
  );
}
