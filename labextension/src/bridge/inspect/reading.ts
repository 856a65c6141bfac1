/** What the inspector shows of an element. */
import { isDrawn } from '../geometry';
import type { Kit } from '../kit';
import { OVERLAY_TAG, parentOf, rootIn } from '../nodes';
import { classesOf } from '../source/python-stamps';
import { ownTextOf } from './holds';
import { PROPERTIES, TEXT_LIMIT, type InspectEvent, type Reading } from './model';

const CHILD_LIMIT = 12;
const NAME_LIMIT = 40;
const HOLDS_NO_TEXT = 'textarea, select, script, style, title';

/** The element and what is around it, outermost first, from the body down. */
export function pathTo(element: Element): Element[] {
  const parent = parentOf(element);
  return parent && parent !== document.documentElement ? [...pathTo(parent), element] : [element];
}

export function childrenOf(element: Element): Element[] {
  const all = [...(rootIn(element)?.children ?? []), ...element.children];
  return all.filter((child) => child.localName !== OVERLAY_TAG && isDrawn(child)).slice(0, CHILD_LIMIT);
}

function nameOf(element: Element): string {
  return [element.localName, ...classesOf(element).slice(0, 1)].join('.').slice(0, NAME_LIMIT);
}

function backdropOf(element: Element): string[] | undefined {
  const colours: string[] = [];
  for (let node: Element | null = element; node; node = parentOf(node)) {
    const { backgroundColor, backgroundImage } = getComputedStyle(node);
    if (backgroundImage !== 'none') return undefined;
    colours.push(backgroundColor);
    if (backgroundColor.startsWith('rgb(')) break;
  }
  return colours;
}

export function stylesOf(element: Element): Reading['styles'] {
  const computed = getComputedStyle(element);
  return Object.fromEntries(PROPERTIES.map((name) => [name, computed.getPropertyValue(name).slice(0, TEXT_LIMIT)]));
}

export function read(kit: Kit<InspectEvent>, element: Element): Omit<Reading, 'instances' | 'editedInstances'> {
  const parent = parentOf(element);
  const text = element.matches(HOLDS_NO_TEXT) ? '' : ownTextOf(element);
  return {
    styles: stylesOf(element),
    parentDisplay: parent ? getComputedStyle(parent).display : '',
    backdrop: backdropOf(element),
    classes: classesOf(element).join(' ').slice(0, TEXT_LIMIT),
    text: text && text.length <= TEXT_LIMIT ? kit.redact(text) : undefined,
    path: pathTo(element).map(nameOf),
    children: childrenOf(element).map(nameOf),
  };
}
