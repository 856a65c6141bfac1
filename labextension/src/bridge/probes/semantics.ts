/** What a screen reader calls an element. Apart from the inspector's probe, which should not wait for axe to load. */
import { semanticsOf, withTree } from '../a11y/rules';
import type { Kit } from '../kit';
import type { Locator } from '../protocol';
import { clip } from '../text';

const NAME_LIMIT = 400;

export function start(kit: Kit) {
  return {
    async read(locator: Locator) {
      const element = kit.locate(locator);
      if (!element) return null;
      const { role, accessible_name } = await withTree(() => semanticsOf(element));
      kit.findSecrets();
      return { role, name: clip(kit.redact(accessible_name), NAME_LIMIT) };
    },
  };
}
