/** Where things are, in the coordinates of the app's top window, whichever frame they are in. */
import { overlap } from './figure';
import { holderOf, OVERLAY_TAG, rootIn, type Root } from './nodes';
import type { Point, Rect } from './protocol';
import { lineageOf } from './roots';

/** Looking through more children than this for one that ignores the pointer would slow the hover. */
const FEW_CHILDREN = 40;
/** Left above an element that is scrolled to, for its mark. */
const HEADROOM = 20;

/** Where a document's own window is. */
function viewOf(page: Document): Rect & { scale: number } {
  const frame = holderOf(page) as HTMLElement | null;
  if (!frame) return { x: 0, y: 0, w: innerWidth, h: innerHeight, scale: 1 };
  const outer = rectOf(frame);
  const scale = frame.offsetWidth && outer.w / frame.offsetWidth;
  const { paddingLeft, paddingTop } = getComputedStyle(frame);
  return {
    x: outer.x + (frame.clientLeft + parseFloat(paddingLeft)) * scale,
    y: outer.y + (frame.clientTop + parseFloat(paddingTop)) * scale,
    w: frame.clientWidth * scale,
    h: frame.clientHeight * scale,
    scale,
  };
}

export function fromDocument(page: Document, { x, y, width, height }: DOMRect): Rect {
  const view = viewOf(page);
  return { x: view.x + x * view.scale, y: view.y + y * view.scale, w: width * view.scale, h: height * view.scale };
}

export function intoDocument(page: Document, { x, y }: Point): Point {
  const view = viewOf(page);
  return { x: (x - view.x) / view.scale, y: (y - view.y) / view.scale };
}

export function rectOf(element: Element): Rect {
  return fromDocument(element.ownerDocument, element.getBoundingClientRect());
}

function isPage(element: Element): boolean {
  const { scrollingElement, documentElement } = element.ownerDocument;
  return element === (scrollingElement ?? documentElement);
}

/** The part of the screen through which a scrolling element shows its contents. */
export function portOf(pane: Element): Rect {
  return isPage(pane) ? viewOf(pane.ownerDocument) : rectOf(pane);
}

/** The element and its ancestors that can scroll, innermost first and the page last. */
export function scrollersOf(element: Element | null): Element[] {
  return lineageOf(element ?? document.scrollingElement ?? document.documentElement).filter((node) => {
    if (isPage(node)) return true;
    const overflows = node.scrollHeight > node.clientHeight || node.scrollWidth > node.clientWidth;
    return overflows && node.localName !== 'html' && /auto|scroll/.test(getComputedStyle(node).overflow);
  });
}

/** What can scroll the element out of sight. */
export function panesAround(element: Element | null): Element[] {
  return scrollersOf(lineageOf(element)[1] ?? null);
}

/** `scrollIntoView` would also scroll the page that frames the app. */
export function bringIntoView(element: Element, measure = (): Rect => rectOf(element)): void {
  for (const pane of panesAround(element)) {
    const [rect, view] = [measure(), portOf(pane)];
    if (rect.y >= view.y && rect.y + rect.h <= view.y + view.h) continue;
    pane.scrollBy({ top: rect.y - view.y - Math.max(HEADROOM, (view.h - rect.h) / 2), behavior: 'instant' });
  }
}

export function between(a: Point, b: Point): Rect {
  return { x: Math.min(a.x, b.x), y: Math.min(a.y, b.y), w: Math.abs(a.x - b.x), h: Math.abs(a.y - b.y) };
}

function holds(outer: Rect, { x, y, w = 0, h = 0 }: Point & Partial<Rect>): boolean {
  return x >= outer.x - 1 && y >= outer.y - 1 && x + w <= outer.x + outer.w + 1 && y + h <= outer.y + outer.h + 1;
}

export function isDrawn(element: Element): boolean {
  return element.checkVisibility({ visibilityProperty: true, opacityProperty: true });
}

/** Tooltips and disabled buttons often let the pointer through. */
function untouchableChild(element: Element, point: Point): Element | undefined {
  if (element.childElementCount > FEW_CHILDREN) return undefined;
  return [...element.children].findLast(
    (child) =>
      getComputedStyle(child).pointerEvents === 'none' &&
      holds(rectOf(child), point) &&
      isDrawn(child) &&
      child.textContent?.trim(),
  );
}

/** The innermost element drawn at a point, under our overlay. */
export function elementAt(point: Point): Element | null {
  let element: Element | null = null;
  for (let root: Root | null = document; root; root = rootIn(element)) {
    const { x, y } = intoDocument(root.ownerDocument ?? root, point);
    const hit: Element | undefined = root.elementsFromPoint(x, y).find(({ localName }) => localName !== OVERLAY_TAG);
    if (hit?.getRootNode() !== root) break;
    element = hit.localName === 'html' ? (hit.ownerDocument.body ?? hit) : hit;
  }
  return element && (untouchableChild(element, point) ?? element);
}

/** The innermost element that has all of the area inside it. */
export function elementAround(area: Rect): Element {
  const middle = elementAt({ x: area.x + area.w / 2, y: area.y + area.h / 2 });
  const fits = (element: Element): boolean => element.localName !== 'html' && holds(rectOf(element), area);
  return lineageOf(middle).find(fits) ?? document.body;
}

/** The outermost elements that lie wholly inside the area, or that `counts` takes for that. */
export function elementsWithin(
  area: Rect,
  counts = (rect: Rect): boolean => holds(area, rect),
  parent: Element = elementAround(area),
): Element[] {
  const children = [...(rootIn(parent)?.children ?? []), ...parent.children];
  return children.flatMap((child) => {
    if (child.localName === OVERLAY_TAG) return [];
    const rect = rectOf(child);
    const hasSize = rect.w > 0 && rect.h > 0;
    if (hasSize && counts(rect)) return isDrawn(child) ? [child] : [];
    return !hasSize || overlap(area, rect) ? elementsWithin(area, counts, child) : [];
  });
}

/** The outermost elements that the area crosses from top to bottom, however far they reach to its sides. */
export function rowsWithin(area: Rect): Element[] {
  return elementsWithin(area, (rect) => holds(area, { ...rect, x: area.x, w: 0 }) && Boolean(overlap(area, rect)));
}
