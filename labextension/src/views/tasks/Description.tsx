import type { Task } from '../../api/generated';
import { useView } from '../common/context';
import { Form, TextArea } from '../common/controls';
import { FormFooter } from '../common/FormFooter';
import { useAction, useDraft } from '../common/hooks';
import { Markdown } from '../common/Markdown';

export function Description({ task }: { task: Task }) {
  const text = task.description;
  return (
    <div class="at-description">{text.trim() ? <Markdown text={text} /> : <p class="at-hint">No description</p>}</div>
  );
}

export function DescriptionForm({ task, onDone }: { task: Task; onDone: () => void }) {
  const { client } = useView();
  const [text, setText] = useDraft(`description:${task.id}`, task.description);
  const action = useAction();
  const close = (): void => {
    setText(undefined);
    onDone();
  };
  const save = (): void =>
    action.run(() => client.call('tasks.update', { task_id: task.id, description: text }).then(close));
  return (
    <Form class="at-stack" label="Edit the task" onSubmit={save} onCancel={close}>
      <TextArea label="Description" rows={3} locked={action.busy} value={text} onChange={setText} focus />
      <FormFooter action={action} failure="Not saved" keys onCancel={close}>
        Save
      </FormFooter>
    </Form>
  );
}
