import { useRef, useState } from 'preact/hooks';
import type { Task } from '../../api/generated';
import { useView } from '../common/context';
import { Button, Dialog, Failure, Loading } from '../common/controls';
import { copyText } from '../common/copy';
import { useAction, useRemote } from '../common/hooks';

/** The task as the API gives it. The list's copy will not do: its text fields are tidied for showing. */
export function TaskJson({ task, onClose }: { task: Task; onClose: () => void }) {
  const { client } = useView();
  const { data, error, reload } = useRemote(
    () => client.call('tasks.get', { task_id: task.id, archived: true }),
    [task],
  );
  const text = data && JSON.stringify(data, null, 2);
  const body = useRef<HTMLPreElement>(null);
  const [copied, setCopied] = useState<string>();
  const action = useAction();
  const copy = (): void =>
    action.run(async () => {
      if (!text || !body.current) return;
      await copyText(text, body.current);
      setCopied(text);
    });
  const isCopied = text !== undefined && copied === text;
  const button = (
    <Button icon={isCopied ? 'check' : 'copy'} onClick={copy}>
      {isCopied ? 'Copied' : 'Copy'}
    </Button>
  );
  return (
    <Dialog title="The task as JSON" aside={button} onClose={onClose}>
      <Failure error={error} retry={reload} />
      <Failure title="Not copied" error={action.error} />
      {!text && !error && <Loading>Loading…</Loading>}
      <pre ref={body} class="at-task-json" tabIndex={0} role="group" aria-label="JSON" hidden={!text}>
        {text}
      </pre>
    </Dialog>
  );
}
