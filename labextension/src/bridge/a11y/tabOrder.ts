/** Where the Tab key stops, in order, and what is wrong with that. */
import { panesAround, rectOf } from '../geometry';
import { OVERLAY_TAG, rootIn } from '../nodes';

export type Flag = 'positive' | 'unreachable' | 'reorder';

export interface Stop {
  element: HTMLElement;
  /** From 1. A control that Tab does not reach has none. */
  index?: number;
  domOrder: number;
  flag?: Flag;
}

const NATIVE = `a[href], area[href], button, input, select, textarea, details > summary:first-of-type, audio[controls],
  video[controls], [contenteditable]:not([contenteditable=false i])`;
const CONTROLS = `a[href], button, input, select, textarea, [role=button], [role=link], [role=checkbox], [role=switch],
  [onclick]:not(body, label, form, dialog)`;
/** The arrow keys move within these, so Tab rightly stops once. */
const COMPOSITES = `[role=tablist], [role=menu], [role=menubar], [role=toolbar], [role=listbox], [role=radiogroup],
  [role=grid], [role=treegrid], [role=tree], [role=combobox], [aria-hidden=true]`;

/** Each shadow root, slot and frame orders its own contents. */
interface Scope {
  element: HTMLElement;
  inside: Scope[];
}

function scopeOf(children: Iterable<Element>, met: HTMLElement[], scope: Scope[] = []): Scope[] {
  for (const element of children as Iterable<HTMLElement>) {
    if (element.localName === OVERLAY_TAG || element.inert) continue;
    const slotted = element.localName === 'slot' && (element as HTMLSlotElement).assignedElements({ flatten: true });
    const inner = slotted || rootIn(element)?.children;
    const isCandidate = element.matches(`${NATIVE}, ${CONTROLS}, [tabindex]`) && isUsable(element);
    if (isCandidate) met.push(element);
    if (inner || isCandidate) scope.push({ element, inside: inner ? scopeOf(inner, met) : [] });
    if (!inner) scopeOf(element.children, met, scope);
  }
  return scope;
}

function isUsable(element: Element): boolean {
  return !element.matches(':disabled') && element.checkVisibility({ visibilityProperty: true });
}

function takesTab(element: HTMLElement): boolean {
  return element.hasAttribute('tabindex') ? element.tabIndex >= 0 : element.matches(NATIVE);
}

function inOrder(scope: Scope[]): HTMLElement[] {
  const rank = ({ element }: Scope): number => (element.tabIndex > 0 ? element.tabIndex : Number.MAX_SAFE_INTEGER);
  return scope
    .toSorted((a, b) => rank(a) - rank(b))
    .flatMap(({ element, inside }) => {
      const isStop = takesTab(element) && isUsable(element) && !element.shadowRoot?.delegatesFocus;
      return [...(isStop ? [element] : []), ...inOrder(inside)];
    });
}

/** A group of radio buttons has one stop: the checked one, or else the first. */
function spareRadios(elements: HTMLElement[]): Set<Element> {
  const radios = elements.filter((element): element is HTMLInputElement => element.matches('[type=radio i][name]'));
  const chosen = new Map<Node, Map<string, HTMLInputElement>>();
  for (const radio of radios) {
    const owner = radio.form ?? radio.getRootNode();
    const groups = chosen.get(owner) ?? new Map<string, HTMLInputElement>();
    if (radio.checked || !groups.has(radio.name)) chosen.set(owner, groups.set(radio.name, radio));
  }
  return new Set(radios.filter((radio) => chosen.get(radio.form ?? radio.getRootNode())?.get(radio.name) !== radio));
}

function isPinned(element: Element | null): boolean {
  if (!element) return false;
  return /fixed|sticky/.test(getComputedStyle(element).position) || isPinned(element.parentElement);
}

/** Against the direction of reading. Up and onward is the next column, and is fine. */
function goesBack(from: HTMLElement, to: HTMLElement): boolean {
  const [a, b] = [rectOf(from), rectOf(to)];
  if ([a, b].some(({ x, w, h }) => w <= 1 || h <= 1 || x + w <= 0)) return false;
  const [isLeft, isRight] = [b.x + b.w <= a.x + 1, b.x >= a.x + a.w - 1];
  const isSameRow = Math.abs(a.y + a.h / 2 - (b.y + b.h / 2)) < Math.min(a.h, b.h) / 2;
  if (!isSameRow && b.y + b.h > a.y) return false;
  const isBehind = getComputedStyle(to).direction === 'rtl' ? isRight : isLeft;
  if (!(isSameRow ? isBehind : isBehind || !(isLeft || isRight))) return false;
  // Where these stand depends on how far something has been scrolled.
  const paneOf = (element: Element): Element | undefined => panesAround(element)[0];
  return isPinned(from) === isPinned(to) && paneOf(from) === paneOf(to);
}

export function tabOrder(): Stop[] {
  const met: HTMLElement[] = [];
  const modal = [...document.querySelectorAll('dialog:modal')].at(-1);
  const ordered = inOrder(scopeOf((modal ?? document).children, met));
  const spare = spareRadios(ordered);
  const reached = ordered.filter((element) => !spare.has(element));
  const places = new Map(met.map((element, place) => [element, place + 1]));
  const stops = reached.map((element, place): Stop => {
    const before = reached[place - 1];
    const isBack = before && before.tabIndex <= 0 && goesBack(before, element);
    const flag = element.tabIndex > 0 ? 'positive' : isBack ? 'reorder' : undefined;
    return { element, index: place + 1, domOrder: places.get(element) ?? 0, flag };
  });
  const addresses = new Set(reached.map((element) => element.getAttribute('href')).filter(Boolean));
  const missed = met.filter(
    (element) =>
      !takesTab(element) &&
      element.matches(CONTROLS) &&
      !element.closest(`${COMPOSITES}, [aria-disabled=true]`) &&
      !addresses.has(element.getAttribute('href')) &&
      !element.querySelector(NATIVE) &&
      !element.parentElement?.closest(NATIVE),
  );
  return [
    ...stops,
    ...missed.map((element): Stop => ({ element, domOrder: places.get(element) ?? 0, flag: 'unreachable' })),
  ];
}
