import type { Task } from '../../api/generated';
import { changesOf, valuesOf } from './edits';

/** On a `style_update` task's card: what the reviewer previewed. */
export function StyleChanges({ task }: { task: Task }) {
  const changes = changesOf(task);
  if (!changes.length) return null;
  const instances = Number(task.context?.template_instances);
  const reach: Record<string, string> = {
    every_instance: instances > 1 ? `on all ${instances.toLocaleString()}` : 'on every instance',
    this_instance: 'on this instance only',
  };
  return (
    <ul class="at-elements" aria-label="Changes asked for">
      {changes.map((change, index) => (
        <li key={index}>
          <span class="at-hint">{change.property ?? change.type}</span>
          <span class="at-element">
            <code>{valuesOf(change)}</code>
            <span class="at-hint">{reach[String(change.scope)]}</span>
          </span>
        </li>
      ))}
    </ul>
  );
}
