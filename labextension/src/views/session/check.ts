/** A `wireframe_apply` task's verdict. The inspector's edits are checked value by value, and a sketch by its directions. */
import type { SessionEntry } from '../../api/generated';
import { Probe } from '../app/probe';
import { isSamePage } from '../app/scene';
import { editsIn, previewOf } from '../inspector/edits';
import type { Checker } from '../review/recheck/checkers';
import { verdictOf, type Part } from '../tokens/verdict';
import { describe } from './EntryRow';

async function judgeEdits(told: SessionEntry[], ...[frame, task, checking]: Parameters<Checker>): Promise<Part[]> {
  if (told.length === 0) return [];
  // Only the session knows how to find each edit's element.
  const { entries } = await checking.client.call('design_session.get', {});
  const held = entries.filter(({ taskId }) => taskId === task.id);
  const edits = [...editsIn(held, 'written'), ...editsIn(held, 'failed')];
  await checking.settle();
  const probe = new Probe<typeof import('../../bridge/probes/styled')>(frame, 'styled');

  const look = async ({ id, route }: SessionEntry): Promise<Omit<Part, 'label'>> => {
    const edit = edits.find((each) => each.id === id);
    if (!edit) return { detail: 'Its element is not known.' };
    if (!isSamePage(route, task.route ?? '')) return { detail: 'It is on another page.' };
    const preview = previewOf(edit);
    const { strict } = checking.scene.target.locator;
    const seen = await probe.ask('read', { ...preview.locator, lineMayBeOld: true, strict }, [preview]);
    return seen?.[0] ?? { detail: 'Its element is not on the page.' };
  };
  return Promise.all(told.map(async (entry) => ({ ...(await look(entry)), label: describe(entry) })));
}

export const check: Checker = async (frame, task, checking) => {
  const told = (task.context?.session as { entries?: SessionEntry[] } | undefined)?.entries ?? [];
  const edits = told.filter(({ change }) => change.type !== 'wireframe_direction');
  const edited = await judgeEdits(edits, frame, task, checking);
  if (edits.length > 0 && edits.length === told.length && !task.context?.wireframe) return verdictOf(edited);
  const { judgeSketch } = await import('../palette/check');
  return verdictOf([...(await judgeSketch(frame, task, checking)), ...edited], 'change');
};
