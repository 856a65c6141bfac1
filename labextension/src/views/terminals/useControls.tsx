import type { ComponentChildren } from 'preact';
import { useState } from 'preact/hooks';
import type { Terminal } from '../../api/generated';
import { useView } from '../common/context';
import type { MenuGroups } from '../common/Menu';
import { onDemand } from '../common/onDemand';
import { hasEnded } from '../state/terminals';
import { DeleteDialog, RenameDialog } from './dialogs';

const WorktreeDialog = onDemand(async () => (await import('../worktrees/WorktreeDialog')).WorktreeDialog);

type Verb = 'stop' | 'kill' | 'resume';
type DialogName = 'rename' | 'delete' | 'worktree';

export interface Controls {
  act: (verb: Verb) => void;
  doing?: Verb;
  open: (dialog: DialogName) => void;
  menu: MenuGroups;
  /** To be drawn by the caller. */
  dialog: ComponentChildren;
}

/** All that can be done to a terminal, for its node in the graph and for its column. */
export function useControls(terminal: Terminal, onResumed?: () => void): Controls {
  const { client, host, notices, workspace } = useView();
  const { terminalId, tentacleName, lifecycleState, lifecycleReason, taskId, worktreeId } = terminal;
  const [shown, open] = useState<DialogName>();
  const [doing, setDoing] = useState<Verb>();
  const act = (verb: Verb): void => {
    setDoing(verb);
    client
      .call(`terminals.${verb}`, { terminal_id: terminalId })
      .then(() => workspace.terminals.reload())
      .then(() => verb === 'resume' && onResumed?.())
      .catch((error) => notices.failed(`Could not ${verb} ${tentacleName}`, error))
      .finally(() => setDoing(undefined));
  };
  const hasProcess = lifecycleState === 'running' || lifecycleReason === 'orphaned_process';
  const onClose = (): void => open(undefined);
  return {
    act,
    doing,
    open,
    menu: [
      [
        { label: 'Rename…', icon: 'edit', run: () => open('rename') },
        worktreeId && { label: 'Worktree…', icon: 'branch', run: () => open('worktree') },
        taskId && host.openAnnotate && { label: 'Open its task', icon: 'pin', run: () => host.openAnnotate?.(taskId) },
      ],
      [
        hasEnded(terminal) && { label: 'Resume', icon: 'play', run: () => act('resume') },
        hasProcess && { label: 'Stop', icon: 'stop', run: () => act('stop') },
        hasProcess && { label: 'Kill', icon: 'close', run: () => act('kill') },
        { label: 'Delete…', icon: 'trash', danger: true, run: () => open('delete') },
      ],
    ],
    dialog: (
      <>
        {shown === 'rename' && <RenameDialog terminal={terminal} onClose={onClose} />}
        {shown === 'delete' && (
          <DeleteDialog terminal={terminal} onWorktree={() => open('worktree')} onClose={onClose} />
        )}
        {shown === 'worktree' && <WorktreeDialog id={terminalId} onClose={onClose} />}
      </>
    ),
  };
}
