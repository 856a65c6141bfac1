import { batch, computed, signal } from '@preact/signals';
import { messageOf, type Client } from '../../api/client';
import type { Task } from '../../api/generated';
import { feedbackOf } from './questions';
import type { LiveRuns } from './runs';
import { statusOf, type Group, type StatusStyle } from './status';

export interface TasksChanged {
  logSeq: number;
  tasks: Task[];
  removed: string[];
}

const TEXT_FIELDS = [
  'description',
  'status',
  'file',
  'route',
  'feedback',
  'resolution',
  'blocked_reason',
  'mfe',
  'precision_note',
];

/** The store keeps whatever an edited `tasks.json` held. One odd value must not take the whole list down. */
export function withTextFields(task: Task): Task {
  const fields = task as unknown as Record<string, unknown>;
  for (const name of TEXT_FIELDS) {
    if (fields[name] != null && typeof fields[name] !== 'string') fields[name] = JSON.stringify(fields[name]);
  }
  task.description ??= '';
  if (task.agent_feedback != null) task.agent_feedback = feedbackOf(task.agent_feedback);
  return task;
}

/** The project's open tasks: listed once, then kept current by the server's deltas. */
export class LiveTasks {
  readonly loaded = signal(false);
  readonly error = signal<string | null>(null);
  /** Goes up each time an agent stops working on a task, when the project's files may have changed. */
  readonly roundsEnded = signal(0);
  /** What needs the reviewer first, then newest first. */
  readonly sorted = computed(() => {
    const ranks: Task[][] = [];
    for (const task of this.table.value.byId.values()) (ranks[this.standing(task).rank] ??= []).push(task);
    return ranks.flatMap((tasks) => tasks.reverse());
  });
  readonly counts = computed(() => this.countGroups(this.sorted.value));

  /** The map is changed in place and only its wrapper replaced, so that a delta copies nothing. */
  private readonly table = signal({ byId: new Map<string, Task>() });
  private logSeq = 0;
  /** Deltas that arrive while a listing is on its way. */
  private held: TasksChanged[] | null = null;

  constructor(
    private readonly client: Client,
    private readonly runs: LiveRuns,
  ) {}

  /** The task's status, or the state of its run. */
  standing(task: Task): StatusStyle {
    return statusOf(task, this.runs.states.value.get(task.id));
  }

  countGroups(tasks: Task[]): Record<Group, number> {
    const counts: Record<Group, number> = { review: 0, waiting: 0, open: 0, archive: 0 };
    for (const task of tasks) counts[this.standing(task).group] += 1;
    return counts;
  }

  get(id: string): Task | undefined {
    return this.table.value.byId.get(id);
  }

  async reload(): Promise<void> {
    const held: TasksChanged[] = (this.held = []);
    try {
      const { tasks, logSeq } = await this.client.call('tasks.list', {});
      if (this.held !== held) return;
      batch(() => {
        tasks.forEach((task) => this.noteRoundEnd(task));
        this.table.value = { byId: new Map(tasks.map((task) => [task.id, withTextFields(task)])) };
        this.logSeq = logSeq;
        this.held = null;
        this.loaded.value = true;
        this.error.value = null;
        held.forEach((delta) => this.apply(delta));
      });
    } catch (error) {
      if (this.held !== held) return;
      this.held = null;
      this.error.value = messageOf(error);
    }
  }

  apply(delta: TasksChanged): void {
    if (this.held) return void this.held.push(delta);
    if (this.error.peek()) return void this.reload();
    if (delta.logSeq <= this.logSeq) return;
    const { byId } = this.table.peek();
    batch(() => {
      for (const task of delta.tasks) {
        this.noteRoundEnd(task);
        byId.set(task.id, withTextFields(task));
      }
      for (const id of delta.removed) byId.delete(id);
      this.logSeq = delta.logSeq;
      this.table.value = { byId };
    });
  }

  /** A quick agent's claim and submission can arrive as one change, so a new `review` counts too. */
  private noteRoundEnd({ id, status }: Task): void {
    const before = this.table.peek().byId.get(id)?.status;
    if (before && before !== status && (before === 'in_progress' || status === 'review')) this.roundsEnded.value += 1;
  }
}
