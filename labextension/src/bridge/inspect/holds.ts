/** Whether an element already is as a change wants it. */
import { squeeze } from '../text';
import type { Change } from './model';

/** The element's own text, if no child element cuts it in two. */
export function textNodesOf(element: Element): Node[] {
  const nodes = [...element.childNodes];
  const isWritten = (node: Node): boolean => node.nodeType === Node.TEXT_NODE && Boolean(node.nodeValue?.trim());
  const run = nodes.slice(nodes.findIndex(isWritten), nodes.findLastIndex(isWritten) + 1);
  return run.some((node) => node.nodeType === Node.ELEMENT_NODE)
    ? []
    : run.filter((node) => node.nodeType === Node.TEXT_NODE);
}

export function ownTextOf(element: Element): string {
  const parts = textNodesOf(element).map((node) => node.nodeValue);
  return squeeze(parts.join(''));
}

export function classDifference({
  before,
  after,
}: Pick<Change, 'before' | 'after'>): Record<'added' | 'removed', string[]> {
  const namesIn = (list: string): string[] => list.split(/\s+/).filter(Boolean);
  const [old, wanted] = [namesIn(before), namesIn(after)];
  return { added: wanted.filter((name) => !old.includes(name)), removed: old.filter((name) => !wanted.includes(name)) };
}

/** The value is tried on the element itself, since `2em`, `50%` and `var(--x)` depend on where they are. */
function hasStyle(element: HTMLElement, property: string, value: string): boolean {
  const { style } = element;
  const [own, hadOwn] = [style.cssText, element.hasAttribute('style')];
  // A transition would report the old value for a while.
  const readWith = (tried?: string): string => {
    style.cssText = own;
    style.setProperty('transition', 'none', 'important');
    if (tried) style.setProperty(property, tried, 'important');
    // Without a line style, every width would come to 0.
    if (tried && /^border.*-width$/.test(property)) style.setProperty('border-style', 'solid', 'important');
    return getComputedStyle(element).getPropertyValue(property);
  };
  const isSame = readWith(value) === readWith();
  style.cssText = own;
  if (!hadOwn && element.hasAttribute('style')) element.removeAttribute('style');
  return isSame && CSS.supports(property, value);
}

export function holds(element: Element, change: Change): boolean {
  if (change.property !== undefined) return hasStyle(element as HTMLElement, change.property, change.after);
  if (change.type === 'text') return ownTextOf(element) === squeeze(change.after);
  const { added, removed } = classDifference(change);
  const has = (name: string): boolean => element.classList.contains(name);
  return added.every(has) && !removed.some(has);
}
