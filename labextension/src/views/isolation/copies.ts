/** The copy of an app that runs in a task's worktree. */
import type { Client } from '../../api/client';
import type { App, Task } from '../../api/generated';
import { appsOf } from '../app/scene';

const POLL_MS = 200;

/** The worktree that holds the task's files now. */
export function worktreeOf(task: Task): NonNullable<Task['worktree']> | undefined {
  return task.archivedAt ? undefined : (task.worktree ?? undefined);
}

/** Starts it like the user's own app, unless it runs already. Null if no command is known. */
export async function startCopy(client: Client, task: Task, command?: string[]): Promise<App | null> {
  const started = (await client.call('apps.list', {})).apps.filter((app) => app.command);
  const like = appsOf(task, started)?.at(-1)?.id;
  return (await client.call('isolation.try', { task_id: task.id, command, like })).app;
}

/** Its failures are for the reviewer; `purpose` ends one, as in "the picture is taken". */
export async function runningCopy(client: Client, task: Task, signal: AbortSignal, purpose: string): Promise<App> {
  let app = (await startCopy(client, task)) ?? undefined;
  while (app?.state === 'starting') {
    await new Promise((resolve) => setTimeout(resolve, POLL_MS));
    signal.throwIfAborted();
    app = (await client.call('apps.list', { taskId: task.id })).apps.at(-1);
  }
  if (app?.state === 'running') return app;
  if (app) throw new Error(`In the worktree: ${app.error ?? 'The app has stopped.'} Press Try it for its log.`);
  throw new Error(`The app is not running in the worktree. Press Try it, and ${purpose}.`);
}
