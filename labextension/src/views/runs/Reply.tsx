import type { Task } from '../../api/generated';
import { useView } from '../common/context';
import { Button, Failure, Form, TextArea } from '../common/controls';
import { useAction, useDraft } from '../common/hooks';
import { isActive } from '../state/runs';
import { choicesToGoOn, startRun } from './starting';

/** After a run of ours the text is a follow-up, which sets the agent going. An outside agent finds it in the thread. */
export function Reply({ task, onSent }: { task: Task; onSent: () => void }) {
  const view = useView();
  const { client, root, workspace } = view;
  const [text, setText] = useDraft(`reply:${task.id}`);
  const action = useAction();
  const run = workspace.runs.of(task.id);
  const working = isActive(run?.state);
  const followsUp = run && (working || task.status !== 'in_progress');
  const send = (): void => {
    const message = text.trim();
    if (!message) return;
    action.run(async () => {
      if (followsUp) await startRun(view, task.id, choicesToGoOn(view, run), message);
      else await client.call('messages.post', { task_id: task.id, role: 'user', content: message });
      setText(undefined);
      onSent();
    });
  };
  const followUp = working ? 'Follow up, for when this turn ends' : 'Follow up. The agent runs again';
  return (
    <div class="at-stack at-replying">
      <Failure title="Not sent" error={action.error} />
      <Form
        class="at-reply"
        label="Write to the agent"
        onSubmit={send}
        onCancel={() => root.focus({ preventScroll: true })}
      >
        <TextArea
          label="Reply"
          placeholder={followsUp ? followUp : 'Write to the agent'}
          rows={1}
          locked={action.busy}
          value={text}
          onChange={setText}
        />
        <Button submit disabled={!text.trim()} busy={action.busy}>
          Send
        </Button>
      </Form>
    </div>
  );
}
