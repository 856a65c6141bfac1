/**
 * Copies the visible page into an SVG image. Loaded on first use.
 * The framing view turns it into pixels, because the app's own policy may forbid data: images.
 */
import { domToForeignObjectSvg } from 'modern-screenshot';
import { isElement, isForeignFrame, OVERLAY_TAG } from './nodes';
import { canBeEmptied, CROWD_STYLE, isCrowd, sideOf, spareRowHeight, styleInCrowd, type Band } from './offscreen';
import { backdrop, pageBackground } from './page';
import type { Capture } from './protocol';

export const RESOURCE_TIMEOUT_MS = 4000;
// eslint-disable-next-line no-control-regex -- XML cannot hold these characters
const NOT_XML = /[\u0000-\u0008\v\f\u000E-\u001F\uD800-\uDFFF\uFFFE\uFFFF]/gu;
/** The copier swaps these for other elements. */
const REPLACED = ['canvas', 'video'];
const TOP_LAYER = ':popover-open, dialog:modal';
const HATCHING = 'repeating-linear-gradient(135deg, #8883 0 6px, #8881 6px 12px)';

function isHtml(node: Node): node is HTMLElement {
  return isElement(node) && node.namespaceURI === document.documentElement.namespaceURI;
}

/** The first or the last child that takes up room in the flow. */
function edgeChild(element: Element, side: 'top' | 'bottom'): Element | null {
  const { firstElementChild, lastElementChild } = element.shadowRoot ?? element;
  let child = side === 'top' ? firstElementChild : lastElementChild;
  while (child && (!child.getClientRects().length || /absolute|fixed/.test(getComputedStyle(child).position))) {
    child = side === 'top' ? child.nextElementSibling : child.previousElementSibling;
  }
  return child;
}

/** The largest margin on one side, among the element and the children whose margins collapse through it. */
function collapsedMargin(element: Element, side: 'top' | 'bottom'): number {
  const style = getComputedStyle(element);
  const margin = parseFloat(style.getPropertyValue(`margin-${side}`));
  const child = ['block', 'list-item'].includes(style.display) && edgeChild(element, side);
  if (!child) return margin;
  const flush = Math.abs(child.getBoundingClientRect()[side] - element.getBoundingClientRect()[side]) < 0.5;
  const inner = flush ? collapsedMargin(child, side) : 0;
  return inner > 0 ? Math.max(margin, inner) : margin;
}

function isOneLine(element: Element): boolean {
  const contents = new Range();
  contents.selectNodeContents(element);
  const { height } = contents.getBoundingClientRect();
  return height > 0 && height < 1.8 * parseFloat(getComputedStyle(element).fontSize);
}

/** The copier gives every element its measured size. That has side effects, which would move things off their mark. */
function keepLayout(original: Element, { style }: HTMLElement): void {
  // A set height stops margins from collapsing, and so does leaving the children out.
  if ((original.shadowRoot ?? original).firstElementChild) {
    style.marginTop = `${collapsedMargin(original, 'top')}px`;
    style.marginBottom = `${collapsedMargin(original, 'bottom')}px`;
  }
  // Text in an image is a little wider or narrower, and a box that fitted it exactly would wrap it.
  if (original.firstChild && isOneLine(original)) style.setProperty('text-wrap-mode', 'nowrap');
  style.setProperty('scrollbar-width', 'none');
}

/** Puts the copy in a window-sized scroll port, where fixed and sticky elements land as on screen. */
function frameAsViewport(page: HTMLElement, width: number, height: number): void {
  const body = page.querySelector('body');
  if (body) body.style.transform = getComputedStyle(document.body).transform;
  Object.assign(page.style, { position: 'relative', overflow: 'visible', margin: `${-scrollY}px 0 0 ${-scrollX}px` });
  page.style.setProperty('height', getComputedStyle(document.documentElement).height, 'important');
  const port = document.createElement('div');
  const background = backdrop();
  Object.assign(port.style, { width: `${width}px`, height: `${height}px`, overflow: 'hidden', background });
  page.replaceWith(port);
  port.append(page);
}

/** Only attributes survive in an image. */
function keepState(original: HTMLElement, copy: HTMLElement): void {
  if (original.localName === 'option') copy.toggleAttribute('selected', (original as HTMLOptionElement).selected);
  if (original.localName === 'input') copy.toggleAttribute('checked', (original as HTMLInputElement).checked);
  if (original.matches(':popover-open')) copy.removeAttribute('popover');
}

/** An image has no top layer, and hides every popover. So their copies go last, where they stand on the screen. */
function lift(original: HTMLElement, copy: HTMLElement, port: Element): void {
  const { x, y } = original.getBoundingClientRect();
  const fixed = 'position:fixed;z-index:2147483647;margin:0;transform:none;translate:none;position-area:none';
  const veil = document.createElement('div');
  veil.style.cssText = `${fixed};inset:0;background:${getComputedStyle(original, '::backdrop').backgroundColor}`;
  copy.style.cssText += `;${fixed};place-self:auto;inset:${y}px auto auto ${x}px`;
  port.append(veil, copy);
}

