import type { CommitDay } from '../../api/generated';
import { plural } from '../common/format';
import { useColumnChoice } from '../common/useColumnChoice';

const HEIGHT = 96;

function nameOf(day: CommitDay | undefined): string {
  return new Date(`${day?.date}T12:00`).toLocaleDateString(undefined, { month: 'short', day: 'numeric' });
}

/** Commits by day. The pointer or the arrow keys choose the day whose figure is written out. */
export function CommitGraph({ days }: { days: CommitDay[] }) {
  const most = Math.max(...days.map(({ count }) => count));
  const busiest = days.findLastIndex(({ count }) => count === most);
  const { index, slider } = useColumnChoice(days.length, busiest);
  const figure = `${nameOf(days[index])}: ${plural(days[index]?.count ?? 0, 'commit')}`;
  const share = (columns: number): string => `${(100 * columns) / days.length}%`;
  return (
    <div class="at-card at-commit-graph">
      <p>
        <strong>Commits by day</strong>
        <span aria-hidden="true">{figure}</span>
      </p>
      <div {...slider} aria-label="Commits by day" aria-valuetext={figure}>
        <svg width="100%" height={HEIGHT} aria-hidden="true">
          <rect class="at-commit-chosen" x={share(index)} width={share(1)} height={HEIGHT} rx={2} />
          {days.map(({ date, count }, at) => {
            const tall = count ? Math.max(2, (count / most) * (HEIGHT - 4)) : 0;
            return <rect key={date} x={share(at + 0.15)} y={HEIGHT - tall} width={share(0.7)} height={tall} />;
          })}
        </svg>
      </div>
      <p class="at-hint" aria-hidden="true">
        <span>{nameOf(days[0])}</span>
        <span>Today</span>
      </p>
    </div>
  );
}
