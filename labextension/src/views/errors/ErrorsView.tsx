import { useState } from 'preact/hooks';
import type { PlacedCall } from '../../api/generated';
import { GROUP_LIMIT } from '../app/faults';
import type { AppFrame } from '../app/frame';
import { NoApp } from '../app/NoApp';
import { useCommands } from '../common/commands';
import { useView } from '../common/context';
import { Button, Callout, EmptyState, Failure } from '../common/controls';
import { fileAndLine, plural } from '../common/format';
import { FileLink, Precision } from '../common/labels';
import { readableRoute } from '../common/routes';
import { useRemembered } from '../common/useRemembered';
import { FindingRow } from '../findings/FindingRow';
import { addStyles } from '../styles';
import css from '../styles/errors.css';
import { fixOf } from './fix';
import { KINDS, originOf, type Problem } from './problems';
import { useProblems } from './useProblems';

addStyles(css);

const FILTERS = ['All', 'Errors', 'Requests', 'Warnings'];

function Stack({ calls }: { calls: PlacedCall[] }) {
  const [showAll, setShowAll] = useState(false);
  const own = calls.filter(({ file }) => file);
  const shown = showAll || !own.length ? calls : own;
  return (
    <>
      <ol class="at-calls" aria-label="Stack">
        {shown.map(({ function: name, file, source, line, code }, index) => (
          <li key={index} data-own={Boolean(file)}>
            {file ? <FileLink file={file} line={line} /> : <span class="at-path">{fileAndLine(source, line)}</span>}
            {name && <span class="at-hint"> in {name}</span>}
            {file && code && <code>{code}</code>}
          </li>
        ))}
      </ol>
      {own.length > 0 && own.length < calls.length && (
        <button type="button" class="at-link" onClick={() => setShowAll(!showAll)}>
          {showAll ? 'Hide' : 'Show'} {plural(calls.length - own.length, 'call')} outside the project
        </button>
      )}
    </>
  );
}

function Row({ frame, problem, all }: { frame: AppFrame; problem: Problem; all: Problem[] }) {
  const { client } = useView();
  const [open, setOpen] = useState(false);
  const { key, kind, text, count, route, calls, causes = [] } = problem;
  const origin = originOf(problem);
  return (
    <FindingRow
      tone={KINDS[kind].tone}
      level={KINDS[kind].word}
      title={text.trim() || 'No message'}
      open={open}
      onToggle={setOpen}
      finding={{ type: 'error_fix', key, fix: () => fixOf(client, frame, problem, all) }}
      facts={
        <>
          {count > 1 && <span class="at-hint at-nowrap">{plural(count, 'time')}</span>}
          {origin?.file && <FileLink file={origin.file} line={origin.line} />}
          {origin?.precision === 'approximate' && (
            <Precision precision="approximate" note="The line could not be confirmed against the code that ran." />
          )}
        </>
      }
    >
      {causes.map((cause) => (
        <p key={cause}>
          <span class="at-hint">After </span>
          {cause}
        </p>
      ))}
      {calls && calls.length > 0 && <Stack calls={calls} />}
      {route && <p class="at-hint">Last seen on {readableRoute(route)}</p>}
    </FindingRow>
  );
}

function AppErrors({ frame }: { frame: AppFrame }) {
  const [isPaused, setPaused] = useState(false);
  const { server, page, earlier, dropped, hasLog, error, clear } = useProblems(frame, isPaused);
  const [filter, setFilter] = useRemembered('errors-filter', 'All');
  const all = [...server, ...page, ...earlier];
  const within = (problems: Problem[], name: string): Problem[] =>
    problems.filter(({ kind }) => name === 'All' || KINDS[kind].filter === name);
  const sections = Object.entries({
    "In the app's log": server,
    'On this page': page,
    'On earlier pages and loads': earlier,
  });
  useCommands('Errors', [
    { title: 'Clear the errors', run: all.length > 0 && clear },
    { title: isPaused ? 'Resume the list of errors' : 'Pause the list of errors', run: () => setPaused(!isPaused) },
  ]);
  return (
    <>
      <div class="at-filters at-errors-bar" role="group" aria-label="Show">
        {FILTERS.map((name) => (
          <button key={name} type="button" aria-pressed={name === filter} onClick={() => setFilter(name)}>
            {name}
            <span class="at-count">{within(all, name).length}</span>
          </button>
        ))}
        <span class="at-grow" />
        <Button quiet icon="pause" title="Pause the list" pressed={isPaused} onClick={() => setPaused(!isPaused)} />
        <Button quiet icon="trash" title="Clear the errors" disabled={!all.length} onClick={clear} />
      </div>
      <div class="at-banners">
        <Failure title="The app's log cannot be read" error={error} />
        {isPaused && (
          <Callout tone="neutral">The list is paused. What happens meanwhile is added when you resume.</Callout>
        )}
        {dropped > 0 && (
          <Callout tone="attention">
            {dropped.toLocaleString()} more came than can be listed. The list holds {GROUP_LIMIT} different ones.
          </Callout>
        )}
      </div>
      {within(all, filter).length ? (
        <div class="at-errors">
          {sections.map(
            ([title, problems]) =>
              within(problems, filter).length > 0 && (
                <section key={title} aria-label={title}>
                  <h2>{title}</h2>
                  <ul class="at-findings">
                    {within(problems, filter).map((problem) => (
                      <Row key={problem.key} frame={frame} problem={problem} all={all} />
                    ))}
                  </ul>
                </section>
              ),
          )}
        </div>
      ) : (
        <EmptyState icon="check" title={all.length ? `No ${filter.toLowerCase()}` : 'Nothing has gone wrong'}>
          <p>Use the app. Its errors, warnings, failed requests and Python tracebacks appear here as they happen.</p>
        </EmptyState>
      )}
      {!hasLog && <p class="at-hint at-errors-note">Start the app from Annotask to see its Python tracebacks too.</p>}
    </>
  );
}

export function ErrorsView() {
  const frame = useView().highlights?.frame.value;
  return frame ? (
    <AppErrors key={frame.mounting.appId} frame={frame} />
  ) : (
    <NoApp>Its errors, warnings, failed requests and Python tracebacks appear here.</NoApp>
  );
}
