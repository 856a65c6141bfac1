/** Brings a fresh page to where a task's check can begin. */
import type { Kit } from '../kit';
import type { Stage } from '../protocol';

const WHOLE_PAGE: Stage = { target: { tool: 'pin', locator: { tag: 'body', selector: 'body' } }, scroll: [] };

export function start(kit: Kit) {
  return {
    /** Whether the stage's element is there, once the page has stopped changing. */
    async settle(stage: Stage = WHOLE_PAGE): Promise<boolean> {
      return Boolean((await kit.restage(stage)).elements[0]);
    },
  };
}
