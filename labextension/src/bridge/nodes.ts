/** Shadow roots and frames. A frame has classes of its own, so nothing here is tested with `instanceof`. */

export const OVERLAY_TAG = 'annotask-overlay';

export type Root = Document | ShadowRoot;

export function isElement(target: EventTarget | null | undefined): target is Element {
  return (target as Node | null | undefined)?.nodeType === Node.ELEMENT_NODE;
}

/** What is inside a shadow host or a frame, if the page may look. */
export function rootIn(element: Element): Root | null {
  if (element.localName === OVERLAY_TAG) return null;
  return element.localName === 'iframe' ? (element as HTMLIFrameElement).contentDocument : element.shadowRoot;
}

export function isForeignFrame(element: Element): boolean {
  return element.localName === 'iframe' && !rootIn(element);
}

/** The shadow host or the frame that holds a root. */
export function holderOf(root: Root): Element | null {
  if (root === document) return null;
  return root.nodeType === Node.DOCUMENT_NODE
    ? ((root as Document).defaultView?.frameElement ?? null)
    : (root as ShadowRoot).host;
}

/** Across the edge of a shadow root or a same-origin frame too. */
export function parentOf(element: Element): Element | null {
  return element.parentElement ?? holderOf(element.getRootNode() as Root) ?? null;
}

/** React's own record of an element. React 16 gives the key another name. */
export function fiberOf<Fiber>(element: Element): Fiber | undefined {
  const key = Object.keys(element).find((name) => /^__react(Fiber|InternalInstance)\$/.test(name));
  return key ? (Reflect.get(element, key) as Fiber) : undefined;
}
