import type { ComponentChildren } from 'preact';
import { useMemo } from 'preact/hooks';
import type { Task } from '../../api/generated';
import { useView, ViewContext } from '../common/context';
import { worktreeOf } from './copies';

/** Links to files inside it open the task's own versions, which its diff and its lines are about. */
export function InWorktree({ task, children }: { task: Task; children: ComponentChildren }) {
  const view = useView();
  const worktree = worktreeOf(task);
  const inner = useMemo(() => {
    if (!worktree) return view;
    const { openFile, openCell } = view.host.worktree?.(worktree) ?? {};
    return { ...view, host: { ...view.host, openFile, openCell } };
  }, [view, worktree?.id]);
  return <ViewContext.Provider value={inner}>{children}</ViewContext.Provider>;
}
