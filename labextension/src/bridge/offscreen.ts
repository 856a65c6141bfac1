/** What a picture can do without. Copying an element costs about a millisecond, so a long page must be cut down. */
import { isElement } from './nodes';

type Side = 'above' | 'below' | null;

/** The part of the page that is pictured, measured from the top of the window. */
export interface Band {
  top: number;
  bottom: number;
}

const CROWD = 100;

export function sideOf(element: Element, band: Band): Side {
  const { top, bottom } = element.getBoundingClientRect();
  const view = element.ownerDocument.defaultView ?? window;
  const seen = view === window ? band : { top: 0, bottom: view.innerHeight };
  return top > seen.bottom ? 'below' : bottom < seen.top ? 'above' : null;
}

/** Whether the element is out of sight, and keeps its size when its contents are left out. */
export function canBeEmptied(element: Element, band: Band): boolean {
  return (
    sideOf(element, band) !== null && getComputedStyle(element).display !== 'inline' && !element.matches('html, body')
  );
}

/**
 * The height of an unseen row in the middle of a run of like rows, or 0 for any other element.
 * Such a row can be left out, if the row before it grows by that much.
 */
export function spareRowHeight(element: Element, band: Band): number {
  const { previousElementSibling: previous, nextElementSibling: next, parentElement: parent } = element;
  const side = sideOf(element, band);
  // An ordered list would be numbered anew.
  if (!side || !previous || !next || !parent || parent.localName === 'ol') return 0;
  const alike = [previous, next].every(
    (other) => other.localName === element.localName && sideOf(other, band) === side,
  );
  if (!alike || !['block', 'table-row-group'].includes(getComputedStyle(parent).display)) return 0;
  if (!['block', 'flex', 'grid', 'list-item', 'table-row'].includes(getComputedStyle(element).display)) return 0;
  const [before, own, after] = [previous, element, next].map((row) => row.getBoundingClientRect()) as [
    DOMRect,
    DOMRect,
    DOMRect,
  ];
  const stacked = before.bottom <= own.top + 1 && own.bottom <= after.top + 1;
  return stacked ? after.top - own.top : 0;
}

/** The copier swaps some elements for others, and those that have no box of their own have no place. */
function canBePlaced(element: Element): boolean {
  const { display, position } = getComputedStyle(element);
  return !element.matches('canvas, video, svg, iframe') && display !== 'contents' && /static|relative/.test(position);
}

/** A grid or flex box whose unseen children are worth leaving out. The others must then be placed by hand. */
export function isCrowd(element: Element): boolean {
  const { children } = element;
  if (children.length < CROWD || element.shadowRoot || !/^(grid|flex)$/.test(getComputedStyle(element).display))
    return false;
  return [...element.childNodes].every((node) =>
    isElement(node) ? canBePlaced(node) : node.nodeType !== Node.TEXT_NODE || !node.nodeValue?.trim(),
  );
}

/** The copy of a crowd is a grid of one cell. */
export const CROWD_STYLE = ';display:grid;grid-template:100%/100%;grid-auto-flow:row';

/** Puts the copy of a crowd's child where the child stands, by its margins. */
export function styleInCrowd(child: HTMLElement, crowd: HTMLElement): string {
  const [own, outer] = [child.getBoundingClientRect(), crowd.getBoundingClientRect()];
  const { paddingLeft, paddingTop } = getComputedStyle(crowd);
  const left = own.left - outer.left - crowd.clientLeft + crowd.scrollLeft - parseFloat(paddingLeft);
  const top = own.top - outer.top - crowd.clientTop + crowd.scrollTop - parseFloat(paddingTop);
  return `;grid-area:1/1;place-self:start left;margin:${top}px 0 0 ${left}px!important`;
}
