import { useState } from 'preact/hooks';
import type { Recovery, WorktreeSummary } from '../../api/generated';
import { showTerminal } from '../agents/opening';
import { useView } from '../common/context';
import { Button, Dialog, EmptyState, Failure, Loading, Section } from '../common/controls';
import { useAction, useRemote } from '../common/hooks';
import { changesWorktrees } from './shared';
import { WorktreeDialog } from './WorktreeDialog';

/** Every worktree, also those whose terminals were pruned, and what was kept of removed ones. */
export function WorktreesDialog({ onClose }: { onClose: () => void }) {
  const { client } = useView();
  const { data, error, reload } = useRemote(() => client.call('worktrees.list', {}), [], changesWorktrees);
  const [opened, setOpened] = useState<string>();
  if (opened) return <WorktreeDialog id={opened} onClose={() => (setOpened(undefined), reload())} />;
  return (
    <Dialog title="Worktrees" onClose={onClose}>
      <div class="at-worktree">
        <Failure error={error} retry={reload} />
        {!data && !error && <Loading>Loading…</Loading>}
        {data?.worktrees.length === 0 && (
          <EmptyState icon="branch" title="No worktrees">
            <p>Start a terminal in a worktree, and its agent works on a branch of its own, away from your files.</p>
          </EmptyState>
        )}
        {!!data?.worktrees.length && (
          <ul class="at-worktree-list">
            {data.worktrees.map((one) => (
              <Row key={one.worktreeId} worktree={one} onOpen={() => setOpened(one.worktreeId)} onLeave={onClose} />
            ))}
          </ul>
        )}
        {!!data?.recovered.length && (
          <Section title="Recovered work">
            <ul class="at-worktree-list">
              {data.recovered.map((one) => (
                <Recovered key={one.name} kept={one} onGone={reload} />
              ))}
            </ul>
          </Section>
        )}
      </div>
    </Dialog>
  );
}

function Row({ worktree, onOpen, onLeave }: { worktree: WorktreeSummary; onOpen: () => void; onLeave: () => void }) {
  const view = useView();
  const action = useAction();
  const { worktreeId, branchName, taskId, terminalIds } = worktree;
  const names = terminalIds.map((id) => view.workspace.terminals.get(id)?.tentacleName ?? id);
  const addShell = (): void =>
    action.run(async () => {
      const made = await view.client.call('terminals.create', { agentProvider: 'shell', joinWorktree: worktreeId });
      await view.workspace.terminals.reload();
      onLeave();
      showTerminal(view, made.terminalId);
    });
  return (
    <li class="at-stack">
      <div class="at-worktree-row">
        <div class="at-grow">
          <button type="button" class="at-link" onClick={onOpen}>
            <strong>{worktreeId}</strong>
          </button>
          <p class="at-hint">
            {branchName} · {taskId ? 'belongs to a task' : names.join(', ') || 'no terminal'}
          </p>
        </div>
        {!taskId && (
          <Button icon="log" busy={action.busy} onClick={addShell}>
            Open a shell
          </Button>
        )}
      </div>
      <Failure error={action.error} />
    </li>
  );
}

function Recovered({ kept: { name, ref, folder }, onGone }: { kept: Recovery; onGone: () => void }) {
  const { client } = useView();
  const action = useAction();
  const [asking, setAsking] = useState(false);
  const discard = (): void => action.run(() => client.call('worktrees.discard', { name }).then(onGone));
  return (
    <li class="at-stack">
      <div class="at-worktree-row">
        <strong class="at-grow">{name}</strong>
        {asking && (
          <Button kind="danger" busy={action.busy} onClick={discard}>
            Delete for good
          </Button>
        )}
        <Button key="ask" quiet onClick={() => setAsking(!asking)}>
          {asking ? 'Cancel' : 'Delete…'}
        </Button>
      </div>
      {ref && (
        <p class="at-hint">
          To get it back: <code>git branch recovered {ref}</code>
        </p>
      )}
      {folder && (
        <p class="at-hint">
          Files that git does not keep are in <code>{folder}</code>
        </p>
      )}
      <Failure error={action.error} />
    </li>
  );
}
