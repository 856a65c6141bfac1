import { useLayoutEffect, useRef, useState } from 'preact/hooks';
import { hasPython, isHotReloaded, RELOADER_MS } from '../app/reloading';
import { useView } from '../common/context';
import { useServerEvents } from '../common/hooks';

/**
 * Goes up when the app must be reloaded to show something new: after a round, an undo or a redo, and again once
 * Python has reloaded. While `hot`, the page's dev server shows its own files' edits, and keeps the page's state.
 */
export function useEditCount(hot: { readonly current: boolean }): number {
  const { client, workspace } = useView();
  const [count, setCount] = useState(0);
  const add = (): void => setCount((earlier) => earlier + 1);
  const rounds = workspace.tasks.roundsEnded.value;
  const counted = useRef(rounds);
  useLayoutEffect(() => {
    if (rounds !== counted.current && !hot.current) add();
    counted.current = rounds;
  }, [rounds]);

  useServerEvents(({ event, data }) => {
    if (event !== 'review:updated') return;
    const { taskId, reason } = data as { taskId: string; reason: string };
    if (reason === 'picture' || reason === 'recheck') return;
    // Until Accept, nothing in a worktree changes the user's own app.
    if (reason !== 'accept' && workspace.tasks.get(taskId)?.worktree) return;
    const wasHot = hot.current;
    if (reason !== 'round' && !wasHot) add();
    client.call('review.get', { task_id: taskId }).then(
      ({ rounds, files, unattributed, undone }) => {
        if (!rounds.at(-1)?.endedAt) return;
        const changed = [...files, ...unattributed, ...undone];
        if (wasHot && !changed.every(isHotReloaded)) add();
        if (hasPython(changed)) setTimeout(add, RELOADER_MS);
      },
      () => undefined, // The task's own card shows why.
    );
  });
  return count;
}
