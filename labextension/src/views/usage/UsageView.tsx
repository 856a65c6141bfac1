import { useState } from 'preact/hooks';
import type { TaskUsage, UsageBreakdown } from '../../api/generated';
import { useView } from '../common/context';
import { Button, Callout, EmptyState, Failure, Loading } from '../common/controls';
import { plural, timeZone, titleOf } from '../common/format';
import { useRemote, useServerEvents } from '../common/hooks';
import { providerName } from '../common/providers';
import { useGathered } from '../common/useGathered';
import { addStyles } from '../styles';
import css from '../styles/usage.css';
import { DayChart } from './DayChart';
import { ALL_SERIES, compact, exact, SERIES } from './series';
import { Shares } from './Shares';

addStyles(css);

const PERIODS = [7, 30, 90, undefined];
const TASKS_AT_FIRST = 10;
// A busy run reports many times a second.
const RELOAD_MS = 500;
const SCOPES: Record<TaskUsage['scope'], string> = {
  task: 'No task',
  init: 'Setting up the project',
  apply: 'Applying designs',
  chat: 'Chat',
};

function TaskName({ row: { taskId, description, scope } }: { row: TaskUsage }) {
  const { host, workspace } = useView();
  if (!taskId) return <em>{SCOPES[scope]}</em>;
  if (description == null) return <em title={taskId}>A deleted task</em>;
  const title = titleOf({ description });
  const { openAnnotate } = host;
  if (!openAnnotate || !workspace.tasks.get(taskId)) return <span title={title}>{title}</span>;
  return (
    <button type="button" class="at-link" title={title} onClick={() => openAnnotate(taskId)}>
      {title}
    </button>
  );
}

function Figures({ usage, days, onMore }: { usage: UsageBreakdown; days?: number; onMore: () => void }) {
  const { totals, byProvider, byTask, tasksLeftOut } = usage;
  return (
    <>
      <div class="at-usage-totals">
        {ALL_SERIES.map((name) => (
          <div key={name} class="at-card" title={`${exact(totals[name])} tokens`}>
            <span class="at-usage-key" data-series={name}>
              {SERIES[name]}
            </span>
            <strong>{compact(totals[name] ?? 0)}</strong>
          </div>
        ))}
      </div>
      <div class="at-card at-usage-days">
        <DayChart key={days} usage={usage} days={days} />
      </div>
      <div class="at-card">
        <Shares
          heading="Provider"
          rows={byProvider.map((row) => ({
            key: row.providerId,
            name: <span>{providerName(row.providerId)}</span>,
            counts: row,
          }))}
        />
      </div>
      <div class="at-card">
        <Shares
          heading="Task"
          rows={byTask.map((row) => ({ key: row.taskId ?? row.scope, name: <TaskName row={row} />, counts: row }))}
        />
      </div>
      {tasksLeftOut > 0 && (
        <Button quiet icon="down" onClick={onMore}>
          Show more ({plural(tasksLeftOut, 'task')} left)
        </Button>
      )}
      <p class="at-hint">
        Tokens as the providers reported them. Input leaves out what was read from a cache or written to one.
        {Boolean(totals.estimatedTurns) &&
          ` Estimated: ${exact(totals.estimatedTurns)} of ${exact(totals.turns)} entries.`}
      </p>
    </>
  );
}

/** The tokens that agents have used, by day, provider and task. */
export function UsageView() {
  const { client, go } = useView();
  const [days, setDays] = useState<number | undefined>(30);
  const [tasks, setTasks] = useState(TASKS_AT_FIRST);
  const { data, error, reload } = useRemote(async () => {
    return { days, usage: await client.call('usage.breakdown', { days, timeZone: timeZone(), tasks }) };
  }, [days, tasks]);
  const reloadSoon = useGathered(reload, RELOAD_MS);
  useServerEvents(({ event }) => event === 'usage:updated' && reloadSoon());
  if (!data && !error) return <Loading>Loading…</Loading>;

  const usage = data?.usage;
  if (usage && usage.lastAt == null && !usage.skipped && !error) {
    return (
      <EmptyState icon="chart" title="No tokens used yet">
        <p>Press Run on a task. The tokens that its agent uses appear here, by day, provider and task.</p>
        {go && <Button onClick={() => go('annotate')}>Go to the tasks</Button>}
      </EmptyState>
    );
  }
  return (
    <>
      <div class="at-toolbar at-usage-toolbar">
        <h2 class="at-grow">Run tokens</h2>
        {PERIODS.map((period) => (
          <Button key={period ?? 0} quiet pressed={period === days} onClick={() => setDays(period)}>
            {period ? `${period} days` : 'All'}
          </Button>
        ))}
      </div>
      <div class="at-usage">
        <Failure title="The usage cannot be read" error={error} retry={reload} />
        {usage && usage.skipped > 0 && (
          <Callout tone="attention">
            Not counted: {plural(usage.skipped, 'line')} of .annotask/usage.jsonl that cannot be read.
          </Callout>
        )}
        {usage?.totals.turns ? (
          <Figures usage={usage} days={data?.days} onMore={() => setTasks(tasks * 4)} />
        ) : (
          usage?.lastAt != null && (
            <EmptyState icon="chart" title={`No tokens used in the last ${data?.days} days`}>
              <p>An agent last used some on {new Date(usage.lastAt).toLocaleDateString()}.</p>
              <Button onClick={() => setDays(undefined)}>Show all</Button>
            </EmptyState>
          )
        )}
      </div>
    </>
  );
}
