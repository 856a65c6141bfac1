/** From a finding to its task. */
import type { Input } from '../../api/client';
import type { Task } from '../../api/generated';
import type { Locator } from '../../bridge/protocol';
import { createOnPage } from '../app/evidence';
import type { AppFrame } from '../app/frame';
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
  view: View,
  frame: AppFrame,
  { type, key, fix }: Fixable,
): Promise<{ task: Task; created: boolean }> {
  // The reviewer may move on while a fresh load is checked.
  const route = frame.safeRoute;
  const { locator, known: listed, ...own } = await fix();
  // With a part of the list, old findings would be called new.
  const known = listed && listed.length <= KNOWN_LIMIT ? listed : undefined;
  return createOnPage(view, frame, { ...own, route: own.route ?? route }, locator, (fields) =>
    view.client.call('findings.create', { ...fields, type, key, known }),
  );
}
