/** A `style_update` task's verdict: does its element compute the values that were asked for? */
import type { Change } from '../../bridge/inspect/model';
import { Probe } from '../app/probe';
import { changesOf } from '../inspector/edits';
import type { Checker } from '../review/recheck/checkers';
import { verdictOf } from './verdict';

function labelOf({ property, type, after }: Change): string {
  return type ? `${type}: “${after}”` : `${property}: ${after}`;
}

export const check: Checker = async (frame, task, { scene, settle }) => {
  const changes = changesOf(task);
  await settle();
  const probe = new Probe<typeof import('../../bridge/probes/styled')>(frame, 'styled');
  const seen = await probe.ask('read', scene.target.locator, changes);
  if (!seen) return { state: 'unchecked', message: "The task's element is not on the page." };
  return verdictOf(changes.map((change, index) => ({ ...seen[index], label: labelOf(change) })));
};
