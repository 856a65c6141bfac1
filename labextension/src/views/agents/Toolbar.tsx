import type { ComponentChildren } from 'preact';
import { useState } from 'preact/hooks';
import type { Terminal } from '../../api/generated';
import { useCommands } from '../common/commands';
import { Confirm } from '../common/Confirm';
import { useView } from '../common/context';
import { Button } from '../common/controls';
import { plural } from '../common/format';
import { Menu } from '../common/Menu';
import { onDemand } from '../common/onDemand';
import { hasEnded, isWaiting } from '../state/terminals';
import { standingOf } from '../terminals/words';
import type { Layout } from './layout';
import type { Make } from './upkeep';

const WorktreesDialog = onDemand(async () => (await import('../worktrees/WorktreesDialog')).WorktreesDialog);

const COUNTED = [
  { kind: 'working', tone: 'active' },
  { kind: 'idle', tone: 'success' },
  { kind: 'running', tone: 'success' },
  { kind: 'ended', tone: 'neutral' },
];

interface Props {
  terminals: Terminal[];
  layout: Layout;
  make: Make;
  /** Goes first. */
  children: ComponentChildren;
}

export function Toolbar({ terminals, layout, make, children }: Props) {
  const { client, go } = useView();
  const [dialog, setDialog] = useState<'prune' | 'stop' | 'worktrees'>();
  const onClose = (): void => setDialog(undefined);
  const [waiting, ended] = [terminals.filter(isWaiting), terminals.filter(hasEnded)];
  const running = terminals.filter(({ lifecycleState }) => lifecycleState === 'running');
  const showNextWaiting = (): void => {
    const at = waiting.findIndex(({ terminalId }) => terminalId === layout.front.peek()?.id);
    const next = waiting[(at + 1) % waiting.length];
    if (next) layout.open({ kind: 'terminal', id: next.terminalId });
  };
  const prune = ended.length > 0 && (() => setDialog('prune'));
  const stopAll = running.length > 0 && (() => setDialog('stop'));
  useCommands('Agents', [
    { title: 'Start a new terminal', keys: 'n', run: () => make({}) },
    { title: 'Show the next agent that waits', keys: 'w', run: waiting.length > 0 && showNextWaiting },
    { title: 'Stop all terminals', run: stopAll },
    { title: 'Prune the ended terminals', run: prune },
    { title: 'List the worktrees', run: () => setDialog('worktrees') },
  ]);
  const stop = ({ terminalId }: Terminal) => client.call('terminals.stop', { terminal_id: terminalId });
  return (
    <div class="at-toolbar at-agents-bar">
      {children}
      {waiting.length > 0 && (
        <button type="button" class="at-badge" data-tone="attention" title="Show it (W)" onClick={showNextWaiting}>
          {waiting.length} waiting for you
        </button>
      )}
      <span class="at-agents-counts at-grow">
        {COUNTED.map(({ kind, tone }) => {
          const count = terminals.filter((one) => standingOf(one).kind === kind).length;
          return count > 0 && <span key={kind} data-tone={tone}>{`${count} ${kind}`}</span>;
        })}
      </span>
      <Button icon="branch" quiet onClick={() => setDialog('worktrees')}>
        Worktrees
      </Button>
      <Button icon="plus" kind="primary" shortcut="N" onClick={() => make({})}>
        New terminal
      </Button>
      <Menu
        label="More actions"
        groups={[
          [
            { label: 'Worktrees…', icon: 'branch', run: () => setDialog('worktrees') },
            stopAll && { label: 'Stop all…', icon: 'stop', run: stopAll },
            prune && { label: 'Prune the ended…', icon: 'trash', run: prune },
          ],
          [{ label: 'Choose the sound…', icon: 'settings', run: () => go?.('settings', { tab: 'Interface' }) }],
        ]}
      />
      {dialog === 'worktrees' && <WorktreesDialog onClose={onClose} />}
      {dialog === 'stop' && (
        <Confirm
          title={`Stop ${plural(running.length, 'terminal')}?`}
          verb="Stop all"
          work={() => Promise.all(running.map(stop))}
          onClose={onClose}
        >
          Their programs end, even in the middle of a turn. You can resume each one.
        </Confirm>
      )}
      {dialog === 'prune' && (
        <Confirm
          title={`Prune ${plural(ended.length, 'ended terminal')}?`}
          verb="Prune"
          work={() => client.call('terminals.prune', {})}
          onClose={onClose}
        >
          A pruned terminal cannot be resumed. Its worktree and branch stay, under Worktrees.
        </Confirm>
      )}
    </div>
  );
}
