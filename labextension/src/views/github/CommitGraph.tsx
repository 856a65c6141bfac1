import { useState } from 'preact/hooks';
import type { CommitDay } from '../../api/generated';
import { plural } from '../common/format';

const HEIGHT = 96;
const STEPS: Record<string, number> = { ArrowLeft: -1, ArrowRight: 1, Home: -Infinity, End: Infinity };

function nameOf(day: CommitDay | undefined): string {
  return new Date(`${day?.date}T12:00`).toLocaleDateString(undefined, { month: 'short', day: 'numeric' });
}

/** Commits by day. The pointer or the arrow keys choose the day whose figure is written out. */
export function CommitGraph({ days }: { days: CommitDay[] }) {
  const [picked, setPicked] = useState<number>();
  const within = (index: number): number => Math.max(0, Math.min(index, days.length - 1));
  const most = Math.max(...days.map(({ count }) => count));
  const index = within(picked ?? days.findLastIndex(({ count }) => count === most));
  const figure = `${nameOf(days[index])}: ${plural(days[index]?.count ?? 0, 'commit')}`;
  const onKeyDown = (event: KeyboardEvent): void => {
    const move = STEPS[event.key];
    if (!move || event.altKey || event.metaKey) return;
    event.preventDefault();
    event.stopPropagation();
    setPicked(within(index + move));
  };
  const point = ({ clientX, currentTarget }: PointerEvent): void => {
    const { left, width } = (currentTarget as HTMLElement).getBoundingClientRect();
    setPicked(within(Math.floor(((clientX - left) / width) * days.length)));
  };
  const share = (columns: number): string => `${(100 * columns) / days.length}%`;
  return (
    <div class="at-card at-commit-graph">
      <p>
        <strong>Commits by day</strong>
        <span aria-hidden="true">{figure}</span>
      </p>
      <div
        role="slider"
        tabIndex={0}
        aria-label="Commits by day"
        aria-valuemin={1}
        aria-valuemax={days.length}
        aria-valuenow={index + 1}
        aria-valuetext={figure}
        onKeyDown={onKeyDown}
        onPointerMove={point}
        onPointerDown={point}
      >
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
