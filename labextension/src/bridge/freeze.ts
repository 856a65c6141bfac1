/** Holds open what would close when the pointer or the focus leaves it. */
import { isDrawn } from './geometry';
import { OVERLAY_TAG } from './nodes';
import { wrapMethod } from './patching';
import { allRoots, lineageOf, listenEverywhere, selectEverywhere } from './roots';

const STATES = ['hover', 'focus-within', 'focus-visible', 'focus'] as const;
/** Not the escaped colons of class names such as `md\:hover\:block`. */
const STATE_SELECTORS = new RegExp(`(?<!\\\\):(${STATES.join('|')})(?![\\w-])`, 'g');
const FOCUS_LEAVES = ['blur', 'focusout'] as const;
const POINTER_LEAVES = ['pointerout', 'pointerleave', 'mouseout', 'mouseleave'] as const;
const POINTER_ARRIVES = ['pointerover', 'pointerenter', 'mouseover', 'mouseenter', 'pointermove', 'mousemove'] as const;
const SHOWING_STYLES = ['display', 'visibility', 'opacity', 'transform'];

type Undo = () => void;

function flag(state: (typeof STATES)[number]): string {
  return `data-annotask-${state}`;
}

/** Makes each rule for a state apply also to the elements that carry its flag. False if a sheet could not be read. */
function widenRules(holder: CSSStyleSheet | CSSRule, undo: Undo[]): boolean {
  let rules: CSSRuleList | undefined;
  try {
    rules = ((holder as CSSImportRule).styleSheet ?? (holder as CSSGroupingRule)).cssRules;
  } catch {
    return false;
  }
  const rule = holder as CSSStyleRule;
  const plain = rule.selectorText as string | undefined;
  const wide = plain?.replace(STATE_SELECTORS, ':is(:$1,[data-annotask-$1])');
  if (plain && wide && wide !== plain) {
    rule.selectorText = wide;
    undo.push(() => (rule.selectorText = plain));
  }
  return [...(rules ?? [])].map((inner) => widenRules(inner, undo)).every(Boolean);
}

/** For rules in another site's sheet, which cannot be changed: keeps whatever floats by the hovered elements. */
function holdFloating(hovered: Element[], undo: Undo[]): void {
  for (const child of hovered.flatMap(({ children }) => [...children] as HTMLElement[])) {
    const computed = getComputedStyle(child);
    if (!/absolute|fixed/.test(computed.position) || !isDrawn(child) || child.localName === OVERLAY_TAG) continue;
    for (const name of SHOWING_STYLES) {
      const [value, priority] = [child.style.getPropertyValue(name), child.style.getPropertyPriority(name)];
      child.style.setProperty(name, computed.getPropertyValue(name), 'important');
      undo.push(() => child.style.setProperty(name, value, priority));
    }
  }
}

/** Keeps the styles of each state on the elements that `having` names. */
function holdStyles(having: (state: string) => Element[]): Undo[] {
  const undo: Undo[] = [];
  for (const state of STATES) {
    for (const element of having(state)) {
      element.setAttribute(flag(state), '');
      undo.push(() => element.removeAttribute(flag(state)));
    }
  }
  const sheets = new Set(allRoots().flatMap((root) => [...root.styleSheets, ...root.adoptedStyleSheets]));
  if (![...sheets].map((sheet) => widenRules(sheet, undo)).every(Boolean)) holdFloating(having('hover'), undo);
  return undo;
}

/** Makes a fresh page look as it did with the pointer on this element. */
export function hover(element: Element): void {
  const lineage = lineageOf(element);
  holdStyles((state) => (state === 'hover' ? lineage : []));
  for (const type of POINTER_ARRIVES) {
    const bubbles = !type.endsWith('enter');
    for (const target of bubbles ? [element] : lineage.toReversed()) {
      target.dispatchEvent(new PointerEvent(type, { bubbles, composed: bubbles, pointerType: 'mouse' }));
    }
  }
}

export class Freezer {
  /** The innermost element under the pointer when the page froze. */
  hovered: Element | null = null;
  private picking = false;
  private undo: Undo[] | null = null;
  private withheld: [target: EventTarget, event: Event][] = [];

  constructor() {
    // With any tool, the note box takes the focus, and that must not close the menu that the note is about.
    listenEverywhere(FOCUS_LEAVES, (event) => this.picking && this.withhold(event));
    // Nor may a dialog's focus trap take it back.
    wrapMethod(HTMLElement.prototype, 'focus', (proceed, _, args) => (this.picking ? undefined : proceed(...args)));
    listenEverywhere(POINTER_LEAVES, (event) => this.undo && this.withhold(event));
    listenEverywhere(POINTER_ARRIVES, (event) => this.undo && event.stopImmediatePropagation());
  }

  setMode(picking: boolean, frozen: boolean): void {
    this.picking = picking;
    if (frozen && !this.undo) {
      this.hovered = selectEverywhere(`:hover:not(${OVERLAY_TAG})`).at(-1) ?? null;
      this.undo = holdStyles((state) => selectEverywhere(`:${state}`));
    }
    if (!frozen && this.undo) {
      for (const step of this.undo.reverse()) step();
      this.undo = this.hovered = null;
    }
    if (!picking) this.release();
  }

  private withhold(event: Event): void {
    const [target] = event.composedPath();
    event.stopImmediatePropagation();
    if (target && !this.withheld.some(([other, { type }]) => other === target && type === event.type)) {
      this.withheld.push([target, event]);
    }
  }

  /** The app hears now of what it missed, or its menus would stay open for good. */
  private release(): void {
    for (const [target, event] of this.withheld.splice(0)) {
      const Kind = event.constructor as typeof Event;
      const { bubbles, composed } = event;
      const { pointerType } = event as PointerEvent;
      target.dispatchEvent(new Kind(event.type, { bubbles, composed, pointerType } as EventInit));
    }
  }
}
