import type { App } from '../../api/generated';
import { fingerprintOf } from '../app/scene';
import type { View } from '../common/context';
import { designOf } from '../session/state';
import type { Canvas } from './blocks';
import { beforeAndAfter } from './picture';
import type { Snapshots } from './snapshots';
import { numbersOf } from './useDirections';

/** Makes the task for a route's sketch, and returns its id. */
export async function implement(view: View, route: string, snapshots: Snapshots, app?: App): Promise<string> {
  const { client } = view;
  const design = designOf(view);
  // Another tab's edits belong in the picture, as they will be in the directions.
  await design.wireframes.refresh();
  const canvas: Canvas | undefined = design.wireframes.canvas(route);
  const { directions } = canvas ? await client.call('wireframes.compare', { canvas }) : { directions: [] };
  if (!canvas || directions.length === 0) throw new Error('The sketch does not differ from the page.');
  const { data, top } = await beforeAndAfter(canvas, numbersOf(directions), snapshots);
  const { filename } = await client.call('screenshots.upload', { data });
  const target = { app: app?.id, appFingerprint: app && fingerprintOf(app), scroll: [{ x: 0, y: top }] };
  return (await design.apply({ route, screenshot: filename, only: 'sketch', visual: { target } })).taskId;
}
