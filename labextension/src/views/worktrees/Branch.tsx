import { useState } from 'preact/hooks';
import type { GitStatus } from '../../api/generated';
import { useView } from '../common/context';
import { Button, Callout, Failure, Section } from '../common/controls';
import { plural } from '../common/format';
import { useAction } from '../common/hooks';

interface Props {
  status: GitStatus;
  unmerged: number;
  base: string;
  onBase: (name: string) => void;
  onDone: () => void;
}

function standing({ upstreamBranchName: upstream, aheadCount, behindCount }: GitStatus): string {
  if (!upstream) return 'Not pushed yet.';
  const counts = [aheadCount && `${aheadCount} ahead of`, behindCount && `${behindCount} behind`].filter(Boolean);
  return `${counts.join(' and ') || 'The same as'} ${upstream}.`;
}

export function Branch({ status, unmerged, base, onBase, onDone }: Props) {
  const { client } = useView();
  const action = useAction();
  const [last, setLast] = useState<{ step: 'sync' | 'push'; said?: string }>();
  const target = { tentacle_id: status.worktreeId };
  const run = (step: 'sync' | 'push', work: () => Promise<unknown>, said: string): void =>
    action.run(async () => {
      setLast({ step });
      await work();
      setLast({ step, said });
      onDone();
    });
  const sync = (): void =>
    run('sync', () => client.call('git.sync', { ...target, baseRef: base }), `Up to date with ${base}.`);
  const push = (): void => run('push', () => client.call('git.push', target), 'Pushed.');
  return (
    <Section title="Branch" aside={unmerged > 0 && <span class="at-hint">{plural(unmerged, 'unmerged commit')}</span>}>
      <p>
        <span class="at-path">{status.branchName}</span>{' '}
        {status.remoteName && <span class="at-hint">· {standing(status)}</span>}
      </p>
      <div class="at-worktree-row">
        <label class="at-field">
          <span>Base branch</span>
          <input class="at-input" value={base} onInput={(event) => onBase(event.currentTarget.value)} />
        </label>
        <Button
          icon="reload"
          title={status.isDirty ? 'Commit the changes first' : 'Fetch, and rebase on the base branch'}
          disabled={status.isDirty || !base.trim()}
          busy={action.busy && last?.step === 'sync'}
          onClick={sync}
        >
          Sync
        </Button>
        <Button icon="up" disabled={!status.remoteName} busy={action.busy && last?.step === 'push'} onClick={push}>
          Push
        </Button>
      </div>
      {!status.remoteName && (
        <p class="at-hint">
          The repository has no remote. To take the commits, run <code>git merge {status.branchName}</code> in your
          project. To push, add one with <code>git remote add origin URL</code>.
        </p>
      )}
      <Failure title={last?.step === 'sync' ? 'Not synced' : 'Not pushed'} error={action.error} />
      {last?.said && (
        <div role="status">
          <Callout tone="success">{last.said}</Callout>
        </div>
      )}
    </Section>
  );
}
