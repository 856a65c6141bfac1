/** Asks, once for each project, how its worktrees are set up. */
import type { ComponentChildren } from 'preact';
import { useState } from 'preact/hooks';
import { useView } from '../common/context';
import { onDemand } from '../common/onDemand';
import { useRemembered } from '../common/useRemembered';

export const SetupDialog = onDemand(async () => (await import('./SetupForm')).SetupDialog);

export interface Gate {
  /** Does `work` now, or else calls `later` once the set-up is confirmed. It rejects if there can be no worktrees. */
  pass: (work: () => Promise<unknown>, later?: () => void) => Promise<unknown>;
  dialog: ComponentChildren;
}

export function useSetupGate(): Gate {
  const { client, notices } = useView();
  const [waiting, setWaiting] = useState<{ resume: () => void }>();
  const pass: Gate['pass'] = async (work, later) => {
    const { unavailable, isConfirmed, omitted } = await client.call('isolation.setup', {});
    if (unavailable) throw new Error(unavailable);
    if (isConfirmed || omitted.every(({ kind }) => kind === 'output')) return work();
    setWaiting({ resume: later ?? (() => void work().catch((error) => notices.failed('Not started', error))) });
  };
  const dialog = waiting && (
    <SetupDialog verb="Confirm and run" onConfirmed={waiting.resume} onClose={() => setWaiting(undefined)} />
  );
  return { pass, dialog };
}

/** Whether Run all gives each task a worktree. */
export function useParallel(): [boolean, (on: boolean) => void] {
  return useRemembered(`parallel:${useView().client.project ?? ''}`, false);
}
