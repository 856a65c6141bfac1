/** Previews edits to tokens, and reads whether a page has them. */
import type { Theme } from '../../views/tokens/spec';
import type { Kit } from '../kit';
import { countUses, swapValues } from '../tokens/compiled';
import type { Seen, Setting, Showing, Variant, Wanted } from '../tokens/model';
import { forceScheme, schemeOf } from '../tokens/scheme';
import { hasValue, variableIn } from '../tokens/values';
import { activeOf, claimOf, scopeOf, selectorOf, switchTo } from '../tokens/variants';

const DETAIL_LIMIT = 120;

export function start(kit: Kit<Showing>) {
  // A constructed sheet applies whatever the app's Content-Security-Policy says.
  const sheet = new CSSStyleSheet();
  const label = kit.overlay.add('div', 'label');
  label.style.cssText =
    'inset: auto 8px 8px auto; transform-origin: 100% 100%; font-family: system-ui, sans-serif; background: #92400e';
  let wanted: Wanted | null = null;
  let switched: { to: string; back: () => void } | undefined;
  const waysBack: (() => void)[] = [];
  let restyled = 0;
  const changes = new MutationObserver((records) => {
    const touched = records.flatMap(({ target, addedNodes }) => [target, ...addedNodes]);
    if (touched.some(({ nodeName }) => nodeName === 'STYLE' || nodeName === 'LINK')) restyled += 1;
    draw();
  });
  matchMedia('(prefers-color-scheme: dark)').addEventListener('change', () => draw());

  function paint(theme: Theme | undefined, settings: Setting[]): void {
    sheet.replaceSync(`${[':root', 'body', theme && selectorOf(theme)].filter(Boolean).join()} {}`);
    const { style } = sheet.cssRules[0] as CSSStyleRule;
    for (const { cssVar, after } of settings) if (cssVar) style.setProperty(cssVar, after, 'important');
    if (!document.adoptedStyleSheets.includes(sheet)) document.adoptedStyleSheets.push(sheet);
    waysBack.push(swapValues(settings.filter(({ cssVar }) => !cssVar)));
  }

  function draw(): void {
    changes.disconnect();
    sheet.replaceSync('');
    for (const back of waysBack.splice(0)) back();
    const chosen = wanted?.variants.find(({ id }) => id === wanted?.chosen);
    if (switched?.to !== chosen?.id) {
      switched?.back();
      switched = chosen && { to: chosen.id, back: switchTo(chosen, wanted?.variants ?? []) };
    }
    label.hidden = !wanted?.label;
    if (!wanted) return;
    if (chosen) waysBack.push(forceScheme(schemeOf(chosen)));
    const active = activeOf(wanted.variants);
    const theme = chosen ?? active;
    const isImitated = theme !== active;
    paint(theme, [...(isImitated ? wanted.standIns : []), ...(wanted.settings[theme?.id ?? ''] ?? [])]);
    label.textContent = wanted.label;
    label.style.scale = String(kit.overlay.zoom);
    if (wanted.label) kit.overlay.attach();
    for (const host of new Set([document.documentElement, document.body, ...wanted.variants.map(scopeOf)])) {
      if (host) changes.observe(host, { attributes: true });
    }
    // A dev server puts an edited sheet in the head.
    changes.observe(document.head, { childList: true, subtree: true });
    kit.emit({ theme: theme?.id, isImitated, restyled });
  }

  function see(scope: Element, setting: Setting): Seen {
    if (setting.cssVar) {
      const value = kit.redact(variableIn(scope, setting.cssVar)).slice(0, DETAIL_LIMIT);
      if (value) return { holds: hasValue(scope, setting), detail: `The page has ${value}.` };
      // A build may leave out a variable that nothing uses.
      return { holds: setting.before ? undefined : false, detail: 'The page does not define it.' };
    }
    const { before, after } = countUses(setting);
    const detail = `Elements with the new value: ${after}. With the old one: ${before}.`;
    return { holds: Boolean(before) === Boolean(after) ? undefined : after > 0, detail };
  }

  return {
    /** `null` gives the page back as it was. */
    show(next: Wanted | null): void {
      wanted = next;
      draw();
    },

    /** Reads the settings with the page in the theme `id`. */
    read(id: string, variants: Variant[], settings: Setting[]): Seen[] {
      const theme = variants.find((variant) => variant.id === id);
      const backs = theme ? [switchTo(theme, variants), forceScheme(schemeOf(theme))] : [];
      const isOn = theme && (activeOf(variants) === theme || claimOf(theme) > 0);
      const seen = settings.map((setting) =>
        isOn ? see(scopeOf(theme), setting) : { detail: 'The page could not be switched to this theme.' },
      );
      for (const back of backs) back();
      return seen;
    },
  };
}
