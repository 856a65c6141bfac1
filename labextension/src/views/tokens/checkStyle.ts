/** A `style_update` task's verdict: does its element compute the values that were asked for? */
import type { Change } from '../../bridge/inspect/model';
import { Probe } from '../app/probe';
import type { Checker } from '../review/recheck/checkers';
import { verdictOf } from './verdict';

function labelOf(change: Change): string {
  return `${change.property ?? change.type}: ${change.after}`;
}

export const check: Checker = async (frame, task, { scene, settle }) => {
  const listed = task.context?.changes;
  const changes = (Array.isArray(listed) ? (listed as (Partial<Change> | null)[]) : [])
    .filter((change) => change?.after != null && (change.property ?? ['class', 'text'].includes(change.type ?? '')))
    .map((change) => ({ ...change, before: String(change?.before ?? ''), after: String(change?.after) }) as Change);
  await settle();
  const probe = new Probe<typeof import('../../bridge/probes/styled')>(frame, 'styled');
  const seen = await probe.ask('read', scene.target.locator, changes);
  if (!seen) return { state: 'unchecked', message: "The task's element is not on the page." };
  return verdictOf(changes.map((change, index) => ({ ...seen[index], label: labelOf(change) })));
};
