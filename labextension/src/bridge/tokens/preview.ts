/** Shows edited tokens in the page, in the theme that it is in or that the reviewer chose. */
import type { Kit } from '../kit';
import { swapValues } from './compiled';
import type { Showing, Variant, Wanted } from './model';
import { forceScheme, schemeOf } from './scheme';
import { activeOf, scopeOf, selectorOf, switchTo } from './variants';

const GROWTH_PAUSE_MS = 300;

const themingOf = (wanted: Wanted | null): string => JSON.stringify([wanted?.chosen, wanted?.variants]);

export class Preview {
  /** A constructed sheet applies whatever the app's Content-Security-Policy says. */
  private readonly sheet = new CSSStyleSheet();
  private readonly count: (edits: number) => void;
  private asked: Wanted | null = null;
  private theme?: Variant;
  private isImitated = false;
  private restyled = 0;
  private switched?: { to: string; back: () => void };
  private schemeBack?: () => void;
  private swapBack?: () => void;
  private pause = 0;

  private readonly theming = new MutationObserver((records) => {
    const touched = records.flatMap(({ target, addedNodes }) => [target, ...addedNodes]);
    if (touched.some(({ nodeName }) => nodeName === 'STYLE' || nodeName === 'LINK')) this.restyled += 1;
    this.findTheme();
  });

  /** Rules that scripts make, as Streamlit's do, come with new elements and change no node of their own. */
  private readonly growth = new MutationObserver(() => {
    this.pause ||= setTimeout(() => {
      this.pause = 0;
      this.paint();
    }, GROWTH_PAUSE_MS);
  });

  constructor(private readonly kit: Kit<Showing>) {
    this.count = kit.overlay.previewing.join('token edit', () => this.findTheme());
    matchMedia('(prefers-color-scheme: dark)').addEventListener('change', () => this.findTheme());
    addEventListener('load', () => this.findTheme());
  }

  private get wanted(): Wanted | null {
    return this.kit.overlay.previewing.isLifted ? null : this.asked;
  }

  show(wanted: Wanted | null): void {
    const isSameTheme = themingOf(wanted) === themingOf(this.asked);
    this.asked = wanted;
    // Finding the theme restyles the whole page once more, which a keystroke should not wait for.
    if (isSameTheme) this.paint();
    else this.findTheme();
  }

  private findTheme(): void {
    const { wanted } = this;
    this.theming.disconnect();
    this.sheet.replaceSync('');
    this.schemeBack?.();
    const chosen = wanted?.variants.find(({ id }) => id === wanted.chosen);
    if (this.switched?.to !== chosen?.id) {
      this.switched?.back();
      this.switched = chosen && { to: chosen.id, back: switchTo(chosen, wanted?.variants ?? []) };
    }
    this.schemeBack = chosen && forceScheme(schemeOf(chosen));
    const active = activeOf(wanted?.variants ?? []);
    this.theme = chosen ?? active;
    this.isImitated = this.theme !== active;
    this.paint();
    if (!wanted) return;
    for (const host of [document.documentElement, document.body, ...wanted.variants.map(scopeOf)]) {
      if (host) this.theming.observe(host, { attributes: true });
    }
    // A dev server puts an edited sheet in the head.
    this.theming.observe(document.head, { childList: true, subtree: true });
    this.kit.emit({ theme: this.theme?.id, isImitated: this.isImitated, restyled: this.restyled });
  }

  private paint(): void {
    const { wanted, theme, sheet } = this;
    const isOn = wanted && !this.kit.overlay.previewing.isComparing;
    const edits = isOn && theme ? (wanted.settings[theme.id] ?? []) : [];
    this.count(isOn ? wanted.count : 0);
    const settings = [...(wanted && this.isImitated ? wanted.standIns : []), ...edits];
    sheet.replaceSync(`${[':root', 'body', theme && selectorOf(theme)].filter(Boolean).join()} {}`);
    const { style } = sheet.cssRules[0] as CSSStyleRule;
    for (const { cssVar, after } of settings) if (cssVar) style.setProperty(cssVar, after, 'important');
    if (!document.adoptedStyleSheets.includes(sheet)) document.adoptedStyleSheets.push(sheet);

    const compiled = settings.filter(({ cssVar }) => !cssVar);
    this.swapBack?.();
    this.swapBack = swapValues(compiled);
    if (compiled.length && document.body) this.growth.observe(document.body, { childList: true, subtree: true });
    else this.growth.disconnect();
  }
}
