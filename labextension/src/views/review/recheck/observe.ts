import { messageOf, type Client } from '../../../api/client';
import type { Task } from '../../../api/generated';
import type { AppFrame } from '../../app/frame';
import { Probe } from '../../app/probe';
import { stageOf } from '../../app/scene';
import { findApp, inTurn, load, withUnseen } from '../../app/unseen';
import type { CheckerModule, Observation } from './checkers';

/** Runs a task's check on a fresh page. Whatever goes wrong is a reason, never a verdict. */
export async function observe(
  client: Client,
  task: Task,
  checker: () => Promise<CheckerModule>,
  signal: AbortSignal,
): Promise<Observation> {
  const { route } = task;
  if (!route) return { state: 'unchecked', message: 'The task names no page to look at.' };
  try {
    const [{ check, readsFailingPages }, { app, scene }] = await Promise.all([
      checker(),
      findApp(client, task, route, signal, 'it is checked'),
    ]);
    const look = (frame: AppFrame): Promise<Observation> => {
      if (frame.status >= 400 && !readsFailingPages) throw new Error(`${route} answered with HTTP ${frame.status}.`);
      const stage = new Probe<typeof import('../../../bridge/probes/stage')>(frame, 'stage');
      const settle = (): Promise<boolean> => stage.ask('settle', scene.target.locator.tag ? stageOf(scene) : undefined);
      return check(frame, task, { client, app, scene, signal, settle, reload: () => load(frame, route, signal) });
    };
    return await inTurn(() => withUnseen(client, app, route, scene, signal, look));
  } catch (error) {
    return { state: 'unchecked', message: messageOf(error) };
  }
}
