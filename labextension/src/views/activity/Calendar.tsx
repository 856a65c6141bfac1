import { useMemo, useRef, useState } from 'preact/hooks';
import type { Heatmap, HeatmapDay } from '../../api/generated';
import { Button } from '../common/controls';
import { plural } from '../common/format';
import { useSize } from '../common/hooks';

const DAY = 86_400_000;
const LEFT = 32;
const TOP = 18;
const NARROWEST_STEP = 15;
const MOST_WEEKS = 53;
const LEVELS = [0, 1, 2, 3, 4];
const MOVES: Record<string, number> = {
  ArrowUp: -1,
  ArrowDown: 1,
  ArrowLeft: -7,
  ArrowRight: 7,
  Home: -Infinity,
  End: Infinity,
};

// The server has put each message on the viewer's day, so here days are plain numbers.
const numberOf = (date: string): number => Date.parse(date) / DAY;
const dateOf = (day: number): string => new Date(day * DAY).toISOString().slice(0, 10);
/** Weeks begin on Monday. Day 0 was a Thursday. */
const weekOf = (day: number): number => Math.floor((day + 3) / 7);
const mondayOf = (week: number): number => week * 7 - 3;
const written = (day: number, options: Intl.DateTimeFormatOptions): string =>
  new Date(day * DAY).toLocaleDateString(undefined, { timeZone: 'UTC', ...options });
export const dayName = (date: string): string => written(numberOf(date), { dateStyle: 'medium' });

/** By quartile, so that one very busy day does not make all others pale. */
function levelsOf(days: HeatmapDay[]): Map<number, number> {
  const sorted = days.map((day) => day.totalTokens).sort((a, b) => a - b);
  const steps = [1, 2, 3].map((quarter) => sorted[Math.floor((sorted.length * quarter) / 4)] ?? 0);
  return new Map(days.map((day) => [numberOf(day.date), 1 + steps.filter((step) => day.totalTokens >= step).length]));
}

interface CalendarProps {
  heatmap: Heatmap;
  chosen?: string;
  onChoose: (date: string | undefined) => void;
}

/** A square for each day. The pointer or the arrow keys read one; a click or Enter chooses it. */
export function Calendar({ heatmap: { days, today }, chosen, onChoose }: CalendarProps) {
  const frame = useRef<HTMLDivElement>(null);
  const room = Math.max(useSize(frame).width - LEFT, 4 * NARROWEST_STEP);
  const weeks = Math.min(MOST_WEEKS, Math.floor(room / NARROWEST_STEP));
  const step = room / weeks;
  const levels = useMemo(() => levelsOf(days), [days]);
  const first = numberOf(days[0]?.date ?? today);
  const newest = numberOf(days.at(-1)?.date ?? today);
  const last = Math.max(numberOf(today), newest);
  const earliest = Math.min(first, mondayOf(weekOf(last) - weeks + 1));
  const [pointed, setPointed] = useState<number>();
  const at = pointed ?? newest;
  const page = Math.max(0, Math.floor((weekOf(last) - weekOf(at)) / weeks));
  const firstWeek = weekOf(last) - (page + 1) * weeks + 1;
  const start = mondayOf(firstWeek);

  const moveBy = (count: number): void =>
    setPointed(count === -Infinity ? first : Math.max(earliest, Math.min(at + count, last)));
  const choose = (day: number): void => onChoose(levels.has(day) && dateOf(day) !== chosen ? dateOf(day) : undefined);
  const onKeyDown = (event: KeyboardEvent): void => {
    const move = MOVES[event.key];
    if (event.altKey || event.metaKey || event.ctrlKey || !(move || event.key === 'Enter' || event.key === ' ')) return;
    event.preventDefault();
    event.stopPropagation();
    if (move) moveBy(move);
    else choose(at);
  };
  const used = days.find((day) => day.date === dateOf(at));
  const figures = used ? `${plural(used.totalTokens, 'token')} in ${plural(used.sessions, 'session')}` : 'No tokens';
  const shown = Array.from({ length: Math.min(weeks * 7, last - start + 1) }, (_, index) => start + index);
  const monthStarts = shown.filter((day) => dateOf(day).endsWith('-01') && weekOf(day) < firstWeek + weeks - 1);
  const xOf = (day: number): number => LEFT + (weekOf(day) - firstWeek) * step;
  return (
    <div class="at-card">
      <div
        ref={frame}
        class="at-usage-chart at-calendar"
        role="slider"
        tabIndex={0}
        aria-label="Calendar of tokens"
        aria-valuemin={Math.min(earliest, at)}
        aria-valuemax={last}
        aria-valuenow={at}
        aria-valuetext={`${dayName(dateOf(at))}: ${figures}`}
        onKeyDown={onKeyDown}
      >
        <svg width="100%" height={TOP + 7 * step} aria-hidden="true">
          {monthStarts.map((day) => (
            <text key={`month ${day}`} x={xOf(day)} y={11}>
              {written(day, dateOf(day).endsWith('-01-01') ? { year: 'numeric' } : { month: 'short' })}
            </text>
          ))}
          {[0, 2, 4].map((row) => (
            <text key={`row ${row}`} x={LEFT - 5} y={TOP + (row + 0.4) * step} dy="0.32em" text-anchor="end">
              {written(start + row, { weekday: 'short' })}
            </text>
          ))}
          {shown.map((day) => (
            <rect
              key={day}
              x={xOf(day)}
              y={TOP + ((day - start) % 7) * step}
              width={step - 3}
              height={step - 3}
              rx={3}
              data-date={dateOf(day)}
              data-level={levels.get(day) ?? 0}
              data-mark={dateOf(day) === chosen ? 'chosen' : day === at ? 'read' : undefined}
              onPointerEnter={() => setPointed(day)}
              onClick={() => choose(day)}
            />
          ))}
        </svg>
      </div>
      <div class="at-usage-readout at-calendar-readout">
        <strong>{dayName(dateOf(at))}</strong>
        <span class="at-grow">{figures}</span>
        <span class="at-calendar-legend" aria-hidden="true">
          Less
          {LEVELS.map((level) => (
            <i key={level} data-level={level} />
          ))}
          More
        </span>
        {(first < start || page > 0) && (
          <span>
            <Button quiet disabled={first >= start} onClick={() => moveBy(-7 * weeks)}>
              Earlier
            </Button>
            <Button quiet disabled={page === 0} onClick={() => moveBy(7 * weeks)}>
              Later
            </Button>
          </span>
        )}
      </div>
    </div>
  );
}
