/** Takes a picture of a task's target on a freshly loaded page. */
import type { Client } from '../../api/client';
import type { Task } from '../../api/generated';
import { pictureOf, type Picture } from './picture';
import { stageOf } from './scene';
import { findApp, inTurn, withUnseen } from './unseen';

export async function photograph(client: Client, task: Task, route: string, signal: AbortSignal): Promise<Picture> {
  const { app, scene } = await findApp(client, task, route, signal, 'the picture is taken');
  return inTurn(async () => {
    const capture = await withUnseen(client, app, route, scene, signal, (frame) => frame.capture(stageOf(scene)));
    // A wireframe has no one target to mark.
    return pictureOf(task.type === 'wireframe_apply' ? { ...capture, figure: { boxes: [] } } : capture, scene.crop);
  });
}
