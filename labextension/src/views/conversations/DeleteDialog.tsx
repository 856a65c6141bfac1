import { Confirm } from '../common/Confirm';
import { useView } from '../common/context';

interface Props {
  /** Without it, those of all terminals. */
  sessionId?: string;
  onDeleted: () => void;
  onClose: () => void;
}

export function DeleteDialog({ sessionId, onDeleted, onClose }: Props) {
  const { client } = useView();
  const remove = async (): Promise<void> => {
    if (sessionId) await client.call('conversations.delete', { session_id: sessionId });
    else await client.call('conversations.clear', {});
    onDeleted();
  };
  const title = sessionId ? `Delete the conversation of ${sessionId}?` : 'Delete the conversations of all terminals?';
  return (
    <Confirm title={title} verb="Delete" work={remove} onClose={onClose}>
      This cannot be undone. The agents’ own logs and the threads of tasks stay.
    </Confirm>
  );
}
