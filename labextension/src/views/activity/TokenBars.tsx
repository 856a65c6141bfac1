import { useState } from 'preact/hooks';
import type { HeatmapSlice } from '../../api/generated';
import { Button } from '../common/controls';
import { compact, exact } from '../usage/series';

const ROWS_AT_FIRST = 8;
const lastPart = (key: string): string => key.split(/[/\\]/).at(-1) || key;

/** Each is named by the last part of its key, unless another's is the same. */
export function TokenBars({ heading, slices }: { heading: string; slices: HeatmapSlice[] }) {
  const [isWhole, setWhole] = useState(false);
  const most = slices[0]?.tokens ?? 1;
  const names = slices.map(({ key }) => lastPart(key));
  const nameOf = (key: string): string =>
    names.indexOf(lastPart(key)) === names.lastIndexOf(lastPart(key)) ? lastPart(key) : key;
  return (
    <div class="at-card">
      <table class="at-usage-shares at-token-bars" aria-label={`Tokens by ${heading.toLowerCase()}`}>
        <thead>
          <tr>
            <th scope="col">{heading}</th>
            <td class="at-token-bar" />
            <th scope="col" data-figure>
              Tokens
            </th>
          </tr>
        </thead>
        <tbody>
          {(isWhole ? slices : slices.slice(0, ROWS_AT_FIRST)).map(({ key, tokens }) => (
            <tr key={key}>
              <th scope="row">
                <span title={key}>{nameOf(key)}</span>
              </th>
              <td class="at-token-bar">
                <svg width="100%" height="10" aria-hidden="true">
                  <rect width={`${Math.max(1, (100 * tokens) / most)}%`} height="10" rx="2" />
                </svg>
              </td>
              <td data-figure title={exact(tokens)}>
                {compact(tokens)}
              </td>
            </tr>
          ))}
        </tbody>
      </table>
      {slices.length > ROWS_AT_FIRST && (
        <Button quiet onClick={() => setWhole(!isWhole)}>
          {isWhole ? 'Show fewer' : `Show all ${slices.length}`}
        </Button>
      )}
    </div>
  );
}
