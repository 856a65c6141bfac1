/** Lab's own notifications, for the tasks that come to need the reviewer. */
import { Notification } from '@jupyterlab/apputils';
import { computed, effect } from '@preact/signals';
import type { Task } from '../api/generated';
import { titleOf } from '../views/common/format';
import type { Host } from '../views/host';
import { isActive, isPlanReady } from '../views/state/runs';
import { openWorkspace, type Workspace } from '../views/state/workspace';
import type { Project } from './projects';
import { notifyOfWaiting } from './waitingAgents';

const SHOWN_MS = 10_000;
/** More than this on screen, as from tasks that ran side by side, share one notification. */
const MOST_AT_ONCE = 2;
const TITLE_LIMIT = 90;

interface Need {
  task: Task;
  words: string;
  type: 'info' | 'warning' | 'error';
}

const BY_STATUS = new Map<string, Omit<Need, 'task'>>([
  ['review', { words: 'Ready to review', type: 'info' }],
  ['needs_info', { words: 'The agent asks', type: 'warning' }],
  ['blocked', { words: 'The agent is blocked', type: 'warning' }],
]);

function needsOf({ tasks, runs }: Workspace): Map<string, Need> {
  const needs = new Map<string, Need>();
  const states = runs.states.value;
  for (const task of tasks.sorted.value) {
    const state = states.get(task.id);
    if (isActive(state)) continue;
    const need = BY_STATUS.get(task.status);
    if (need) needs.set(`${task.id} ${task.status}`, { task, ...need });
    const run = state && runs.of(task.id);
    if (run?.state === 'failed') needs.set(run.id, { task, words: 'The run failed', type: 'error' });
    if (run && isPlanReady(task, run)) needs.set(run.id, { task, words: 'A plan is ready', type: 'info' });
  }
  return needs;
}

function isOnScreen({ cards }: Workspace, taskId: string): boolean {
  return cards
    .peek()
    .some((card) => card.taskId === taskId && card.element.checkVisibility({ visibilityProperty: true }));
}

/** Returns the way to stop. What already needs the reviewer at the start is left to the side bar's count. */
function notify(workspace: Workspace, open: (taskId?: string) => void): () => void {
  const needs = computed(() => needsOf(workspace));
  /** By need. Several can share an id. */
  const shown = new Map<string, { id: string; at: number }>();
  let known: Map<string, Need> | undefined;
  const show = (message: string, type: Need['type'], taskId?: string): string =>
    Notification.emit(message, type, {
      autoClose: SHOWN_MS,
      actions: [{ label: 'Open', displayType: 'accent', callback: () => open(taskId) }],
    });

  return effect(() => {
    if (!workspace.tasks.loaded.value || !workspace.runs.loaded.value) return;
    const now = needs.value;
    const opened = workspace.cards.value.length > 0;
    document.body.classList.toggle('at-has-card', opened);
    for (const [key, { id }] of shown) {
      const need = now.get(key);
      if (need && !(opened && isOnScreen(workspace, need.task.id))) continue;
      Notification.dismiss(id);
      shown.delete(key);
    }
    // One for each task: its failed run says more than the status that it went back to.
    const fresh = new Map([...now].filter(([key]) => known && !known.has(key)).map((one) => [one[1].task.id, one]));
    const unseen = [...fresh.values()].filter(([, { task }]) => !isOnScreen(workspace, task.id));
    known = now;
    const at = Date.now();
    const standing = [...shown].filter(([, one]) => at - one.at < SHOWN_MS);
    const count = standing.length + unseen.length;
    if (unseen.length > 0 && count > MOST_AT_ONCE) {
      for (const [, { id }] of standing) Notification.dismiss(id);
      const id = show(`${count.toLocaleString()} tasks need you`, 'info');
      for (const [key] of [...standing, ...unseen]) shown.set(key, { id, at });
      return;
    }
    for (const [key, { task, words, type }] of unseen)
      shown.set(key, { id: show(`${words}: ${titleOf(task).slice(0, TITLE_LIMIT)}`, type, task.id), at });
  });
}

function isBusy({ runs, terminals }: Workspace): boolean {
  const hasAgent = terminals.all
    .peek()
    ?.some((one) => one.lifecycleState === 'running' && one.agentProvider !== 'shell');
  return hasAgent || [...runs.states.peek().values()].some(isActive);
}

/** Watches the project in front, and any that the user has left with runs or agents still going. */
export class Notifier {
  private readonly watched = new Map<string, { workspace: Workspace; stop: () => void }>();

  follow({ root, client }: Project, host: Host): void {
    for (const [other, { workspace, stop }] of this.watched) {
      if (other === root || isBusy(workspace)) continue;
      stop();
      this.watched.delete(other);
    }
    if (this.watched.has(root)) return;
    const { workspace, release } = openWorkspace(client);
    const stopNotifying = notify(workspace, (task) => host.openAnnotate?.(task));
    const stopCalling = notifyOfWaiting(workspace.terminals, (terminal) => host.openTerminal?.(terminal));
    const stop = (): void => {
      stopNotifying();
      stopCalling();
      release();
    };
    this.watched.set(root, { workspace, stop });
  }
}
