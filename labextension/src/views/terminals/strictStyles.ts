/** xterm.js writes <style> elements and style attributes, which the shell's content policy refuses. */
import type { Terminal } from '@xterm/xterm';

interface Internals {
  _core: { _renderService: { _renderer: { value: { _rowFactory: { _document: object } } } } };
}

function setAttribute(this: HTMLElement, name: string, value: string): void {
  if (name === 'style') this.style.cssText = value;
  else Element.prototype.setAttribute.call(this, name, value);
}

/** Opens `terminal` with styles that go through the CSS object model. Returns the way to drop them. */
export function openWithStrictStyles(terminal: Terminal, element: HTMLElement): () => void {
  const root = element.getRootNode();
  const owner = root instanceof ShadowRoot ? root : document;
  const create = (tag: string): HTMLElement => document.createElementNS('http://www.w3.org/1999/xhtml', tag);
  const sheets: CSSStyleSheet[] = [];
  const styleStandIn = (): HTMLElement => {
    const sheet = new CSSStyleSheet();
    sheets.push(sheet);
    owner.adoptedStyleSheets.push(sheet);
    return Object.defineProperty(create('template'), 'textContent', { set: (text: string) => sheet.replaceSync(text) });
  };

  // Its `documentOverride` option reaches neither the scroll bar's styles nor the rows' 24-bit colours.
  Object.assign(document, { createElement: (tag: string) => (tag === 'style' ? styleStandIn() : create(tag)) });
  try {
    terminal.open(element);
  } finally {
    Reflect.deleteProperty(document, 'createElement');
  }
  (terminal as unknown as Internals)._core._renderService._renderer.value._rowFactory._document = {
    createElement: (tag: string) => Object.assign(create(tag), { setAttribute }),
  };
  return () => void (owner.adoptedStyleSheets = owner.adoptedStyleSheets.filter((one) => !sheets.includes(one)));
}
