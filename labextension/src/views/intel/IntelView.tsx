import { useEffect, useState } from 'preact/hooks';
import type { CodeIntel } from '../../api/generated';
import { useView } from '../common/context';
import { Button, Callout, EmptyState, Failure, Loading } from '../common/controls';
import { plural } from '../common/format';
import { useRemote, useServerEvents } from '../common/hooks';
import { addStyles } from '../styles';
import { Edits } from './Edits';
import css from './intel.css';
import { outOf, percent, Rates } from './tables';

addStyles(css);

const PERIODS = [7, 30, 90, undefined];
const FILES_MAPPED = 120;
const PAIRS = 8;
const NEWS = ['code-intel:updated', 'review:updated', 'tasks:changed'];
// A busy agent edits many times a second.
const RELOAD_MS = 1000;
const TYPES = new Map([
  ['annotation', 'Annotation'],
  ['section_request', 'New section'],
  ['style_update', 'Style change'],
  ['theme_update', 'Theme change'],
  ['a11y_fix', 'Accessibility fix'],
  ['error_fix', 'Error fix'],
  ['perf_fix', 'Performance fix'],
  ['wireframe_apply', 'Sketch'],
]);

function FirstAttempts({ intel: { acceptance, byProvider, byType } }: { intel: CodeIntel }) {
  const { firstAttempt, judged } = acceptance;
  return (
    <section class="at-card" aria-label="Accepted at the first attempt">
      <header>
        <h3>Accepted at the first attempt</h3>
        {judged > 0 && (
          <span class="at-hint">
            {percent(firstAttempt, judged)}: {outOf(firstAttempt, judged)} that you have reviewed
          </span>
        )}
      </header>
      {judged ? (
        <div class="at-intel-rates">
          <Rates heading="Provider" rows={byProvider} />
          <Rates heading="Task type" rows={byType.map((row) => ({ ...row, name: TYPES.get(row.name) ?? row.name }))} />
        </div>
      ) : (
        <p class="at-hint">A task counts here once you have accepted or denied it.</p>
      )}
    </section>
  );
}

/** Reloads soon after news, but not while the view is hidden. */
function useNews(reload: () => void): void {
  const isShowing = useView().isShowing?.() ?? true;
  const [isStale, setStale] = useState(false);
  useServerEvents(({ event }) => NEWS.includes(event) && setStale(true));
  useEffect(() => {
    if (!isStale || !isShowing) return;
    const timer = setTimeout(() => {
      setStale(false);
      reload();
    }, RELOAD_MS);
    return () => clearTimeout(timer);
  }, [isStale, isShowing]);
}

/** Which files agents change, which change together, and how often their work is accepted at once. */
export function IntelView() {
  const { client, go } = useView();
  const [days, setDays] = useState<number>();
  const [match, setMatch] = useState('');
  const { data, error, reload } = useRemote(
    () => client.call('intel.summary', { days, match: match.trim(), files: FILES_MAPPED, pairs: PAIRS }),
    [days, match],
  );
  useNews(reload);
  if (!data && !error) return <Loading>Loading…</Loading>;
  if (data?.isEmpty && !data.skipped && !error) {
    return (
      <EmptyState icon="blocks" title="No edits yet">
        <p>
          When an agent finishes a task or edits a file in a terminal, this shows which files change most, which change
          together, and how often you accept the first attempt.
        </p>
        {go && <Button onClick={() => go('annotate')}>Go to the tasks</Button>}
      </EmptyState>
    );
  }
  const showAll = (): void => {
    setDays(undefined);
    setMatch('');
  };
  return (
    <>
      <div class="at-toolbar at-intel-toolbar">
        <input
          type="search"
          class="at-input"
          aria-label="Filter files"
          placeholder="Filter files"
          value={match}
          onInput={(event) => setMatch(event.currentTarget.value)}
        />
        {PERIODS.map((period) => (
          <Button key={period ?? 0} quiet pressed={period === days} onClick={() => setDays(period)}>
            {period ? `${period} days` : 'All'}
          </Button>
        ))}
      </div>
      <div class="at-intel" role="region" aria-label="Code intel" tabIndex={0}>
        <Failure title="Code intel cannot be read" error={error} retry={reload} />
        {data && (
          <>
            {data.skipped > 0 && (
              <Callout tone="attention">
                Not counted: {plural(data.skipped, 'damaged record')} in .annotask/code-intel-events.jsonl, reviews/ or
                archive/.
              </Callout>
            )}
            {data.files.length ? (
              <Edits intel={data} days={days} onFolder={setMatch} />
            ) : (
              <div class="at-card">
                <EmptyState
                  icon="blocks"
                  title={days || match ? 'No edits match' : 'No file of this project was edited'}
                >
                  {(days || match) && <Button onClick={showAll}>Show all</Button>}
                </EmptyState>
              </div>
            )}
            <FirstAttempts intel={data} />
            {data.outside > 0 && (
              <p class="at-hint">Left out: {plural(data.outside, 'edit')} outside the project’s own files.</p>
            )}
          </>
        )}
      </div>
    </>
  );
}
