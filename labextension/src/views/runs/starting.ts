/** Starting runs, and what one run hands on to the next. */
import type { View } from '../common/context';
import { MODES, type Choices, type Mode, type Run } from '../state/agents';

const BY_RIGHTS = Object.keys(MODES) as Mode[];

export async function startRun(view: View, taskId: string, choices: Choices, message?: string): Promise<void> {
  const { runs } = view.workspace;
  runs.apply([await view.client.call('runs.start', { task_id: taskId, ...choices, message })]);
}

export function usualMode({ workspace }: View): Mode {
  return workspace.agentSettings.now.value?.mode ?? 'default';
}

/**
 * The same agent, which has the session; after a failure or a stop, whichever the settings name by now.
 * The mode is never more than the last run's, and one that was raised for that run alone does not carry over.
 */
export function choicesToGoOn(view: View, run: Run): Choices {
  const mode = BY_RIGHTS.find((one) => one === run.mode || one === usualMode(view));
  const chosen = view.workspace.runs.chosen.get(run.taskId ?? '');
  const agent = run.state === 'done' ? { providerId: run.providerId, model: run.model || undefined } : {};
  return { ...chosen, ...agent, mode };
}

/** After a denial or an answer. With auto-run on, or for a swarm's worker, the server has done it. */
export async function runAgain(view: View, taskId: string): Promise<void> {
  const { runs, agentSettings } = view.workspace;
  if (agentSettings.now.peek()?.autoRun) return;
  const found = await view.client.call('swarms.workerOf', { task_id: taskId }).catch(() => undefined);
  if (found?.worker?.takesFeedback) return;
  const run = runs.of(taskId);
  await startRun(view, taskId, run ? choicesToGoOn(view, run) : {}).catch((error) =>
    view.notices.failed('The run did not start', error),
  );
}
