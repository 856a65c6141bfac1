import { useState } from 'preact/hooks';
import type { GitStatus, WorktreeDetails } from '../../api/generated';
import { useView } from '../common/context';
import { Button, Callout, Dialog, Failure, Loading } from '../common/controls';
import { useRemote } from '../common/hooks';
import { Branch } from './Branch';
import { Changes } from './Changes';
import { PullRequestSection } from './PullRequest';
import { Removal } from './Removal';
import { changesWorktrees } from './shared';

/** `id` is a worktree's, or that of a terminal in it. */
export function WorktreeDialog({ id, onClose }: { id: string; onClose: () => void }) {
  const { client } = useView();
  const [round, setRound] = useState(0);
  const refresh = (): void => setRound((count) => count + 1);
  const details = useRemote(() => client.call('worktrees.get', { worktree_id: id }), [id, round], changesWorktrees);
  const status = useRemote(() => client.call('git.status', { tentacle_id: id }), [id, round], changesWorktrees);
  const worktree = details.data;
  const error = details.error ?? status.error;
  return (
    <Dialog
      title={`Worktree ${worktree?.worktreeId ?? id}`}
      aside={<Button icon="reload" title="Refresh" quiet onClick={refresh} />}
      onClose={onClose}
    >
      <div class="at-worktree">
        {worktree && <p class="at-hint at-path">{worktree.folder}</p>}
        <Failure error={error} retry={refresh} />
        {!error && !(worktree && status.data) && <Loading>Asking git…</Loading>}
        {worktree && status.data && <Work worktree={worktree} status={status.data} round={round} refresh={refresh} />}
        {worktree && !worktree.taskId && <Removal worktree={worktree} refresh={refresh} onRemoved={onClose} />}
      </div>
    </Dialog>
  );
}

interface WorkProps {
  worktree: WorktreeDetails;
  status: GitStatus;
  round: number;
  refresh: () => void;
}

function Work({ worktree, status, round, refresh }: WorkProps) {
  const [typedBase, setBase] = useState<string>();
  const [pullBase, setPullBase] = useState<string>();
  const base = typedBase ?? pullBase ?? status.defaultBaseBranchName ?? '';
  if (worktree.taskId)
    return (
      <>
        <Callout tone="review" title="This worktree belongs to a task">
          Review the task to bring its changes into your folder. Accepting or deleting it removes the worktree.
        </Callout>
        <Changes status={status} />
      </>
    );
  return (
    <>
      {status.unfinished && (
        <Callout tone="attention" title={`A ${status.unfinished} is under way`}>
          Finish it in a terminal with <code>git {status.unfinished} --continue</code>, or give it up with{' '}
          <code>--abort</code>.
        </Callout>
      )}
      <Changes status={status} onCommitted={refresh} />
      <Branch status={status} unmerged={worktree.unmergedCommitCount} base={base} onBase={setBase} onDone={refresh} />
      {status.remoteName && (
        <PullRequestSection
          status={status}
          base={base.trim()}
          round={round}
          onOpenInto={setPullBase}
          onDone={refresh}
        />
      )}
    </>
  );
}
