import { signal } from '@preact/signals';
import type { Client, Listener, ServerEvent } from '../../api/client';
import { LiveSettings, type Run } from './agents';
import { Drafts } from './drafts';
import { LiveGrant } from './grant';
import { Preferences } from './preferences';
import { LiveRuns } from './runs';
import { LiveTasks, type TasksChanged } from './tasks';
import { LiveTerminals } from './terminals';

/** Called when the files of any open project may have changed: after a round, an undo or a redo. */
export const fileWatchers = new Set<() => void>();
const FILE_NEWS = ['review:updated', 'worktree:notebook:changed', 'worktree:closed', 'connected'];

/** What the views of one project share: one subscription, the tasks, their runs, and text not yet sent. */
export class Workspace {
  readonly tasks: LiveTasks;
  readonly runs: LiveRuns;
  readonly agentSettings: LiveSettings;
  readonly terminals: LiveTerminals;
  readonly grant: LiveGrant;
  readonly preferences: Preferences;
  /** The open cards, each with the id of its task. One may be in a hidden tab. */
  readonly cards = signal<{ element: HTMLElement; taskId: string }[]>([]);
  readonly offline = signal(false);
  readonly drafts: Drafts;
  readonly close: () => void;
  private readonly listeners = new Set<Listener>();

  constructor(private readonly client: Client) {
    this.drafts = new Drafts(client.project);
    this.runs = new LiveRuns(client);
    this.agentSettings = new LiveSettings(client);
    this.terminals = new LiveTerminals(client);
    this.grant = new LiveGrant(client);
    this.preferences = new Preferences(client);
    this.tasks = new LiveTasks(client, this.runs);
    const unsubscribe = client.subscribe((event) => this.onEvent(event));
    this.close = () => {
      unsubscribe();
      this.runs.close();
    };
  }

  listen(listener: Listener): () => void {
    this.listeners.add(listener);
    return () => this.listeners.delete(listener);
  }

  /** Returns the way to say that it has gone. */
  showCard(element: HTMLElement, taskId: string): () => void {
    this.cards.value = [...this.cards.peek(), { element, taskId }];
    return () => void (this.cards.value = this.cards.peek().filter((card) => card.element !== element));
  }

  private onEvent(event: ServerEvent): void {
    switch (event.event) {
      case 'tasks:changed':
        this.tasks.apply(event.data as TasksChanged);
        if (this.client.indirect) void this.runs.reload();
        break;
      case 'runs:updated': {
        const run = (event.data as { run?: Run } | undefined)?.run;
        if (run) this.runs.apply([run]);
        else void this.runs.reload();
        break;
      }
      case 'settings:updated':
        void this.agentSettings.reload();
        break;
      case 'connected':
      case 'tasks:reset':
        this.offline.value = false;
        void this.tasks.reload();
        void this.runs.reload();
        void this.agentSettings.reload();
        break;
      case 'disconnected':
        this.offline.value = true;
        // A refused socket gives no reason; the listing does.
        if (!this.tasks.loaded.peek()) void this.tasks.reload();
    }
    this.terminals.hear(event);
    this.grant.hear(event);
    this.preferences.hear(event);
    if (FILE_NEWS.includes(event.event)) fileWatchers.forEach((watcher) => watcher());
    for (const listener of this.listeners) listener(event);
  }
}

const open = new WeakMap<Client, { workspace: Workspace; users: number }>();

/** The client's one workspace. It closes when its last user calls `release`. */
export function openWorkspace(client: Client): { workspace: Workspace; release: () => void } {
  const shared = open.get(client) ?? { workspace: new Workspace(client), users: 0 };
  open.set(client, shared);
  shared.users += 1;
  const release = (): void => {
    shared.users -= 1;
    if (shared.users > 0) return;
    open.delete(client);
    shared.workspace.close();
  };
  return { workspace: shared.workspace, release };
}
