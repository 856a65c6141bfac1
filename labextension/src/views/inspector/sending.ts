/** Turns edits into `style_update` tasks, one for each element. */
import type { Task } from '../../api/generated';
import { pictureOf, type Picture } from '../app/picture';
import type { View } from '../common/context';
import { describe, nameOf, targetOf, taskChangeOf, type Edit, type Subject } from './edits';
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

/** One that is on another page gets its picture when its card is opened. */
async function pictureBefore(inspection: Inspection, subject: Subject): Promise<Picture | undefined> {
  if (!inspection.isHere(subject.task)) return undefined;
  const { locator, scroll = [] } = targetOf(subject);
  return pictureOf(await inspection.frame.capture({ target: { tool: 'pin', locator }, scroll }));
}

export async function createTasks({ client, notices }: View, inspection: Inspection, note: string): Promise<Task[]> {
  const tasks: Task[] = [];
  inspection.isSending.value = true;
  try {
    for (const edits of byElement(inspection.editing.edits.peek())) {
      const { task, instances } = edits[0].subject;
      const stored = await pictureBefore(inspection, edits[0].subject)
        .then(async (picture) => {
          if (!picture) return undefined;
          const { filename } = await client.call('screenshots.upload', { data: picture.data });
          return { screenshot: filename, screenshot_meta: picture.meta };
        })
        .catch((error) => void notices.failed('The task has no screenshot', error));
      const context = {
        ...task.context,
        changes: edits.map(taskChangeOf),
        template_instances: instances > 1 ? instances : undefined,
      };
      const description = descriptionOf(edits, note);
      tasks.push(await client.call('tasks.create', { ...task, ...stored, type: 'style_update', description, context }));
      inspection.editing.handOver(edits);
    }
  } finally {
    inspection.isSending.value = false;
  }
  return tasks;
}
