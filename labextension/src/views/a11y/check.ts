import type { Recheck } from '../../api/generated';
import type { Locator } from '../../bridge/protocol';
import { fileAndLine, plural } from '../common/format';
import type { Checker } from '../review/recheck/checkers';
import { probeIn, sightingsOf } from './scanning';

const PARTS = {
  passes: { state: 'gone' },
  fails: { state: 'still_there' },
  missing: { state: 'unchecked', detail: 'It is not on the page.' },
  hidden: { state: 'unchecked', detail: 'It is hidden, so it was not tested.' },
  undecided: { state: 'unchecked', detail: 'axe could not decide. Look at it yourself.' },
} satisfies Record<string, { state: Recheck['state']; detail?: string }>;

function labelOf({ tag, text, file, line }: Locator): string {
  return [`<${tag ?? 'element'}>`, text?.slice(0, 30), file && fileAndLine(file, line)].filter(Boolean).join(' ');
}

/** Gone means that the rule fails nowhere on the page, and that the task's elements were there to be tested. */
export const check: Checker = async (frame, task, { scene, settle }) => {
  const rule = task.context?.rule;
  if (typeof rule !== 'string') throw new Error('The task names no rule.');
  await settle();
  const probe = probeIn(frame);
  const scan = await probe.ask('scan');
  const found = sightingsOf(scan);
  const stored = Array.isArray(task.visual?.elements) ? (task.visual.elements as Locator[]) : [];
  const locators = [scene.target.locator, ...stored.slice(1).map((other) => ({ ...other, lineMayBeOld: true }))];
  const standing = await probe.ask('standing', rule, locators);
  const parts = locators.map((locator, index) => ({ label: labelOf(locator), ...PARTS[standing[index] ?? 'missing'] }));

  const left = scan.findings.find((finding) => finding.rule === rule)?.count;
  const before = Number(task.context?.affected_elements);
  if (left) {
    const change = before && before !== left ? `; it was ${before}` : '';
    const message = `${rule} still fails on ${plural(left, 'element')}${change}.`;
    return { state: 'still_there', message, parts: parts.length > 1 ? parts : [], found };
  }
  if (task.context?.needs_steps) {
    const message = 'It showed only after steps that a fresh load does not repeat. Repeat them, and scan again.';
    return { state: 'unchecked', message, found };
  }
  const unseen = parts.filter(({ state }) => state === 'unchecked');
  if (unseen.length) {
    const message = `Nothing fails ${rule} now, but ${plural(unseen.length, 'element')} could not be tested.`;
    return { state: 'unchecked', message, parts: unseen, found };
  }
  return { state: 'gone', message: `Nothing on the page fails ${rule} now.`, found };
};
