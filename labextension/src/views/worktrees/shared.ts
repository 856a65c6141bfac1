import type { ServerEvent } from '../../api/client';
import { addStyles } from '../styles';
import css from '../styles/worktrees.css';

addStyles(css);

/** An agent that stops working has usually changed files. */
const STALE_AFTER = ['terminal-worktrees-changed', 'terminal-state-changed', 'terminal-created', 'terminal-deleted'];

export function changesWorktrees({ event }: ServerEvent): boolean {
  return STALE_AFTER.includes(event);
}
