/** Tells which of many components have an element on the page. */
import type { Kit } from '../kit';
import type { Sought } from '../protocol';

export function start(kit: Kit) {
  return {
    async areShown(all: Sought[]): Promise<boolean[]> {
      await kit.prepareToSeek({ spots: all.flatMap(({ spots }) => spots) });
      const origins = kit.readOrigins();
      return all.map((sought) => kit.seek(sought, origins).elements.length > 0);
    },
  };
}
