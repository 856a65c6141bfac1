/** Lab's own notification for each agent that waits in a terminal. */
import { Notification } from '@jupyterlab/apputils';
import { effect } from '@preact/signals';
import type { Terminal } from '../api/generated';
import type { LiveTerminals } from '../views/state/terminals';

const NAME_LIMIT = 60;

function wordsFor({ tentacleName, agentRuntimeState, toolName }: Terminal): string {
  const name = tentacleName.slice(0, NAME_LIMIT);
  if (agentRuntimeState === 'waiting_for_user') return `${name} needs an answer`;
  return `${name} needs permission${toolName ? ` for ${toolName.slice(0, NAME_LIMIT)}` : ''}`;
}

/** It stays until the agent goes on or its terminal is looked at. Returns the way to stop. */
export function notifyOfWaiting(terminals: LiveTerminals, open: (terminalId: string) => void): () => void {
  /** By terminal. One that was on screen has no notification. */
  const told = new Map<string, string | undefined>();
  const isOnScreen = (terminalId: string): boolean =>
    terminals.screens.value.some(
      (screen) => screen.terminalId === terminalId && screen.element.checkVisibility({ visibilityProperty: true }),
    );
  return effect(() => {
    const waiting = terminals.waiting.value;
    for (const [terminalId, notification] of told) {
      const stillWaits = waiting.some((one) => one.terminalId === terminalId);
      if (notification && (!stillWaits || isOnScreen(terminalId))) Notification.dismiss(notification);
      if (!stillWaits) told.delete(terminalId);
    }
    for (const terminal of waiting.filter(({ terminalId }) => !told.has(terminalId))) {
      const { terminalId } = terminal;
      const actions = [{ label: 'Open', displayType: 'accent' as const, callback: () => open(terminalId) }];
      const notify = (): string => Notification.warning(wordsFor(terminal), { autoClose: false, actions });
      told.set(terminalId, isOnScreen(terminalId) ? undefined : notify());
    }
  });
}
