/** Reads whether an element is as a `style_update` task wants it. */
import { holds, ownTextOf } from '../inspect/holds';
import type { Change } from '../inspect/model';
import type { Kit } from '../kit';
import type { Locator } from '../protocol';
import type { Seen } from '../tokens/model';

const DETAIL_LIMIT = 120;

function valueOf(element: Element, change: Change): string {
  if (change.property !== undefined) return getComputedStyle(element).getPropertyValue(change.property);
  return change.type === 'text' ? ownTextOf(element) : element.classList.value;
}

export function start(kit: Kit) {
  return {
    read(locator: Locator, changes: Change[]): Seen[] | null {
      const element = kit.locate(locator);
      if (!element) return null;
      kit.findSecrets();
      return changes.map((change) => ({
        holds: holds(element, change),
        detail: `The page has ${kit.redact(valueOf(element, change)).slice(0, DETAIL_LIMIT) || 'none'}.`,
      }));
    },
  };
}
