import type { View } from '../common/context';

/** Brings a terminal to the front of the Agents page, or says where it is if this view cannot go there. */
export function showTerminal({ host, notices }: View, terminalId: string): void {
  if (host.openTerminal) host.openTerminal(terminalId);
  else notices.done(`${terminalId} is on the Agents page.`);
}
