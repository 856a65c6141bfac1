/** Runs axe-core's rules and those of the tab order, and gives their failures one shape. */
import axe from 'axe-core';
import { OVERLAY_TAG } from '../nodes';
import { tabOrder, type Flag, type Stop } from './tabOrder';

export type Impact = 'critical' | 'serious' | 'moderate' | 'minor';

export interface Rule {
  rule: string;
  impact: Impact;
  help: string;
  description: string;
  helpUrl: string;
}

export interface Failure {
  element: Element;
  fix: string;
  contrast?: object;
  stop?: Stop;
}

export interface Results {
  failed: (Rule & { failures: Failure[] })[];
  /** By rule, the elements that axe could not judge, such as text over a picture. */
  undecided: Map<string, Element[]>;
  stops: Stop[];
}

const UNDERSTANDING = 'https://www.w3.org/WAI/WCAG22/Understanding';
const TAB_RULES: Record<Flag, Omit<Rule, 'rule'> & { fix: string }> = {
  unreachable: {
    impact: 'serious',
    help: 'Controls must be reachable with the Tab key',
    description: 'A control that can be clicked is left out of the tab order',
    helpUrl: `${UNDERSTANDING}/keyboard`,
    fix: 'Use a button or a link, with no negative tabindex.',
  },
  positive: {
    impact: 'serious',
    help: 'Elements should not jump the tab order',
    description: 'A tabindex above 0 puts an element before everything else on the page',
    helpUrl: `${UNDERSTANDING}/focus-order`,
    fix: 'Remove the tabindex, and put the markup in the order that is wanted.',
  },
  reorder: {
    impact: 'moderate',
    help: 'The tab order should follow the layout',
    description: 'The focus moves against the direction of reading',
    helpUrl: `${UNDERSTANDING}/focus-order`,
    fix: 'This is drawn before the stop that precedes it. Put the markup in the order in which it is seen.',
  },
};

function failureOf({ element, failureSummary = '', any }: axe.NodeResult): Failure[] {
  const contrast = any.find(({ id }) => id === 'color-contrast')?.data as object | undefined;
  return element ? [{ element, fix: failureSummary, contrast }] : [];
}

async function run(): Promise<Results> {
  const { violations, incomplete } = await axe.run(
    { exclude: [OVERLAY_TAG] },
    {
      resultTypes: ['violations', 'incomplete'],
      elementRef: true,
      // Making a unique selector for each element is the slow part of a large page, and we have locators.
      selectors: false,
      iframes: false,
      preload: false,
      // tab-order:positive says the same.
      rules: { tabindex: { enabled: false } },
    },
  );
  const stops = tabOrder();
  const ofTabs = Object.entries(TAB_RULES).map(([flag, { fix, ...rule }]) => ({
    ...rule,
    rule: `tab-order:${flag}`,
    failures: stops.filter((stop) => stop.flag === flag).map((stop) => ({ element: stop.element, fix, stop })),
  }));
  const ofAxe = violations.map(({ id, impact, help, description, helpUrl, nodes }) => {
    return { rule: id, impact: impact ?? 'minor', help, description, helpUrl, failures: nodes.flatMap(failureOf) };
  });
  return {
    failed: [...ofAxe, ...ofTabs].filter(({ failures }) => failures.length),
    undecided: new Map(incomplete.map(({ id, nodes }) => [id, nodes.flatMap(({ element }) => element ?? [])])),
    stops,
  };
}

let running: Promise<Results> | undefined;

/** axe refuses a second run while one is under way. */
export function runRules(): Promise<Results> {
  return (running ??= run().finally(() => (running = undefined)));
}

/** Lends axe's view of the page, which its names and roles are read from. */
export async function withTree<Result>(read: () => Result): Promise<Result> {
  await running;
  axe.setup(document);
  try {
    return read();
  } finally {
    axe.teardown();
  }
}

export function semanticsOf(element: Element): { accessible_name: string; role: string | null } {
  // The tree has no frames, and nothing that has left the page since the scan.
  if (element.ownerDocument !== document || !element.isConnected) return { accessible_name: '', role: element.role };
  const aria = axe.commons.aria as unknown as { getRole(element: Element): string | null };
  return { accessible_name: axe.commons.text.accessibleText(element), role: aria.getRole(element) };
}
