import { useState } from 'preact/hooks';
import { ApiError } from '../../api/client';
import type { Terminal } from '../../api/generated';
import { useView } from '../common/context';
import { Button, Callout, Dialog, Failure, Form } from '../common/controls';
import { plural } from '../common/format';
import { useAction } from '../common/hooks';
import { hasEnded } from '../state/terminals';
import { addStyles } from '../styles';
import styles from '../styles/terminal-forms.css';

addStyles(styles);

interface Props {
  terminal: Terminal;
  onClose: () => void;
}

export function RenameDialog({ terminal, onClose }: Props) {
  const { client, workspace } = useView();
  const [name, setName] = useState(terminal.tentacleName);
  const { run, busy, error } = useAction();
  const rename = (): void =>
    run(async () => {
      await client.call('terminals.rename', { terminal_id: terminal.terminalId, name });
      await workspace.terminals.reload();
      onClose();
    });
  return (
    <Dialog title="Rename the terminal" onClose={onClose}>
      <Form class="at-terminal-form" label="Rename the terminal" onSubmit={rename}>
        <input
          class="at-input"
          aria-label="Name"
          autofocus
          required
          maxLength={200}
          value={name}
          onFocus={({ currentTarget }) => currentTarget.select()}
          onInput={({ currentTarget }) => setName(currentTarget.value)}
        />
        <Failure error={error} />
        <div class="at-buttons">
          <Button onClick={onClose}>Cancel</Button>
          <Button kind="primary" submit busy={busy}>
            Rename
          </Button>
        </div>
      </Form>
    </Dialog>
  );
}

function descendantsOf({ terminalId }: Terminal, all: Terminal[]): Terminal[] {
  return all.filter((one) => one.parentTerminalId === terminalId).flatMap((one) => [one, ...descendantsOf(one, all)]);
}

/** Work that the server will not destroy is named, and going on takes a second click. */
export function DeleteDialog({ terminal, onWorktree, onClose }: Props & { onWorktree: () => void }) {
  const { client, workspace } = useView();
  const [refusal, setRefusal] = useState<string>();
  const { run, busy, error } = useAction();
  const others = descendantsOf(terminal, workspace.terminals.all.value ?? []);
  const remove = (): void =>
    run(async () => {
      try {
        await client.call('terminals.delete', { terminal_id: terminal.terminalId, force: !!refusal });
      } catch (error) {
        if (refusal || !(error instanceof ApiError) || error.code !== 'conflict') throw error;
        return setRefusal(error.message);
      }
      await workspace.terminals.reload();
      onClose();
    });
  return (
    <Dialog title={`Delete “${terminal.tentacleName}”?`} onClose={onClose}>
      <div class="at-terminal-form">
        <p>
          {!hasEnded(terminal) && 'This stops its program. '}A deleted terminal cannot be resumed.
          {others.length > 0 && ` The ${plural(others.length, 'terminal')} under it will be deleted too.`}
          {terminal.worktreeId &&
            !terminal.taskId &&
            ' Its worktree goes too, unless it holds work that is not merged.'}
        </p>
        {refusal && (
          <div role="alert">
            <Callout tone="attention" title="Nothing was deleted">
              {refusal}
              <p>If you delete anyway, you can recover the work under Worktrees.</p>
            </Callout>
          </div>
        )}
        <Failure error={error} />
        <div class="at-buttons">
          <Button onClick={onClose}>Cancel</Button>
          {refusal && terminal.worktreeId && (
            <Button icon="branch" onClick={onWorktree}>
              Open the worktree
            </Button>
          )}
          {/* A new button, which a held Enter does not reach. */}
          <Button key={refusal} kind="danger" busy={busy} onClick={remove}>
            {refusal ? 'Delete anyway' : 'Delete'}
          </Button>
        </div>
      </div>
    </Dialog>
  );
}
