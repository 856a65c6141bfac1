import type { GitStatus } from '../../api/generated';
import { useView } from '../common/context';
import { Button, Failure, Form, Section, TextArea } from '../common/controls';
import { plural } from '../common/format';
import { useAction, useDraft } from '../common/hooks';

const FILES_SHOWN = 200;

/** Without `onCommitted` it only shows them. */
export function Changes({ status, onCommitted }: { status: GitStatus; onCommitted?: () => void }) {
  const { changedFiles, insertedLineCount: added, deletedLineCount: deleted } = status;
  const lines = added + deleted ? `, +${added} −${deleted}` : '';
  const count = status.isDirty ? plural(changedFiles.length, 'file') + lines : 'None';
  return (
    <Section title="Uncommitted changes" aside={<span class="at-hint">{count}</span>}>
      {status.isDirty && (
        <ul class="at-worktree-files at-path" aria-label="Changed files" tabIndex={0}>
          {changedFiles.slice(0, FILES_SHOWN).map((path) => (
            <li key={path}>{path}</li>
          ))}
          {changedFiles.length > FILES_SHOWN && (
            <li>and {(changedFiles.length - FILES_SHOWN).toLocaleString()} more</li>
          )}
        </ul>
      )}
      {status.isDirty && onCommitted && <CommitForm id={status.worktreeId} onCommitted={onCommitted} />}
    </Section>
  );
}

function CommitForm({ id, onCommitted }: { id: string; onCommitted: () => void }) {
  const { client } = useView();
  const [message, setMessage] = useDraft(`commit:${id}`);
  const action = useAction();
  const commit = async (): Promise<void> => {
    await client.call('git.commit', { tentacle_id: id, message });
    setMessage(undefined);
    onCommitted();
  };
  return (
    <Form class="at-stack" label="Commit" onSubmit={() => message.trim() && action.run(commit)}>
      <div class="at-worktree-row">
        <div class="at-grow">
          <TextArea
            label="Commit message"
            placeholder="Commit message"
            rows={1}
            value={message}
            locked={action.busy}
            onChange={setMessage}
          />
        </div>
        <Button submit kind="primary" disabled={!message.trim()} busy={action.busy}>
          Commit all
        </Button>
      </div>
      <Failure title="Not committed" error={action.error} />
    </Form>
  );
}
