import { batch, signal, type Signal } from '@preact/signals';
import type { Client } from '../../api/client';
import type { Task } from '../../api/generated';
import type { Choices, Mode, Run } from './agents';

const POLL_MS = 1000;
const PROGRESS: Record<Run['state'], number> = { queued: 0, running: 1, checking: 1, done: 2, failed: 2, stopped: 2 };

export function isActive(state: Run['state'] | undefined): boolean {
  return state !== undefined && PROGRESS[state] < PROGRESS.done;
}

export function isPlanReady({ status, archivedAt }: Task, run: Run | undefined): boolean {
  return !archivedAt && status === 'pending' && run?.state === 'done' && run.mode === 'plan';
}

/** The run that speaks for each task: listed once, then kept current by the server's events. */
export class LiveRuns {
  readonly loaded = signal(false);
  /** By task. Counted tokens do not change it, so that the list is not sorted again for each request. */
  readonly states = signal<ReadonlyMap<string, Run['state']>>(new Map());
  /** The most that this server lets a run do. */
  readonly maxMode = signal<Mode>('bypass');
  /** What the reviewer chose for a task's latest run. */
  readonly chosen = new Map<string, Choices>();

  private readonly byTask = new Map<string, Signal<Run | undefined>>();
  /** Events that arrive while a listing is on its way. */
  private held: Run[] | null = null;
  private poll: number | undefined;

  constructor(private readonly client: Client) {}

  of(taskId: string): Run | undefined {
    return this.slot(taskId).value;
  }

  async reload(): Promise<void> {
    const held: Run[] = (this.held = []);
    // A panel with no server has no runs. Starting one says why.
    const listing = await this.client.call('runs.list', {}).catch(() => null);
    if (this.held !== held) return;
    this.held = null;
    batch(() => {
      if (listing) this.byTask.forEach((slot) => (slot.value = undefined));
      this.apply([...(listing?.runs ?? []), ...held]);
      this.maxMode.value = listing?.maxMode ?? 'bypass';
      this.loaded.value = true;
    });
  }

  apply(runs: Run[]): void {
    if (this.held) return void this.held.push(...runs);
    batch(() => {
      for (const run of runs) {
        const slot = run.taskId ? this.slot(run.taskId) : null;
        if (slot && supersedes(run, slot.peek())) slot.value = run;
      }
      this.noteStates();
    });
    clearTimeout(this.poll);
    if (this.client.indirect && [...this.states.peek().values()].some(isActive))
      this.poll = window.setTimeout(() => void this.reload(), POLL_MS);
  }

  close(): void {
    this.held = [];
    clearTimeout(this.poll);
  }

  private slot(taskId: string): Signal<Run | undefined> {
    const slot = this.byTask.get(taskId) ?? signal();
    this.byTask.set(taskId, slot);
    return slot;
  }

  private noteStates(): void {
    const [before, now] = [this.states.peek(), new Map<string, Run['state']>()];
    for (const [taskId, slot] of this.byTask) {
      const run = slot.peek();
      if (run) now.set(taskId, run.state);
    }
    if (now.size !== before.size || [...now].some(([id, state]) => before.get(id) !== state)) this.states.value = now;
  }
}

/** The answer to a request can arrive after the events that followed it. */
function supersedes(run: Run, known: Run | undefined): boolean {
  if (!known) return true;
  return run.id === known.id ? PROGRESS[run.state] >= PROGRESS[known.state] : run.queuedAt >= known.queuedAt;
}
