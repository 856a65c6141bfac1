import type { Terminal } from '../../api/generated';
import { Icon } from '../common/controls';
import { MODES } from '../state/agents';
import { PROGRAMS, standingOf } from './words';

export function StateDot({ terminal }: { terminal: Terminal }) {
  const { kind, tone } = standingOf(terminal);
  return <span class="at-state-dot" data-kind={kind} data-tone={tone} />;
}

export function StateBadge({ terminal }: { terminal: Terminal }) {
  const { label, tone } = standingOf(terminal);
  return (
    <span class="at-badge" data-tone={tone}>
      {label}
    </span>
  );
}

/** Its program, its rights if they are not the usual ones, its worktree, and the tool in use. */
export function Facts({ terminal }: { terminal: Terminal }) {
  const { agentProvider, permissionMode, worktreeId, toolName } = terminal;
  return (
    <span class="at-terminal-facts">
      <span>{PROGRAMS[agentProvider]}</span>
      {permissionMode !== 'default' && agentProvider !== 'shell' && (
        <span data-tone={permissionMode === 'bypass' ? 'danger' : 'neutral'}>{MODES[permissionMode].label}</span>
      )}
      {toolName && <span>{toolName.replace(/^mcp__.+?__/, '')}</span>}
      {worktreeId && (
        <span>
          <Icon name="branch" /> {worktreeId}
        </span>
      )}
    </span>
  );
}
