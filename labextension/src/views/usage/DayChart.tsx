import { useMemo, useRef } from 'preact/hooks';
import type { UsageBreakdown } from '../../api/generated';
import { useSize } from '../common/hooks';
import { useColumnChoice } from '../common/useColumnChoice';
import { ALL_SERIES, columnsOf, compact, exact, SERIES, sum, type Column, type Series } from './series';

interface Band {
  title: string;
  series: Series[];
  top: number;
  height: number;
}

// Cache reads are often a hundred times the rest, which one scale would flatten.
const BANDS: Band[] = [
  { title: 'Input and output', series: ['inputTokens', 'outputTokens'], top: 22, height: 104 },
  { title: 'Cache, on its own scale', series: ['cacheReadTokens', 'cacheCreationTokens'], top: 156, height: 52 },
];
const LEFT = 44;
const BELOW = 20;
const NARROWEST_COLUMN = 5;
const WIDEST_BAR = 40;
const LETTER_WIDTH = 7;

/** The next round number, whose half is whole too. */
function ceiling(value: number): number {
  const unit = 10 ** Math.floor(Math.log10(Math.max(value, 10)));
  return unit * ([1, 2, 3, 4, 6, 8].find((step) => step * unit >= value) ?? 10);
}

function Bars({ band, columns, step }: { band: Band; columns: Column[]; step: number }) {
  const { title, series, top, height } = band;
  const most = ceiling(Math.max(...columns.map((column) => sum(column, series))));
  const width = Math.min(step * 0.72, WIDEST_BAR);
  const bars = columns.flatMap((column, index) => {
    let y = top + height;
    return series.map((name) => {
      const tall = column[name] ? Math.max(1, (column[name] / most) * height) : 0;
      y -= tall;
      const x = LEFT + (index + 0.5) * step - width / 2;
      return tall > 0 && <rect key={`${index} ${name}`} data-series={name} x={x} y={y} width={width} height={tall} />;
    });
  });
  return (
    <g>
      <text x={LEFT} y={top - 8}>
        {title}
      </text>
      {[0, 0.5, 1].map((part) => (
        <g key={part} transform={`translate(0 ${top + height * (1 - part)})`}>
          <line x1={LEFT} x2="100%" />
          <text x={LEFT - 6} dy="0.32em" text-anchor="end">
            {compact(most * part)}
          </text>
        </g>
      ))}
      {bars}
    </g>
  );
}

/** Tokens by day. The pointer or the arrow keys choose the day whose figures are written out. */
export function DayChart({ usage, days }: { usage: UsageBreakdown; days?: number }) {
  const frame = useRef<HTMLDivElement>(null);
  const room = Math.max(useSize(frame).width - LEFT, 100);
  const columns = useMemo(() => columnsOf(usage, days, room / NARROWEST_COLUMN), [usage, days, room]);
  const latest = columns.findLastIndex((column) => sum(column, ALL_SERIES));
  const { index, slider } = useColumnChoice(columns.length, latest, LEFT);
  const column = columns[index];

  const step = room / columns.length;
  const bands = BANDS.filter((band, at) => at === 0 || sum(usage.totals, band.series));
  const bottom = Math.max(...bands.map(({ top, height }) => top + height));
  const labelWidth = LETTER_WIDTH * Math.max(...columns.map(({ short }) => short.length));
  // The last label is pushed inward by up to half its width.
  const labelEvery = Math.ceil((1.5 * labelWidth + 12) / step);
  const figures = ALL_SERIES.map((name) => `${SERIES[name]} ${exact(column?.[name])}`);
  return (
    <>
      <div
        ref={frame}
        class="at-usage-chart"
        {...slider}
        aria-label="Tokens by day"
        aria-valuetext={`${column?.label}: ${figures.join(', ')}`}
      >
        <svg width="100%" height={bottom + BELOW} aria-hidden="true">
          <rect class="at-usage-chosen" x={LEFT + index * step} y={18} width={step} height={bottom - 18} rx={2} />
          {bands.map((band) => (
            <Bars key={band.title} band={band} columns={columns} step={step} />
          ))}
          {columns.map(({ short }, at) => {
            const x = LEFT + (at + 0.5) * step;
            const isAtEdge = x + labelWidth / 2 > LEFT + room;
            return (
              (columns.length - 1 - at) % labelEvery === 0 && (
                <text key={at} x={isAtEdge ? '100%' : x} y={bottom + 15} text-anchor={isAtEdge ? 'end' : 'middle'}>
                  {short}
                </text>
              )
            );
          })}
        </svg>
      </div>
      <p class="at-usage-readout" aria-hidden="true">
        <strong>{column?.label}</strong>
        {ALL_SERIES.map((name) => (
          <span key={name} class="at-usage-key" data-series={name}>
            {SERIES[name]} <b>{exact(column?.[name])}</b>
          </span>
        ))}
      </p>
    </>
  );
}
