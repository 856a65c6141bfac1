import { useView } from '../common/context';
import { Button, Callout } from '../common/controls';

/** Why a sketch cannot be edited just now. */
export function Building({ taskId }: { taskId?: string | null }) {
  const { host } = useView();
  const open = taskId && host.openAnnotate && (
    <Button onClick={() => host.openAnnotate?.(taskId)}>Open the task</Button>
  );
  return (
    <Callout tone="active" title="This sketch is a task now" action={open}>
      Accepting the task clears the sketch. To edit it again, undo or delete the task.
    </Callout>
  );
}
