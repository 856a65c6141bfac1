import { useView } from '../common/context';
import { Button, Dialog, Failure } from '../common/controls';
import { useAction } from '../common/hooks';

interface Props {
  /** Without it, those of all terminals. */
  sessionId?: string;
  onDeleted: () => void;
  onClose: () => void;
}

export function DeleteDialog({ sessionId, onDeleted, onClose }: Props) {
  const { client } = useView();
  const action = useAction();
  const remove = async (): Promise<void> => {
    if (sessionId) await client.call('conversations.delete', { session_id: sessionId });
    else await client.call('conversations.clear', {});
    onDeleted();
    onClose();
  };
  const title = sessionId ? `Delete the conversation of ${sessionId}?` : 'Delete the conversations of all terminals?';
  return (
    <Dialog title={title} onClose={onClose}>
      <p>This cannot be undone. The agents’ own logs and the threads of tasks stay.</p>
      <Failure error={action.error} />
      <div class="at-buttons at-conversation-choice">
        <Button onClick={onClose}>Keep</Button>
        <Button kind="danger" busy={action.busy} onClick={() => action.run(remove)}>
          Delete
        </Button>
      </div>
    </Dialog>
  );
}
