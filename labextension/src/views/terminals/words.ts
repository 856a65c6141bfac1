/** What a terminal's program and state are called. */
import type { Terminal } from '../../api/generated';
import type { Tone } from '../../bridge/protocol';

export type Program = Terminal['agentProvider'];

export const PROGRAMS: Record<Program, string> = {
  'claude-code': 'Claude Code',
  codex: 'Codex',
  opencode: 'opencode',
  copilot: 'Copilot CLI',
  shell: 'Shell',
};

export interface Standing {
  kind: 'waiting' | 'working' | 'idle' | 'running' | 'new' | 'ended';
  label: string;
  tone: Tone;
}

const AGENT_STATES: Record<NonNullable<Terminal['agentRuntimeState']>, Standing> = {
  waiting_for_permission: { kind: 'waiting', label: 'Needs permission', tone: 'attention' },
  waiting_for_user: { kind: 'waiting', label: 'Needs an answer', tone: 'attention' },
  processing: { kind: 'working', label: 'Working', tone: 'active' },
  idle: { kind: 'idle', label: 'Idle', tone: 'success' },
};

export function standingOf({ lifecycleState, agentRuntimeState, exitCode, exitSignal }: Terminal): Standing {
  switch (lifecycleState) {
    case 'registered':
      return { kind: 'new', label: 'Not started', tone: 'neutral' };
    case 'running':
      return agentRuntimeState
        ? AGENT_STATES[agentRuntimeState]
        : { kind: 'running', label: 'Running', tone: 'success' };
    case 'stopped':
      return { kind: 'ended', label: 'Stopped', tone: 'neutral' };
    case 'exited':
      return { kind: 'ended', label: 'Exited', tone: exitCode || exitSignal ? 'danger' : 'neutral' };
    case 'stale':
      return { kind: 'ended', label: 'Stale', tone: 'review' };
  }
}

export function whyEnded({ lifecycleReason, exitCode, exitSignal }: Terminal): string {
  switch (lifecycleReason) {
    case 'operator_kill':
      return 'It was killed.';
    case 'session_close':
      return 'It stopped when Jupyter did.';
    case 'missing_process':
      return 'Jupyter has restarted since it ran.';
    case 'orphaned_process':
      return 'Jupyter has restarted, and its old process is still there.';
    case 'pty_exit':
      return exitSignal ? `It was ended by signal ${exitSignal}.` : `It exited with code ${exitCode ?? 0}.`;
    default:
      return 'It was stopped.';
  }
}
