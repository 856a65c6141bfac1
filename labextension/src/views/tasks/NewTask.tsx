import { useView } from '../common/context';
import { Form, TextArea } from '../common/controls';
import { FormFooter } from '../common/FormFooter';
import { useAction, useDraft } from '../common/hooks';

/** For a change that has nothing to point at. */
export function NewTask({ onClose }: { onClose: () => void }) {
  const { client, notices } = useView();
  const [description, setDescription] = useDraft('tasks:new');
  const action = useAction();
  const close = (): void => {
    setDescription(undefined);
    onClose();
  };
  const save = (): void => {
    if (!description.trim()) return;
    action.run(async () => {
      await client.call('tasks.create', { type: 'annotation', description: description.trim() });
      close();
      notices.done('Task added.');
    });
  };
  return (
    <Form class="at-stack at-new-task" label="Task without a pin" onSubmit={save} onCancel={close}>
      <TextArea
        label="Description"
        placeholder="What should be done?"
        rows={3}
        locked={action.busy}
        value={description}
        onChange={setDescription}
        focus
      />
      <FormFooter action={action} failure="Not saved" keys disabled={!description.trim()} onCancel={close}>
        Add task
      </FormFooter>
    </Form>
  );
}
