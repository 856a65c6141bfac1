import { useView } from '../common/context';
import { ago } from '../common/format';
import { addStyles } from '../styles';
import css from '../styles/limits.css';
import { percent, PROGRAMS, toneOf, useLimits, type Planned } from './useLimits';

addStyles(css);

/** The window of a plan that is nearest to its limit. */
export function LimitsChip({ provider }: { provider: Planned }) {
  const { go } = useView();
  const { data } = useLimits(provider);
  const windows = data?.windows?.filter(({ hasReset }) => !hasReset) ?? [];
  const [fullest] = windows.toSorted((one, other) => other.usedPercent - one.usedPercent);
  if (!data || !fullest) return null;
  const used = windows.map((window) => `${window.label}: ${percent(window)} used`).join('. ');
  return (
    <button
      type="button"
      class="at-chip-link at-limit-chip"
      title={`${PROGRAMS[provider]}'s plan. ${used}. Observed ${ago(Date.parse(data.fetchedAt))}.`}
      onClick={() => go?.('activity', { tab: 'Limits' })}
    >
      {provider === 'claude' ? 'Claude' : 'Codex'}
      <span class="at-limit-bar" data-tone={toneOf(fullest)} aria-hidden="true">
        <span style={{ width: percent(fullest) }} />
      </span>{' '}
      {percent(fullest)}
    </button>
  );
}
