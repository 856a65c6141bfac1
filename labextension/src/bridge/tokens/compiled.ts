/** Tokens that are compiled into the page, as Sass's and Streamlit's are. They are found by their value. */
import { USES, type Setting } from './model';
import { everyRule } from './sheets';
import { canonical, computedIn, usable } from './values';

const ELEMENT_LIMIT = 3000;

function remembering(setting: Setting): (value: string) => string {
  const known = new Map<string, string>();
  return (value) => known.get(value) ?? (known.set(value, canonical(setting, value)).get(value) as string);
}

/** Swaps each `before` for its `after` in the page's style sheets. Returns the way back. */
export function swapValues(settings: Setting[]): () => void {
  const swaps = settings.flatMap((setting) => {
    const same = remembering(setting);
    return setting.before ? [{ setting, same, old: same(setting.before), names: USES[setting.category].names }] : [];
  });
  const steps: (() => void)[] = [];
  const rules = swaps.length ? everyRule().filter((rule) => rule instanceof CSSStyleRule) : [];
  for (const { style } of rules) {
    for (const name of [...style]) {
      const swap = swaps.find(({ same, old, names }) => names.test(name) && same(style.getPropertyValue(name)) === old);
      if (!swap) continue;
      const [value, priority] = [style.getPropertyValue(name), style.getPropertyPriority(name)];
      style.setProperty(name, usable(swap.setting, swap.setting.after), priority);
      steps.push(() => style.setProperty(name, value, priority));
    }
  }
  return () => steps.forEach((step) => step());
}

/** How many of the page's elements show the old value, and how many the new. */
export function countUses(setting: Setting): { before: number; after: number } {
  const { names } = USES[setting.category];
  const properties = [...getComputedStyle(document.body)].filter(
    (name) => names.test(name) && !/^-|block|inline|start|end/.test(name),
  );
  const same = remembering(setting);
  const shown = [...document.querySelectorAll('body, body *')].slice(0, ELEMENT_LIMIT).map((element) => {
    const style = getComputedStyle(element);
    return new Set(properties.map((name) => same(style.getPropertyValue(name))));
  });
  const count = (value?: string | null): number => {
    const wanted = value && same(computedIn(document.body, setting, usable(setting, value)));
    return wanted ? shown.filter((values) => values.has(wanted)).length : 0;
  };
  return { before: count(setting.before), after: count(setting.after) };
}
