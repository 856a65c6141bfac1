import { useView } from '../common/context';
import { plural, timeZone } from '../common/format';
import { useRemote } from '../common/hooks';
import { useRepeat } from '../common/useRepeat';
import { addStyles } from '../styles';
import css from '../styles/github.css';

addStyles(css);

const HEIGHT = 12;

/** The last 30 days of commits. It asks local git, and never GitHub. */
export function CommitsChip() {
  const { client, go } = useView();
  const { data, reload } = useRemote(() => client.call('github.commits', { timeZone: timeZone(), recent: false }), []);
  useRepeat(reload, 120_000);
  const counts = data?.commitsPerDay?.map(({ count }) => count) ?? [];
  const most = Math.max(0, ...counts);
  if (!most) return null;
  const total = plural(
    counts.reduce((sum, count) => sum + count),
    'commit',
  );
  return (
    <button
      type="button"
      class="at-chip-link at-commits-chip"
      title={`${total} in the last 30 days`}
      onClick={() => go?.('activity', { tab: 'GitHub' })}
    >
      <svg width={counts.length * 2} height={HEIGHT} aria-hidden="true">
        {counts.map((count, at) => {
          const tall = 1 + Math.ceil((count / most) * (HEIGHT - 1));
          return <rect key={at} x={at * 2} y={HEIGHT - tall} width={2} height={tall} opacity={count ? 1 : 0.3} />;
        })}
      </svg>
      {total}
    </button>
  );
}
