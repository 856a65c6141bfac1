/** Decides which elements of a page are its blocks. */
import { over, rgbaOf } from '../colors';
import { OVERLAY_TAG } from '../nodes';
import { BLOCK_LIMIT } from './limits';

/** Text for screen readers is kept in a box of one pixel. */
const SMALLEST_SIDE = 2;
/** A plain container taller than this is only a way of arranging what is in it. */
const SECTION_HEIGHT = 240;
/** A container with more children is a list or a grid, and reads better as one block. */
const LIST_LENGTH = 12;
const WHOLE = 'svg, img, picture, video, canvas, iframe, select, textarea, math';
const COHESIVE = 'table, form, figure, article, header, footer, nav, aside, a, button';

function childNodesOf(element: Element): Node[] {
  const slotted = element instanceof HTMLSlotElement ? element.assignedNodes() : [];
  return slotted.length ? slotted : [...(element.shadowRoot ?? element).childNodes];
}

function hasText(element: Element): boolean {
  return childNodesOf(element).some((node) => node.nodeType === Node.TEXT_NODE && node.nodeValue?.trim());
}

function isPainted(element: Element): boolean {
  const { backgroundColor, backgroundImage, borderWidth, boxShadow } = getComputedStyle(element);
  const hasBackground = backgroundColor !== 'rgba(0, 0, 0, 0)' || backgroundImage !== 'none';
  return hasBackground || borderWidth !== '0px' || boxShadow !== 'none';
}

/** The element if it shows something, or what shows through it if it has no box of its own. */
function shown(element: Element): Element[] {
  const { display, opacity, visibility, overflow, position } = getComputedStyle(element);
  if (element.localName === OVERLAY_TAG || display === 'none' || opacity === '0') return [];
  const { width, height, right, bottom, left } = element.getBoundingClientRect();
  if (display === 'contents' || visibility !== 'visible') return childrenOf(element);
  if (Math.min(width, height) < SMALLEST_SIDE && element.localName !== 'hr') {
    return overflow === 'visible' ? childrenOf(element) : [];
  }
  // An empty layer, such as one that waits for toasts, would be pictured as all that is under it.
  const isLayer = /fixed|absolute/.test(position) && element.localName === 'div';
  if (isLayer && !hasText(element) && !isPainted(element) && !childrenOf(element).length) return [];
  const isOnPage = right > 0 && bottom > 0 && left < document.documentElement.clientWidth;
  return isOnPage && element.checkVisibility() ? [element] : [];
}

function childrenOf(element: Element): Element[] {
  if (element.matches(WHOLE)) return [];
  return childNodesOf(element).flatMap((node) => (node instanceof Element ? shown(node) : []));
}

/** What an element splits into. Wrappers around a single child are passed through. */
export function partsOf(element: Element): Element[] {
  const children = childrenOf(element);
  const [only] = children;
  if (!only || children.length > 1 || hasText(element) || hasText(only)) return children;
  const inner = partsOf(only);
  return inner.length > 1 ? inner : children;
}

function fillsPage(element: Element): boolean {
  const { width, height } = element.getBoundingClientRect();
  const { clientWidth, scrollHeight } = document.documentElement;
  return width >= 0.9 * clientWidth && height >= 0.9 * scrollHeight;
}

function isArrangement(element: Element, children: Element[]): boolean {
  if (!children.length || hasText(element) || element.matches(COHESIVE)) return false;
  if (fillsPage(element)) return true;
  if (isPainted(element)) return false;
  if (element.matches('main, [role=main]') || element.querySelector('main, [role=main]')) return true;
  if (element.parentElement === document.body && children.length === 1) return true;
  return element.getBoundingClientRect().height > SECTION_HEIGHT && children.length <= LIST_LENGTH;
}

export function startsAbove(bottom: number): (element: Element) => boolean {
  return (element) => element.getBoundingClientRect().top < bottom;
}

/** The blocks that start above `bottom`, in the page's order, and the containers that were opened to find them. */
export function divide(bottom: number): { blocks: Element[]; opened: Element[] } {
  const opened: Element[] = [];
  let blocks: Element[] = childrenOf(document.body).filter(startsAbove(bottom));
  // A level at a time, so that the limit leaves all of the page equally coarse.
  for (let level = blocks; level.length;) {
    const next: Element[] = [];
    for (const element of level) {
      const children = childrenOf(element).filter(startsAbove(bottom));
      if (blocks.length - 1 + children.length > BLOCK_LIMIT || !isArrangement(element, children)) continue;
      blocks = blocks.toSpliced(blocks.indexOf(element), 1, ...children);
      opened.push(element);
      next.push(...children);
    }
    level = next;
  }
  return { blocks, opened };
}

/** The page's colour, under those of the opened containers that cover it. */
export function backdropOf(opened: Element[], page: string): string {
  const colours = opened.filter(fillsPage).map((element) => getComputedStyle(element).backgroundColor);
  const layers = [page, ...colours].map(rgbaOf).filter((layer) => layer !== undefined);
  const mixed = layers.reduce((under, layer) => over(layer, under), [255, 255, 255, 1]);
  return `rgb(${mixed.slice(0, 3).map(Math.round).join(', ')})`;
}
