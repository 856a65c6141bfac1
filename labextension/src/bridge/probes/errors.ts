import type { StackCall } from '../../api/generated';
import { Stacks } from '../errors/stacks';
import type { Kit } from '../kit';

const POLL_MS = 50;
/** A page may never stop asking. */
const REQUEST_LIMIT_MS = 3000;

export function start(kit: Kit) {
  const stacks = new Stacks(kit.redact);
  return {
    callsIn: (each: string[]): Promise<StackCall[][]> => Promise.all(each.map((stack) => stacks.callsIn(stack))),

    /** Waits for the page's requests, whose answers may be what goes wrong. */
    async answered(): Promise<void> {
      const deadline = performance.now() + REQUEST_LIMIT_MS;
      while (kit.isRequesting() && performance.now() < deadline) await new Promise((go) => setTimeout(go, POLL_MS));
    },
  };
}
