import type { ComponentChildren } from 'preact';
import { ALL_SERIES, compact, exact, SERIES, sum, type Counts, type Series } from './series';

const DRAWN: Series[] = ['inputTokens', 'outputTokens'];
const fitting = (count = 0): string => (count < 100_000_000 ? exact(count) : compact(count));

export interface Share {
  key: string;
  name: ComponentChildren;
  counts: Counts;
}

/** A table of who used what, with a bar for input and output. */
export function Shares({ heading, rows }: { heading: string; rows: Share[] }) {
  const most = Math.max(1, ...rows.map(({ counts }) => sum(counts, DRAWN)));
  const percent = (counts: Counts, series: Series[]): string => `${(100 * sum(counts, series)) / most}%`;
  return (
    <table class="at-usage-shares" aria-label={`Tokens by ${heading.toLowerCase()}`}>
      <thead>
        <tr>
          <th scope="col">{heading}</th>
          <td class="at-usage-bar" />
          {ALL_SERIES.map((name) => (
            <th key={name} scope="col" data-figure>
              {SERIES[name]}
            </th>
          ))}
        </tr>
      </thead>
      <tbody>
        {rows.map(({ key, name, counts }) => (
          <tr key={key}>
            <th scope="row">{name}</th>
            <td class="at-usage-bar">
              <svg width="100%" height="10" aria-hidden="true">
                {DRAWN.map((series, at) => (
                  <rect
                    key={series}
                    data-series={series}
                    x={percent(counts, DRAWN.slice(0, at))}
                    width={percent(counts, [series])}
                    height="10"
                  />
                ))}
              </svg>
            </td>
            {ALL_SERIES.map((series) => (
              <td key={series} data-figure title={exact(counts[series])}>
                {fitting(counts[series])}
              </td>
            ))}
          </tr>
        ))}
      </tbody>
    </table>
  );
}
