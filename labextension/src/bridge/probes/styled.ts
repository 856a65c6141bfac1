/** Reads whether an element is as a `style_update` task wants it. */
import { holds, ownTextOf } from '../inspect/holds';
import { INSTANCE_LIMIT, type Change, type InspectEvent } from '../inspect/model';
import { Previews } from '../inspect/previews';
import type { Kit } from '../kit';
import type { Locator } from '../protocol';
import { DETAIL_LIMIT, type Seen } from '../tokens/model';
import { VARIABLE, variableIn } from '../tokens/values';

function valueOf(element: Element, change: Change): string {
  if (change.property !== undefined) return getComputedStyle(element).getPropertyValue(change.property);
  return change.type === 'text' ? ownTextOf(element) : element.classList.value;
}

/** A variable that is not defined leaves the inherited value, which is often what the element had anyway. */
function lacksVariable(element: Element, { property, after }: Change): boolean {
  const names = property ? [...after.matchAll(VARIABLE)] : [];
  return names.some(([, name = '']) => !variableIn(element, name));
}

export function start(kit: Kit<InspectEvent>) {
  return {
    read(locator: Locator, changes: (Change & { scope?: string })[]): Seen[] | null {
      const element = kit.locate(locator);
      if (!element) return null;
      kit.findSecrets();
      const instances = new Previews(kit, () => undefined).instancesOf(element).slice(0, INSTANCE_LIMIT);
      return changes.map((change) => {
        const meant = change.scope === 'every_instance' ? instances : [element];
        const lacking = meant.filter((each) => lacksVariable(each, change) || !holds(each, change));
        if (!lacking[0]) return { holds: true, detail: '' };
        const found = kit.redact(valueOf(lacking[0], change)).slice(0, DETAIL_LIMIT);
        const value = found && change.type ? `“${found}”` : found || 'none';
        const where = lacking.length < meant.length ? ` in ${lacking.length} of ${meant.length} instances` : '';
        return { holds: false, detail: `The page has ${value}${where}.` };
      });
    },
  };
}
