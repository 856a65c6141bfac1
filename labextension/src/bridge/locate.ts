/** Describes an element so that it can be found again, and finds it. */
import { holderOf, rootIn, type Root } from './nodes';
import type { Locator } from './protocol';
import { allRoots } from './roots';
import { redact } from './secrets';
import { sourceOf } from './source';
import { classesOf } from './source/python-stamps';
import { clip, squeeze } from './text';

const FILE = 'data-annotask-file';
const LINE = 'data-annotask-line';
const TEXT_LIMIT = 200;
/** In a selector, the step into a shadow root or a frame. */
const INTO = ' >>> ';
/** One weak likeness, such as the place in the page, is not enough to call two elements the same. */
const MATCH_THRESHOLD = 4;

function textOf(element: Element): string {
  const label = element.matches('input:is([type=submit i], [type=button i], [type=reset i])');
  return clip(squeeze(redact((label ? element.getAttribute('value') : element.textContent) ?? '')), TEXT_LIMIT);
}

/** Searches that follow each other, with no change to the page between them, can share what they have read. */
export type Looks = Map<Element, Pick<Locator, 'classes' | 'text'>>;

function lookOf(element: Element): { classes: string; text: string } {
  return { classes: classesOf(element).join(' '), text: textOf(element) };
}

function selectorOf(element: Element): string {
  const root = element.getRootNode() as Root;
  const holder = holderOf(root);
  const isShadow = root.nodeType !== Node.DOCUMENT_NODE;
  const steps: string[] = [];
  for (let node: Element | null = element; node && (isShadow || node.parentElement); node = node.parentElement) {
    const { localName } = node;
    const siblings = [...(node.parentElement ?? root).children].filter((child) => child.localName === localName);
    steps.unshift(`${CSS.escape(localName)}:nth-of-type(${siblings.indexOf(node) + 1})`);
  }
  return (holder ? selectorOf(holder) + INTO : '') + [isShadow ? ':host' : ':root', ...steps].join('>');
}

function follow(selector: string | undefined): Element | null {
  let element: Element | null = null;
  try {
    for (const step of selector?.split(INTO) ?? []) {
      const root: Root | null = element ? rootIn(element) : document;
      element = root?.querySelector(step) ?? null;
      if (!element) break;
    }
  } catch {
    // A stored selector may have been edited into nonsense; the other clues still apply.
    return null;
  }
  return element;
}

/** The roots in which an element with this selector may be. */
function rootsFor(selector: string | undefined): Root[] {
  return selector && !selector.includes(INTO) ? [document] : allRoots();
}

function select(roots: Root[], selector: string): Element[] {
  return roots.flatMap((root) => [...root.querySelectorAll(selector)]);
}

function stampedAt(roots: Root[], file: string | undefined, line: number | undefined): Element[] {
  return file && line ? select(roots, `[${FILE}="${CSS.escape(file)}"][${LINE}="${Number(line)}"]`) : [];
}

export function locatorOf(element: Element): Locator {
  const { file, line } = sourceOf(element) ?? {};
  const selector = selectorOf(element);
  const twins = stampedAt(rootsFor(selector), file, line).filter((twin) => twin.localName === element.localName);
  return {
    file,
    line,
    tag: element.localName,
    id: element.getAttribute('id') ?? undefined,
    ...lookOf(element),
    selector,
    instance: twins.includes(element) ? twins.indexOf(element) : undefined,
  };
}

/** The element most like the one described, or null when none is like enough. */
export function locate(locator: Locator, looks: Looks = new Map()): Element | null {
  const { file, line, tag, id, classes, text, instance, lineMayBeOld, strict } = locator;
  const roots = rootsFor(locator.selector);
  const onLine = stampedAt(roots, file, line);
  const twins = onLine.filter((element) => element.localName === tag);
  const placed = follow(locator.selector);
  // Each copy of a web component has the same ids inside it.
  const named: Element[] = id ? roots.flatMap((root) => root.getElementById(id) ?? []) : [];
  const inFile = file && tag ? select(roots, `${CSS.escape(tag)}[${FILE}="${CSS.escape(file)}"]`) : [];
  const lineSet = new Set(onLine);
  // An element with no stamp of its own, such as one a script made, has its line by other means.
  const source = placed && sourceOf(placed);
  if (placed && line && source?.file === file && source?.line === line) lineSet.add(placed);

  const look = (element: Element) => looks.get(element) ?? looks.set(element, lookOf(element)).get(element);
  const likeness = (element: Element): number =>
    (lineSet.has(element) ? (lineMayBeOld ? 1.5 : 4) : 0) +
    (named.includes(element) ? 4 : 0) +
    (text && look(element)?.text === text ? 3 : 0) +
    (element === placed ? 2 : 0) +
    (element.localName === tag ? 1 : 0) +
    (classes && look(element)?.classes === classes ? 1 : 0) +
    (instance !== undefined && twins[instance] === element ? 0.5 : 0);

  let best: Element | null = null;
  let bestLikeness = 0;
  for (const candidate of new Set([...onLine, ...named, placed, ...inFile])) {
    const score = candidate ? likeness(candidate) : 0;
    if (candidate && score > bestLikeness) [best, bestLikeness] = [candidate, score];
  }
  if (!best || bestLikeness < MATCH_THRESHOLD) return null;
  if (!strict) return best;
  const found = sourceOf(best);
  return (found && !found.unsettled ? found.file === file : textOf(best) === text) ? best : null;
}
