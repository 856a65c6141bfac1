import { computed, effect, signal, untracked, useSignalEffect } from '@preact/signals';
import { useLayoutEffect, useMemo } from 'preact/hooks';
import { messageOf, type Client } from '../../api/client';
import type { Task } from '../../api/generated';
import { useView } from '../common/context';
import { placeOf } from '../common/format';
import { useServerEvents } from '../common/hooks';
import { nameOf } from '../common/people';
import { readableRoute } from '../common/routes';
import { statusOf, type Group } from '../state/status';
import { withTextFields, type LiveTasks, type TasksChanged } from '../state/tasks';

export type Filter = Group | 'all';

/** A changed task is a new object, so its text is worked out once. */
const searchTexts = new WeakMap<Task, string>();

function searchTextOf(task: Task): string {
  let text = searchTexts.get(task);
  if (text === undefined) {
    const { description, component, route, resolution, feedback, mfe, id } = task;
    const [status, author] = [statusOf(task).label, nameOf(task.createdBy)];
    text = [description, placeOf(task), component, route, resolution, feedback, mfe, status, author, id]
      .join('\n')
      .toLowerCase();
    if (route?.includes('%')) text += `\n${readableRoute(route).toLowerCase()}`;
    searchTexts.set(task, text);
  }
  return text;
}

/** One view's way through the tasks: its filter, its search and the task it has open. */
export class TaskBrowser {
  readonly filter = signal<Filter>('all');
  readonly search = signal('');
  /** A micro-frontend's id, or empty for all. */
  readonly mfe = signal('');
  readonly selectedId = signal<string | undefined>(undefined);
  /** Newest first, once it has been asked for. */
  readonly archive = signal<Task[] | null>(null);
  readonly archiveError = signal<string | null>(null);
  /** Set while an app is showing beside the tasks. */
  readonly showInApp = signal<((task: Task) => void) | undefined>(undefined);

  private readonly listed = computed(() =>
    this.filter.value === 'archive' ? (this.archive.value ?? []) : this.tasks.sorted.value,
  );
  /** The chosen one stays on offer after its last task has gone, so that it can be unchosen. */
  readonly mfes = computed(() => {
    const ids = new Set([this.mfe.value, ...this.listed.value.map(({ mfe }) => mfe ?? '')]);
    return [...ids].filter(Boolean).sort();
  });
  readonly visible = computed(() => {
    const mfe = this.mfe.value;
    const filter = this.filter.value;
    const words = this.search.value.toLowerCase().split(/\s+/).filter(Boolean);
    return this.listed.value.filter(
      (task) =>
        (filter === 'all' || this.tasks.standing(task).group === filter) &&
        (!mfe || task.mfe === mfe) &&
        words.every((word) => searchTextOf(task).includes(word)),
    );
  });
  /** For each filter, within the chosen micro-frontend. */
  readonly counts = computed((): Record<Filter, number> => {
    const [mfe, tasks] = [this.mfe.value, this.tasks.sorted.value];
    if (!mfe) return { ...this.tasks.counts.value, all: tasks.length };
    const own = tasks.filter((task) => task.mfe === mfe);
    return { ...this.tasks.countGroups(own), all: own.length };
  });
  /** The open task as it was, while text written on it would otherwise be lost. */
  readonly held = signal<Task | undefined>(undefined);
  readonly selected = computed(() => this.held.value ?? this.current.value);
  /** The open task as it is now. */
  readonly current = computed(() => {
    const id = this.selectedId.value;
    if (!id) return undefined;
    return (
      this.tasks.get(id) ??
      (this.filter.value === 'archive' ? this.archive.value?.find((task) => task.id === id) : undefined)
    );
  });
  /** The open task's place among the visible ones, or -1. */
  readonly index = computed(() => this.visible.value.findIndex(({ id }) => id === this.selectedId.value));

  constructor(
    private readonly client: Client,
    private readonly tasks: LiveTasks,
  ) {}

  select(id: string | undefined): void {
    this.selectedId.value = id;
    this.held.value = undefined;
  }

  setFilter(filter: Filter): void {
    this.filter.value = filter;
    if (filter === 'archive') void this.loadArchive();
  }

  step(by: 1 | -1): void {
    const next = this.visible.value[this.index.value < 0 ? 0 : this.index.value + by];
    if (next) this.select(next.id);
  }

  /** The task to review after the open one, going round at the end. */
  nextToReview(): string | undefined {
    const queue = this.tasks.sorted.value
      .filter((task) => this.tasks.standing(task).group === 'review')
      .map(({ id }) => id);
    const current = this.selectedId.value;
    const next = queue[(queue.findIndex((id) => id === current) + 1) % queue.length];
    return next === current ? undefined : next;
  }

  /** A link does not say whether its task has been archived since. */
  async findInArchive(id: string): Promise<void> {
    if (this.tasks.get(id) || this.filter.value === 'archive') return;
    await this.loadArchive();
    const isArchived = this.archive.value?.some((task) => task.id === id);
    if (isArchived && this.selectedId.value === id) this.filter.value = 'archive';
  }

  async loadArchive(): Promise<void> {
    try {
      this.archive.value = (await this.client.call('tasks.list', { archived: true })).tasks
        .map(withTextFields)
        .reverse();
      this.archiveError.value = null;
    } catch (error) {
      this.archiveError.value = messageOf(error);
    }
  }
}

export function useTaskBrowser(): TaskBrowser {
  const { client, workspace, place } = useView();
  const browser = useMemo(() => new TaskBrowser(client, workspace.tasks), []);
  useSignalEffect(() => {
    if (place?.value.task) browser.select(place.value.task);
    if (place?.value.archived) browser.setFilter('archive');
  });
  useSignalEffect(() => {
    const id = place?.value.task;
    if (id && workspace.tasks.loaded.value) void untracked(() => browser.findInArchive(id));
  });
  useServerEvents(({ event, data }) => {
    const stale = event === 'connected' || (event === 'tasks:changed' && (data as TasksChanged).removed.length > 0);
    if (stale && browser.filter.value === 'archive') void browser.loadArchive();
  });
  return browser;
}

/** The list's filter and search are the same after a reload. */
export function useKeptFilter(browser: TaskBrowser): void {
  const { drafts } = useView().workspace;
  useLayoutEffect(() => {
    browser.setFilter((drafts.get('tasks:filter') as Filter | undefined) ?? 'all');
    browser.search.value = drafts.get('tasks:search') ?? '';
    return effect(() => {
      drafts.set('tasks:filter', browser.filter.value);
      drafts.set('tasks:search', browser.search.value);
    });
  }, [browser]);
}
