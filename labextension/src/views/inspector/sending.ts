/** Turns edits into `style_update` tasks, one for each element. */
import type { Task } from '../../api/generated';
import { createOnPage } from '../app/evidence';
import type { View } from '../common/context';
import { describe, nameOf, targetOf, taskChangeOf, type Edit } from './edits';
import type { Inspection } from './inspection';

const TITLE_CHANGES = 3;

export function byElement(edits: Edit[]): [Edit, ...Edit[]][] {
  const groups = new Map<string, [Edit, ...Edit[]]>();
  for (const edit of edits) {
    if (!groups.get(edit.subject.key)?.push(edit)) groups.set(edit.subject.key, [edit]);
  }
  return [...groups.values()];
}

/** The page's words stay text in a description, which is Markdown. */
function quoted(text: string): string {
  return text.replace(/[\\`*_[\]<>&~|]/g, '\\$&');
}

function descriptionOf(edits: [Edit, ...Edit[]], note: string): string {
  const [first] = edits;
  if (note.trim()) return note.trim();
  const aspects = edits.slice(0, TITLE_CHANGES).map(({ aspect }) => aspect);
  const more = edits.length > TITLE_CHANGES ? ` and ${edits.length - TITLE_CHANGES} more` : '';
  const name = nameOf(first.subject);
  return quoted(edits.length === 1 ? `${name}: ${describe(first)}` : `${name}: change ${aspects.join(', ')}${more}`);
}

export async function createTasks(view: View, inspection: Inspection, note: string): Promise<Task[]> {
  const tasks: Task[] = [];
  inspection.isSending.value = true;
  try {
    for (const edits of byElement(inspection.editing.edits.peek())) {
      const { subject } = edits.at(-1) ?? edits[0];
      const { task, instances } = subject;
      const context = {
        ...task.context,
        changes: edits.map(taskChangeOf),
        template_instances: instances > 1 ? instances : undefined,
      };
      const fields = { ...task, type: 'style_update' as const, description: descriptionOf(edits, note), context };
      const create = (whole: typeof fields): Promise<Task> => view.client.call('tasks.create', whole);
      tasks.push(await createOnPage(view, inspection.frame, fields, targetOf(subject).locator, create));
      inspection.editing.handOver(edits);
    }
  } finally {
    inspection.isSending.value = false;
  }
  return tasks;
}
