import { useRef, useState } from 'preact/hooks';
import type { Heatmap, HeatmapShare, SkippedLogRows } from '../../api/generated';
import { useView } from '../common/context';
import { Button, EmptyState, Failure, Loading } from '../common/controls';
import { plural, timeZone } from '../common/format';
import { useRemote } from '../common/hooks';
import { useRemembered } from '../common/useRemembered';
import { useRepeat } from '../common/useRepeat';
import { addStyles } from '../styles';
import css from '../styles/heatmap.css';
import usageCss from '../styles/usage.css';
import { ALL_SERIES, compact, exact, SERIES } from '../usage/series';
import { Calendar, dayName } from './Calendar';
import { TokenBars } from './TokenBars';

addStyles(usageCss);
addStyles(css);

const SCOPES = { all: 'All projects', project: 'This project' };
type Scope = keyof typeof SCOPES;
const PERIODS = [7, 30, undefined];
const RELOAD_MS = 15_000;
const SKIPPED: Record<keyof SkippedLogRows, [string, string]> = {
  unfinished: ['row', 'still being written'],
  unknown: ['row', 'of an unknown type'],
  oversized: ['row', 'over 8 MiB'],
  damaged: ['row', 'with damage'],
  unreadable: ['file', 'that cannot be opened'],
};

function Stat({ label, value, note }: { label: string; value: string; note: string }) {
  return (
    <div class="at-card" role="group" aria-label={label}>
      <span class="at-hint">{label}</span>
      <strong>{value}</strong>
      <span class="at-hint">{note}</span>
    </div>
  );
}

function Figures({ heatmap }: { heatmap: Heatmap }) {
  const { days, totals, sessions, streak, longestStreak } = heatmap;
  const [chosen, setChosen] = useState<string>();
  const day = days.find(({ date }) => date === chosen);
  const peak = days.find(({ date }) => date === heatmap.peakDate);
  const slices = (shares: HeatmapShare[]) => shares.map(({ key, totalTokens }) => ({ key, tokens: totalTokens }));
  return (
    <>
      <div class="at-usage-totals">
        <Stat label="Tokens" value={compact(totals.totalTokens)} note={`on ${plural(days.length, 'day')}`} />
        <Stat label="Sessions" value={exact(sessions)} note={plural(totals.messages, 'message')} />
        {peak && <Stat label="Peak day" value={compact(peak.totalTokens)} note={dayName(peak.date)} />}
        <Stat label="Streak" value={plural(streak, 'day')} note={`longest: ${plural(longestStreak, 'day')}`} />
      </div>
      <Calendar heatmap={heatmap} chosen={day?.date} onChoose={setChosen} />
      <div class="at-heatmap-kinds">
        <strong>{day ? dayName(day.date) : 'Whole period'}</strong>
        {ALL_SERIES.map((name) => (
          <span key={name}>
            {SERIES[name]} <b>{exact((day ?? totals)[name])}</b>
          </span>
        ))}
        {day && <Button onClick={() => setChosen(undefined)}>Show the whole period</Button>}
      </div>
      <div class="at-heatmap-bars">
        <TokenBars heading="Project" slices={day?.projects ?? slices(heatmap.byProject)} />
        <TokenBars heading="Model" slices={day?.models ?? slices(heatmap.byModel)} />
      </div>
    </>
  );
}

function Sources({ heatmap: { logs, folders, skipped } }: { heatmap: Heatmap }) {
  const left = Object.entries(SKIPPED).flatMap(([kind, [noun, why]]) => {
    const count = skipped[kind as keyof SkippedLogRows];
    return count ? `${plural(count, noun)} ${why}` : [];
  });
  return (
    <p class="at-hint">
      From {plural(logs, 'log')} in {folders.join(', ')}.{left.length > 0 && ` Skipped: ${left.join(', ')}.`}
    </p>
  );
}

/** Tokens from Claude Code's and Codex's own logs, wherever they were started. */
export function HeatmapView() {
  const { client } = useView();
  const [scope, setScope] = useRemembered<Scope>('heatmap-scope', 'all');
  const [days, setDays] = useState<number>();
  const waiting = useRef(0);
  const { data, error, reload } = useRemote(async () => {
    waiting.current++;
    const asked = client.call('usage.heatmap', { scope, days, timeZone: timeZone() });
    return { scope, days, heatmap: await asked.finally(() => waiting.current--) };
  }, [scope, days]);
  // Agents that we did not start send no event. Waiting for each answer keeps a slow read from piling up requests.
  useRepeat(() => waiting.current || reload(), RELOAD_MS);
  const isNarrowed = data?.scope === 'project' || Boolean(data?.days);
  const widen = (): void => {
    setScope('all');
    setDays(undefined);
  };
  return (
    <>
      <div class="at-toolbar at-heatmap-toolbar">
        <div class="at-grow" role="group" aria-label="Scope">
          {(Object.keys(SCOPES) as Scope[]).map((name) => (
            <Button key={name} quiet pressed={name === scope} onClick={() => setScope(name)}>
              {SCOPES[name]}
            </Button>
          ))}
        </div>
        <div role="group" aria-label="Period">
          {PERIODS.map((period) => (
            <Button key={period ?? 0} quiet pressed={period === days} onClick={() => setDays(period)}>
              {period ? `${period} days` : 'All time'}
            </Button>
          ))}
        </div>
        <Button quiet icon="reload" title="Read the logs again" onClick={reload} />
      </div>
      <div class="at-usage">
        <Failure title="The logs cannot be read" error={error} retry={reload} />
        {!data && !error && <Loading>Reading the agents’ logs…</Loading>}
        {data &&
          (data.heatmap.days.length ? (
            <Figures key={`${data.scope} ${data.days}`} heatmap={data.heatmap} />
          ) : (
            <EmptyState icon="chart" title={isNarrowed ? 'No tokens in this scope and period' : 'No tokens logged yet'}>
              <p>Use Claude Code or Codex, here or in any terminal. Their tokens appear by day, project and model.</p>
              {isNarrowed && <Button onClick={widen}>Show everything</Button>}
            </EmptyState>
          ))}
        {data && <Sources heatmap={data.heatmap} />}
      </div>
    </>
  );
}
