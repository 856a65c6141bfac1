/** Makes a task that is about the page in a frame, with what its review needs to find that page again. */
import type { Input } from '../../api/client';
import type { Locator } from '../../bridge/protocol';
import type { View } from '../common/context';
import type { AppFrame } from './frame';
import { pictureOf } from './picture';
import { fingerprintOf, isSamePage, type StoredTarget } from './scene';
import { screenOf } from './unseen';

type Fields = Partial<Omit<Input<'tasks.create'>, 'type'>>;

/** `create` gets `fields` with the route, app, viewport and picture added. A task without its picture is still made. */
export async function createOnPage<Given extends Fields, Made>(
  { client, notices }: View,
  frame: AppFrame,
  fields: Given,
  locator: Locator | undefined,
  create: (fields: Given) => Promise<Made>,
): Promise<Made> {
  const { app } = frame;
  const route = fields.route ?? frame.safeRoute;
  const { prefersDark, ...viewport } = screenOf(frame);
  const target: StoredTarget = {
    tool: 'pin',
    app: app.id,
    appFingerprint: fingerprintOf(app),
    // The bridge's file may be a path on this machine.
    locator: locator && { ...locator, file: fields.file ?? undefined, line: fields.line ?? undefined },
    prefersDark,
    ...(fields.visual?.target as StoredTarget | undefined),
  };
  const width = frame.element.clientWidth;
  const isAsWide = width > 0 && width === (fields.viewport?.width ?? width);
  let picture: Fields = {};
  let pictureFailure: unknown;
  if (
    frame.connected.peek() &&
    isAsWide &&
    target.appFingerprint === fingerprintOf(app) &&
    isSamePage(route, frame.safeRoute)
  ) {
    try {
      const { data, meta } = await pictureOf(
        await frame.capture(locator && { target: { tool: 'pin', locator }, scroll: target.scroll ?? [] }),
      );
      const { filename } = await client.call('screenshots.upload', { data });
      picture = { screenshot: filename, screenshot_meta: { ...meta } };
    } catch (error) {
      pictureFailure = error;
    }
  }
  const made = await create({
    mfe: app.mfe,
    ...fields,
    viewport: isAsWide ? viewport : (fields.viewport ?? viewport),
    ...picture,
    route,
    visual: { ...fields.visual, target },
  });
  if (pictureFailure) notices.failed('The task was saved without a screenshot', pictureFailure);
  return made;
}
