/** From a finding to its task. */
import type { Input } from '../../api/client';
import type { Task } from '../../api/generated';
import type { Locator } from '../../bridge/protocol';
import type { AppFrame } from '../app/frame';
import { pictureOf } from '../app/picture';
import { fingerprintOf, isSamePage, type StoredTarget } from '../app/scene';
import type { View } from '../common/context';

const KNOWN_LIMIT = 2000;

type Create = Input<'findings.create'>;

/** The task's own fields. The page, the app and the picture are added to them. */
export interface Fix extends Omit<Create, 'type' | 'key'> {
  /** The element that the finding is about, or its first. The task's mark and pictures are of it. */
  locator?: Locator;
}

export interface Fixable {
  type: Create['type'];
  /** The same for the same fault after any edit or reload, so it has no line in it. */
  key: string;
  fix: () => Fix | Promise<Fix>;
}

export function findingKeyOf(task: Task): unknown {
  return (task.visual?.finding as { key?: unknown } | undefined)?.key;
}

export async function makeFixTask(
  { client, notices }: View,
  frame: AppFrame,
  { type, key, fix }: Fixable,
): Promise<{ task: Task; created: boolean }> {
  const [{ locator, known, ...fields }, { apps }] = await Promise.all([fix(), client.call('apps.list', {})]);
  const app = apps.find(({ id }) => id === frame.mounting.appId);
  const route = fields.route ?? frame.safeRoute;
  const target: StoredTarget = {
    tool: 'pin',
    app: frame.mounting.appId,
    appFingerprint: app && fingerprintOf(app),
    // The bridge's file may be a path on this machine.
    locator: locator && { ...locator, file: fields.file ?? undefined, line: fields.line ?? undefined },
    prefersDark: getComputedStyle(frame.element).colorScheme === 'dark',
  };
  let pictureFailure: unknown;
  if (frame.connected.peek() && frame.element.clientWidth && isSamePage(route, frame.safeRoute)) {
    try {
      const { data, meta } = await pictureOf(
        await frame.capture(locator && { target: { tool: 'pin', locator }, scroll: [] }),
      );
      const { filename } = await client.call('screenshots.upload', { data });
      Object.assign(fields, { screenshot: filename, screenshot_meta: meta });
    } catch (error) {
      pictureFailure = error;
    }
  }
  const made = await client.call('findings.create', {
    mfe: app?.mfe,
    viewport: { width: frame.element.clientWidth, height: frame.element.clientHeight },
    ...fields,
    type,
    key,
    route,
    // With a part of the list, old findings would be called new.
    known: known && known.length <= KNOWN_LIMIT ? known : undefined,
    visual: { ...fields.visual, target },
  });
  if (pictureFailure) notices.failed('The task was saved without a screenshot', pictureFailure);
  return made;
}
