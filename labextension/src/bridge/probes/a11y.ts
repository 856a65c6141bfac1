/** Checks the page's accessibility, and shows on it what failed and where Tab stops. */
import { Badges, type Badge } from '../a11y/badges';
import { PageChanges } from '../a11y/changes';
import { runRules, semanticsOf, withTree, type Failure, type Impact, type Results } from '../a11y/rules';
import { tabOrder } from '../a11y/tabOrder';
import { bringIntoView } from '../geometry';
import type { Kit } from '../kit';
import type { Locator } from '../protocol';
import { clip } from '../text';

const LISTED_LIMIT = 50;
const DRAWN_LIMIT = 1000;
const TEXT_LIMIT = 400;
const ADVICE_LIMIT = 1500;
const COLOURS: Record<Impact, string> = {
  critical: '#c81e1e',
  serious: '#c2410c',
  moderate: '#92600a',
  minor: '#556070',
};
const STOP_COLOUR = '#1d4ed8';
const STOP_NOTES = { positive: 'tabindex', reorder: 'goes back', unreachable: 'not reached' };

export interface Shown {
  /** Without it, every finding is outlined. */
  rule?: string;
  /** One of that rule's elements, which stands out. */
  index?: number;
  tabOrder?: boolean;
}

export function start(kit: Kit<'changed'>) {
  const badges = new Badges(kit);
  let results: Results = { failed: [], undecided: new Map(), stops: [] };
  const changes = new PageChanges(() => kit.emit('changed'));
  const safe = (text: string, limit = TEXT_LIMIT): string => clip(kit.redact(text), limit);
  const failuresOf = (rule: string): Failure[] => results.failed.find((found) => found.rule === rule)?.failures ?? [];

  async function placesOf(failures: Failure[]) {
    const elements = failures.map(({ element }) => element);
    const sources = await kit.resolveSources({ tool: 'select', elements });
    kit.findSecrets();
    return elements.map((element, index) => ({ locator: kit.locatorOf(element), source: sources[index] }));
  }

  /** One for each tag in each file, which is what stays the same when lines move. */
  function kindsOf(failures: Failure[]) {
    const kinds = failures.map(({ element }) => {
      const source = kit.sourceOf(element);
      const { file, line } = source && !source.unsettled ? source : { file: undefined, line: undefined };
      return [`${element.localName} ${file}`, { tag: element.localName, file, line }] as const;
    });
    return [...new Map(kinds).values()].slice(0, LISTED_LIMIT);
  }

  function stopBadges(): Badge[] {
    return tabOrder().map(({ element, index, flag }) => ({
      element,
      colour: flag ? COLOURS.critical : STOP_COLOUR,
      label: [index, flag && STOP_NOTES[flag]].filter(Boolean).join(' '),
      joined: index !== undefined,
    }));
  }

  function findingBadges({ rule, index }: Shown): Badge[] {
    return results.failed
      .filter((found) => !rule || found.rule === rule)
      .flatMap(({ impact, failures }) =>
        failures.slice(0, DRAWN_LIMIT).map(({ element }, place) => ({
          element,
          colour: COLOURS[impact],
          label: rule && place < LISTED_LIMIT ? String(place + 1) : undefined,
          strong: rule !== undefined && (index ?? place) === place,
        })),
      );
  }

  return {
    async scan() {
      changes.forget();
      results = await runRules();
      const firsts = await placesOf(results.failed.flatMap(({ failures }) => failures.slice(0, 1)));
      return {
        findings: results.failed.map(({ failures, ...rule }, index) => ({
          ...rule,
          count: failures.length,
          first: firsts[index],
          kinds: kindsOf(failures),
        })),
        stops: results.stops.filter(({ index }) => index).length,
        undecided: new Set([...results.undecided.values()].flat()).size,
        frames: kit.selectEverywhere('iframe').filter((frame) => frame.checkVisibility()).length,
      };
    },

    /** Whether the last scan saw what a fresh load would show: nobody has used the page, and it has not changed. */
    isAsLoaded: (): boolean => !navigator.userActivation.hasBeenActive && !changes.any,

    /** The first of those that failed `rule` in the last scan. */
    async elements(rule: string) {
      const failures = failuresOf(rule).slice(0, LISTED_LIMIT);
      const places = await placesOf(failures);
      const semantics = await withTree(() => failures.map(({ element }) => semanticsOf(element)));
      return failures.map(({ element, fix, contrast, stop }, index) => ({
        ...places[index],
        html: clip(kit.renderedHtml(element, element.getElementsByTagName('*').length < 10), TEXT_LIMIT),
        fix: safe(fix.replace(/^Fix \w+ of the following:\s+(?=.*$)/, ''), ADVICE_LIMIT),
        a11y: {
          tag: element.localName,
          role: semantics[index]?.role,
          accessible_name: safe(semantics[index]?.accessible_name ?? ''),
          tabindex: element.getAttribute('tabindex'),
          focusable: results.stops.some((each) => each.element === element && each.index),
          contrast,
        },
        tab_order: stop && {
          index: stop.index,
          tabindex: stop.element.tabIndex,
          flag: stop.flag,
          dom_order: stop.domOrder,
        },
      }));
    },

    /** What a screen reader calls an element. */
    async semantics(locator: Locator) {
      const element = kit.locate(locator);
      if (!element) return null;
      const { role, accessible_name } = await withTree(() => semanticsOf(element));
      kit.findSecrets();
      return { role, name: safe(accessible_name) };
    },

    reveal(rule: string, index: number): void {
      const chosen = failuresOf(rule)[index];
      if (chosen) bringIntoView(chosen.element);
    },

    show(shown: Shown | null): void {
      badges.show(!shown ? [] : shown.tabOrder ? stopBadges().slice(0, DRAWN_LIMIT) : findingBadges(shown));
    },

    /** How each of these elements did on `rule` in the last scan. */
    standing(rule: string, locators: Locator[]): ('fails' | 'undecided' | 'missing' | 'hidden' | 'passes')[] {
      const failing = new Set(failuresOf(rule).map(({ element }) => element));
      return locators.map((locator) => {
        const element = locator.tag === 'html' ? document.documentElement : kit.locate(locator);
        if (!element) return 'missing';
        if (failing.has(element)) return 'fails';
        if (results.undecided.get(rule)?.includes(element)) return 'undecided';
        const isDrawn = element.closest('head') ?? element.checkVisibility({ visibilityProperty: true });
        // A picture that only decorates is rightly hidden from screen readers.
        const isMuted = element.closest('[aria-hidden=true], [inert]') && !element.matches('img, svg');
        return isDrawn && !isMuted ? 'passes' : 'hidden';
      });
    },
  };
}
