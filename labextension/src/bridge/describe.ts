/** What a task records of a pick. */
import { panesAround, rectOf } from './geometry';
import { locatorOf } from './locate';
import { maskedQuote } from './masking';
import { isForeignFrame, OVERLAY_TAG } from './nodes';
import { colorScheme, currentRoute, prefersDark } from './page';
import { figureOf, type Placed } from './placing';
import { HTML_LIMIT, type ElementSource, type Picked, type PickedElement, type Point } from './protocol';
import { lineageOf } from './roots';
import { findSecrets, redact } from './secrets';
import { resolveSource, sourceOf } from './source';
import { fragmentUrlOf } from './source/fragments';
import type { Source } from './source/model';
import { classesOf } from './source/python-stamps';
import { withUses } from './source/uses';
import { clip, quoteOf, shortened } from './text';

/** More than a task keeps, so that the view finds an earlier page's password in it whole. */
const SENT_CONTEXT = 500;
const HOVER_DEPTH = 5;
/** Never typed, and masking them would betray a password such as "password". */
const NAMING_ATTRIBUTES = ['type', 'name', 'id', 'class', 'for', 'autocomplete'];

export function renderedHtml(element: Element, deep = true): string {
  // A document with no window runs nothing and fetches nothing for the copy.
  const copy = document.implementation.createHTMLDocument().importNode(element, deep);
  copy.querySelector(OVERLAY_TAG)?.remove();
  for (const node of [copy, ...copy.querySelectorAll('*')]) {
    if (node.matches('input[type=password i], input[type=hidden i]')) node.removeAttribute('value');
    if (node.classList.length) node.setAttribute('class', classesOf(node).join(' '));
    for (const attribute of [...node.attributes]) {
      if (attribute.name.startsWith('data-annotask-')) node.removeAttributeNode(attribute);
      else if (!NAMING_ATTRIBUTES.includes(attribute.name)) attribute.value = redact(attribute.value);
    }
    for (const child of node.childNodes) if (child.nodeValue) child.nodeValue = redact(child.nodeValue);
  }
  return clip(copy.outerHTML, HTML_LIMIT);
}

function portable(source: Source | undefined, picked: Element): ElementSource | undefined {
  if (!source) return undefined;
  const { element, sourceTag, ...rest } = source;
  return { ...rest, sourceTag: element === picked ? sourceTag : undefined };
}

function describeElement(element: Element): PickedElement {
  return {
    locator: locatorOf(element),
    source: portable(sourceOf(element), element),
    fragmentUrl: fragmentUrlOf(element),
    html: renderedHtml(element),
    rect: rectOf(element),
    isForeignFrame: isForeignFrame(element),
  };
}

export function describe(id: number, placed: Placed, point: Point, hovered: Element | null): Picked | null {
  findSecrets();
  const elements = placed.elements.filter((element) => element !== null);
  const [first, ...others] = elements.map(describeElement);
  if (!first) return null;
  const { tool, ends, area, range } = placed;
  const quote = range ? shortened(maskedQuote(quoteOf(range), redact), SENT_CONTEXT) : undefined;
  return {
    id,
    shape: { tool, ends, area, quote },
    elements: [first, ...others],
    figure: figureOf(placed),
    hovered: hovered ? lineageOf(hovered).slice(0, HOVER_DEPTH).map(locatorOf) : undefined,
    route: currentRoute(),
    viewport: { width: innerWidth, height: innerHeight },
    colorScheme: colorScheme(),
    prefersDark: prefersDark(),
    point,
    scroll: panesAround(elements[0] ?? null).map((pane) => ({ x: pane.scrollLeft, y: pane.scrollTop })),
  };
}

export async function resolveSources({ elements }: Placed): Promise<(ElementSource | undefined)[]> {
  const present = elements.filter((element) => element !== null);
  const sources = await withUses(await Promise.all(present.map(resolveSource)));
  return present.map((element, index) => portable(sources[index], element));
}
