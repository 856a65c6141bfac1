/** The spec's themes, as the page needs to know them. */
import type { Setting, Variant } from '../../bridge/tokens/model';
import { CATEGORIES, CATEGORY_NAMES, valueIn, type Spec } from './spec';

const SIGNS = 12;

/** The variables that differ between themes, with their values in `theme`. */
export function variablesIn(spec: Spec, theme: string): Setting[] {
  return CATEGORY_NAMES.flatMap((category) =>
    CATEGORIES[category]
      .of(spec)
      .filter((token) => token.cssVar && new Set(Object.values(token.values ?? {})).size > 1)
      .map((token) => ({ category, cssVar: token.cssVar, after: valueIn(spec, token, theme) })),
  );
}

export function variantsOf(spec: Spec): Variant[] {
  return spec.themes.map((theme) => ({ ...theme, signs: variablesIn(spec, theme.id).slice(0, SIGNS) }));
}
