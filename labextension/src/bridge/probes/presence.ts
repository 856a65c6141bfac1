/** Tells which of many components have an element on the page. */
import type { Sought } from '../protocol';
import { prepareToSeek, readOrigins, seek } from '../seeking';

export function start() {
  return {
    async areShown(all: Sought[]): Promise<boolean[]> {
      await prepareToSeek({ spots: all.flatMap(({ spots }) => spots) });
      const origins = readOrigins();
      return all.map((sought) => seek(sought, origins).elements.length > 0);
    },
  };
}
