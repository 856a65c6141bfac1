/** Tells which theme the page is in, and switches it to another. */
import type { Theme } from '../../views/tokens/spec';
import type { Variant } from './model';
import { matches } from './scheme';
import { canonical, variableIn } from './values';

/** For a theme that a class or an attribute switches on. */
export function selectorOf({ selector }: Theme): string | undefined {
  if (!selector?.name) return undefined;
  const name = CSS.escape(selector.name);
  if (selector.kind === 'class') return `.${name}`;
  if (selector.kind === 'attribute') return selector.value ? `[${name}="${CSS.escape(selector.value)}"]` : `[${name}]`;
  return undefined;
}

/** The element whose variables are the theme's. An app may put its theme on a wrapper inside the body. */
export function scopeOf(theme: Theme | undefined): Element {
  const selector = theme && selectorOf(theme);
  const wrapper = selector && document.querySelector(`body > ${selector}, body > :only-child > ${selector}`);
  return wrapper || (document.body ?? document.documentElement);
}

/** 2 for a class or an attribute that is there, 1 for a media query that matches, 0 for the default, else -1. */
export function claimOf(theme: Theme): number {
  const [selector, media] = [selectorOf(theme), theme.selector?.media];
  if (selector) return scopeOf(theme).closest(selector) ? 2 : -1;
  return media ? (matches(media) ? 1 : -1) : 0;
}

/** Values count before selectors: a theme may also be switched on in a way that the spec does not name. */
export function activeOf(variants: Variant[]): Variant | undefined {
  const ranked = variants.map((variant) => {
    const scope = scopeOf(variant);
    const shown = variant.signs.filter(
      (sign) => canonical(sign, variableIn(scope, sign.cssVar ?? '')) === canonical(sign, sign.after),
    );
    return { variant, signs: shown.length, claim: claimOf(variant) };
  });
  return ranked.sort((a, b) => b.signs - a.signs || b.claim - a.claim)[0]?.variant;
}

function setAttribute(host: Element, name: string, value: string | null): void {
  if (value === null) host.removeAttribute(name);
  else host.setAttribute(name, value);
}

/** Returns the way back. It leaves alone whatever the app has changed meanwhile. */
export function switchTo(chosen: Theme, all: Theme[]): () => void {
  const steps: (() => void)[] = [];
  for (const theme of [...all.filter(({ id }) => id !== chosen.id), chosen]) {
    const [selector, isOn] = [selectorOf(theme), theme === chosen];
    const { kind, host: hostName, name = '', value = '' } = theme.selector ?? {};
    const holder = selector ? scopeOf(theme).closest(selector) : null;
    if (!selector || /\s/.test(name) || Boolean(holder) === isOn) continue;
    const host = holder ?? (hostName === 'body' ? document.body : document.documentElement);
    if (kind === 'class') {
      host.classList.toggle(name, isOn);
      steps.unshift(() => host.classList.toggle(name, !isOn));
    } else {
      const [old, set] = [host.getAttribute(name), isOn ? value : null];
      setAttribute(host, name, set);
      steps.unshift(() => host.getAttribute(name) === set && setAttribute(host, name, old));
    }
  }
  return () => steps.forEach((step) => step());
}
