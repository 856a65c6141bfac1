import { useState } from 'preact/hooks';
import type { WorktreeDetails } from '../../api/generated';
import { useView } from '../common/context';
import { Button, Callout, Failure, Form, Section } from '../common/controls';
import { plural } from '../common/format';
import { useAction } from '../common/hooks';

interface Props {
  worktree: WorktreeDetails;
  refresh: () => void;
  onRemoved: () => void;
}

function focusOnce(input: HTMLInputElement | null): void {
  input?.focus();
}

export function Removal({ worktree, refresh, onRemoved }: Props) {
  const { client, notices } = useView();
  const action = useAction();
  const [asking, setAsking] = useState(false);
  const [typed, setTyped] = useState('');
  const { worktreeId, terminalIds, uncommittedFiles, unmergedCommitCount } = worktree;
  const unsaved = [
    uncommittedFiles.length && plural(uncommittedFiles.length, 'uncommitted file'),
    unmergedCommitCount && plural(unmergedCommitCount, 'unmerged commit'),
  ].filter(Boolean);
  const force = unsaved.length > 0;
  const isConfirmed = !force || typed.trim() === worktreeId;
  const remove = async (): Promise<void> => {
    const { recovered } = await client.call('worktrees.remove', { worktree_id: worktreeId, force }).catch((error) => {
      refresh();
      throw error;
    });
    notices.done(`Removed ${worktreeId}.${recovered ? ' What it held is under Worktrees, as recovered work.' : ''}`);
    onRemoved();
  };
  const terminals = terminalIds.length ? `, and deletes ${plural(terminalIds.length, 'terminal')} with it` : '';
  return (
    <Section title="Clean up">
      <Form
        class="at-stack"
        label="Remove the worktree"
        onSubmit={() => (asking ? isConfirmed && action.run(remove) : setAsking(true))}
      >
        {asking && force && (
          <>
            <Callout tone="attention" title={`It has ${unsaved.join(' and ')}`}>
              That work will be kept under a recovery ref, which Worktrees lists.
            </Callout>
            <label class="at-field">
              <span>
                Type <strong>{worktreeId}</strong> to confirm
              </span>
              <input
                ref={focusOnce}
                class="at-input"
                value={typed}
                onInput={(event) => setTyped(event.currentTarget.value)}
              />
            </label>
          </>
        )}
        <Failure key="failure" title="Not removed" error={action.error} />
        <div key="buttons" class="at-worktree-row">
          <p class="at-hint at-grow">Removes the folder and its local branch{terminals}.</p>
          <Button
            key="remove"
            submit
            icon="trash"
            kind={asking ? 'danger' : undefined}
            disabled={asking && !isConfirmed}
            busy={action.busy}
          >
            {asking ? 'Remove worktree' : 'Remove…'}
          </Button>
          {/* Last, where the second half of a double click lands. */}
          {asking && (
            <Button quiet onClick={() => setAsking(false)}>
              Cancel
            </Button>
          )}
        </div>
      </Form>
    </Section>
  );
}
