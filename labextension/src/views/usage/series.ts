/** The four kinds of token, and the days of a period as the chart's columns. */
import type { DayUsage, UsageBreakdown } from '../../api/generated';

export const SERIES = {
  inputTokens: 'Input',
  outputTokens: 'Output',
  cacheReadTokens: 'Cache read',
  cacheCreationTokens: 'Cache write',
};
export type Series = keyof typeof SERIES;
export const ALL_SERIES = Object.keys(SERIES) as Series[];
export type Counts = Partial<Record<Series, number>>;

const DAY = 86_400_000;
const SHORTEST_DAYS = 7;
const compactFormat = new Intl.NumberFormat(undefined, { notation: 'compact', maximumSignificantDigits: 3 });

export const compact = (count: number): string => compactFormat.format(count);
export const exact = (count = 0): string => count.toLocaleString();
export const sum = (counts: Counts, series: Series[]): number =>
  series.reduce((total, name) => total + (counts[name] ?? 0), 0);

export interface Column extends Counts {
  /** For the axis. */
  short: string;
  label: string;
}

// The server has put each entry on the viewer's day, so from here on days are plain numbers.
const dayNumber = ({ day }: Pick<DayUsage, 'day'>): number => Date.parse(day) / DAY;

/** One column a day, or for whole weeks if more than `most` would be needed. */
export function columnsOf({ byDay, today }: UsageBreakdown, days: number | undefined, most: number): Column[] {
  const now = dayNumber({ day: today });
  const first = Math.min(now - (days ?? SHORTEST_DAYS) + 1, ...byDay.slice(0, 1).map(dayNumber));
  const last = Math.max(now, ...byDay.slice(-1).map(dayNumber));
  const length = last - first + 1;
  const span = length <= most ? 1 : 7 * Math.ceil(length / most / 7);
  const year = length > 300 ? 'numeric' : undefined;
  const format = new Intl.DateTimeFormat(undefined, { timeZone: 'UTC', month: 'short', day: 'numeric', year });
  const columns = Array.from({ length: Math.ceil(length / span) }, (_, back): Column => {
    const end = last - back * span;
    const start = Math.max(first, end - span + 1);
    return { short: format.format(start * DAY), label: format.formatRange(start * DAY, end * DAY) };
  });
  for (const day of byDay) {
    const column = columns[Math.floor((last - dayNumber(day)) / span)];
    if (column) for (const name of ALL_SERIES) column[name] = (column[name] ?? 0) + (day[name] ?? 0);
  }
  return columns.reverse();
}
