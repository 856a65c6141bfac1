/** How each status is named, coloured and ordered. */
import type { Run, Task } from '../../api/generated';
import type { Tone } from '../../bridge/protocol';

export type Group = 'review' | 'waiting' | 'open' | 'archive';

export interface StatusStyle {
  label: string;
  tone: Tone;
  group: Group;
  /** What needs the reviewer comes first. */
  rank: number;
}

const STATUSES = new Map<string, StatusStyle>([
  ['review', { label: 'To review', tone: 'review', group: 'review', rank: 0 }],
  ['needs_info', { label: 'Question', tone: 'attention', group: 'waiting', rank: 1 }],
  ['blocked', { label: 'Blocked', tone: 'danger', group: 'waiting', rank: 2 }],
  ['applied', { label: 'Applied', tone: 'active', group: 'open', rank: 3 }],
  ['in_progress', { label: 'In progress', tone: 'active', group: 'open', rank: 3 }],
  ['denied', { label: 'Denied', tone: 'danger', group: 'open', rank: 4 }],
  ['pending', { label: 'Pending', tone: 'neutral', group: 'open', rank: 5 }],
  ['accepted', { label: 'Accepted', tone: 'success', group: 'archive', rank: 6 }],
]);
const REMOVED: StatusStyle = { label: 'Removed', tone: 'neutral', group: 'archive', rank: 6 };

const RUN_STATES: Partial<Record<Run['state'], StatusStyle>> = {
  failed: { label: 'Run failed', tone: 'danger', group: 'waiting', rank: 2 },
  running: { label: 'Running', tone: 'active', group: 'open', rank: 3 },
  checking: { label: 'Checking', tone: 'active', group: 'open', rank: 3 },
  queued: { label: 'Queued', tone: 'neutral', group: 'open', rank: 4 },
};
/** Where a failed run leaves its task. In any other status, someone has taken it further since. */
const LEFT_BY_FAILURE = ['pending', 'denied', 'blocked'];

export function hasFailed({ status, archivedAt }: Task, run: Run['state'] | undefined): boolean {
  return run === 'failed' && !archivedAt && LEFT_BY_FAILURE.includes(status);
}

/** With the state of the task's latest run, that speaks while it has more to say than the status. */
export function statusOf(task: Task, run?: Run['state']): StatusStyle {
  const { status, archivedAt } = task;
  if (archivedAt && status !== 'accepted') return REMOVED;
  const ofRun = run && !archivedAt && (run !== 'failed' || hasFailed(task, run)) ? RUN_STATES[run] : undefined;
  return ofRun ?? STATUSES.get(status) ?? { label: status || 'No status', tone: 'neutral', group: 'open', rank: 5 };
}
