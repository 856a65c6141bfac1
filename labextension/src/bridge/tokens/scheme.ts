/** Light and dark by preference. A frame's `color-scheme` sets it, but not in Safari or where developer tools do. */
import type { Theme } from '../../views/tokens/spec';
import { everyRule } from './sheets';

type Scheme = 'light' | 'dark';

const PREFERENCE = /\(\s*prefers-color-scheme\s*:\s*(\w+)\s*\)/g;
const [ALWAYS, NEVER] = ['(min-width: 0px)', '(min-resolution: 9999dppx)'];

/** What the page's style sheets have been made to take for the preference. */
let forced: Scheme | undefined;

export function schemeOf({ scheme, selector }: Theme): Scheme {
  return scheme === 'dark' || /prefers-color-scheme\s*:\s*dark/.test(selector?.media ?? '') ? 'dark' : 'light';
}

function answered(query: string, scheme: Scheme): string {
  return query.replace(PREFERENCE, (_, asked) => (asked === scheme ? ALWAYS : NEVER));
}

export function matches(query: string): boolean {
  return matchMedia(forced ? answered(query, forced) : query).matches;
}

/** Answers the page's media queries as if the user preferred `scheme`. Returns the way back. */
export function forceScheme(scheme: Scheme): () => void {
  const steps: (() => void)[] = [];
  if (matchMedia(`(prefers-color-scheme: ${scheme})`).matches) return () => undefined;
  for (const { media } of [...document.styleSheets, ...everyRule().filter((rule) => rule instanceof CSSMediaRule)]) {
    const query = media.mediaText;
    if (query === answered(query, scheme)) continue;
    media.mediaText = answered(query, scheme);
    steps.push(() => (media.mediaText = query));
  }
  // `light-dark()` and the browser's own controls go by this.
  const { style } = document.documentElement;
  if (/light dark|dark light/.test(getComputedStyle(document.documentElement).colorScheme)) {
    const own = style.colorScheme;
    style.colorScheme = scheme;
    steps.push(() => (style.colorScheme = own));
  }
  if (steps.length) forced = scheme;
  return () => {
    forced = undefined;
    for (const step of steps) step();
  };
}
