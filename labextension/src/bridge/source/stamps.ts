/** The attributes that our hooks write into templates and components. */
import type { Reader } from './model';

export const stamps: Reader = {
  read(element) {
    const attribute = (name: string): string | undefined => element.getAttribute(`data-annotask-${name}`) ?? undefined;
    const file = attribute('file');
    if (!file) return undefined;
    return {
      file,
      line: Number(attribute('line')) || undefined,
      component: attribute('component'),
      sourceTag: attribute('source-tag'),
      mfe: attribute('mfe'),
      checksum: attribute('sum'),
    };
  },
};