/** The copier puts a frame's <html> in the frame's place, and then gives it the frame's styles. Its own go one level in. */
function nestPage(copy: HTMLElement): void {
  const page = document.createElement('div');
  page.style.cssText = `all:initial;display:block;${copy.style.cssText};overflow:visible`;
  page.append(...copy.childNodes);
  copy.replaceChildren(page);
  copy.removeAttribute('style');
}

function actAsFrame(frame: HTMLIFrameElement, { style }: HTMLElement): void {
  const computed = getComputedStyle(frame);
  // These may be a frame's defaults, which the copier leaves out.
  for (const side of ['top', 'right', 'bottom', 'left']) {
    style.setProperty(`border-${side}`, computed.getPropertyValue(`border-${side}`));
  }
  style.display = computed.display === 'inline' ? 'inline-block' : computed.display;
  Object.assign(style, { overflow: 'hidden', contain: 'paint' });
  style.backgroundColor = (frame.contentDocument && pageBackground(frame.contentDocument)) ?? computed.backgroundColor;
  if (isForeignFrame(frame)) style.backgroundImage = HATCHING;
}

function maskSecrets(copy: Node, redact: (text: string) => string): void {
  for (const child of copy.childNodes) {
    const masked = child.nodeValue && redact(child.nodeValue);
    if (masked !== child.nodeValue) child.nodeValue = masked;
  }
  if (isElement(copy) && copy.localName === 'input')
    copy.setAttribute('value', redact(copy.getAttribute('value') ?? ''));
}

export function serialize(svg: SVGElement): string {
  return new XMLSerializer().serializeToString(svg).replace(NOT_XML, '');
}

/** Computed values need no variables, and a theme's hundreds of them would be copied to every element. */
export function copiedProperties(): string[] {
  return [...getComputedStyle(document.documentElement)].filter((name) => !name.startsWith('--'));
}

/** `kept` has the marked elements and their ancestors, which are copied even when they are out of sight. */
export async function capture(
  kept: Set<Element>,
  redact: (text: string) => string,
  band: Band = { top: 0, bottom: innerHeight },
): Promise<Pick<Capture, 'svg' | 'width' | 'height'>> {
  const [width, height] = [innerWidth, band.bottom];
  // The copier names an original before its children and its copy after them, so a stack pairs the two.
  const originals: HTMLElement[] = [];
  const lifted: [original: HTMLElement, copy: HTMLElement][] = [];
  const nested = new WeakSet<Node>();
  const latestCopies = new Map<Element | null, HTMLElement>();
  const crowds = new Set<Element | null>();
  const svg = await domToForeignObjectSvg(document.documentElement, {
    // Without the scroll bar, as the page is laid out.
    width: document.documentElement.clientWidth,
    height,
    timeout: RESOURCE_TIMEOUT_MS,
    includeStyleProperties: copiedProperties(),
    features: { restoreScrollPosition: true },
    filter: (node) => {
      const parent = node.parentElement;
      if (parent && canBeEmptied(parent, band) && !kept.has(parent)) return false;
      if (!isHtml(node)) return true;
      if (node.localName === OVERLAY_TAG || node.localName === 'noscript') return false;
      if (crowds.has(parent) && !kept.has(node) && sideOf(node, band)) return false;
      const rowBefore = parent && latestCopies.get(parent);
      const spare = rowBefore && !kept.has(node) ? spareRowHeight(node, band) : 0;
      if (rowBefore && spare) {
        rowBefore.style.height = rowBefore.style.blockSize = `${parseFloat(rowBefore.style.height) + spare}px`;
        return false;
      }
      if (isCrowd(node)) crowds.add(node);
      if (!REPLACED.includes(node.localName)) originals.push(node);
      return true;
    },
    onCloneEachNode: (copy) => {
      if (isHtml(copy) && copy.localName === 'textarea') copy.textContent = copy.getAttribute('value');
      maskSecrets(copy, redact);
      const original = originals.at(-1);
      if (!original || !isHtml(copy)) return;
      const isFrame = original.localName === 'iframe';
      if (isFrame && copy.localName === 'html' && !nested.has(copy)) {
        nested.add(copy);
        return nestPage(copy);
      }
      if (copy.localName !== original.localName && !nested.has(copy)) return;
      originals.pop();
      latestCopies.set(original.parentElement, copy);
      keepLayout(original, copy);
      keepState(original, copy);
      if (crowds.has(original)) copy.style.cssText += CROWD_STYLE;
      if (crowds.has(original.parentElement))
        copy.style.cssText += styleInCrowd(original, original.parentElement as HTMLElement);
      if (original.ownerDocument === document && original.matches(TOP_LAYER)) lifted.unshift([original, copy]);
      if (isFrame) actAsFrame(original as HTMLIFrameElement, copy);
    },
  });
  const page = svg.querySelector<HTMLElement>('foreignObject > *');
  if (page) frameAsViewport(page, width, height);
  for (const pair of lifted) if (page?.parentElement) lift(...pair, page.parentElement);
  svg.setAttribute('width', String(width));
  svg.removeAttribute('viewBox');
  return { svg: serialize(svg), width, height };
}
