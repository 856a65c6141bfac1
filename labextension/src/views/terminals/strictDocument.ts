/** xterm.js writes <style> elements and style attributes, which the shell's content policy refuses. */

/** `document`, but with styles that go through the CSS object model. Call `release` to drop them. */
export function strictDocument(element: HTMLElement): { document: Document; release: () => void } {
  const root = element.getRootNode();
  const owner = root instanceof ShadowRoot ? root : document;
  const sheets: CSSStyleSheet[] = [];

  function styleStandIn(): HTMLElement {
    const sheet = new CSSStyleSheet();
    sheets.push(sheet);
    owner.adoptedStyleSheets.push(sheet);
    const set = (text: string): void => sheet.replaceSync(text);
    return Object.defineProperty(document.createElement('template'), 'textContent', { set });
  }

  function setAttribute(this: HTMLElement, name: string, value: string): void {
    if (name === 'style') this.style.cssText = value;
    else Element.prototype.setAttribute.call(this, name, value);
  }

  const createElement = (tag: string): HTMLElement =>
    tag === 'style' ? styleStandIn() : Object.assign(document.createElement(tag), { setAttribute });

  return {
    document: new Proxy(document, {
      get(target, name) {
        const value: unknown = name === 'createElement' ? createElement : Reflect.get(target, name);
        return typeof value === 'function' ? (value.bind(target) as unknown) : value;
      },
    }),
    release: () => void (owner.adoptedStyleSheets = owner.adoptedStyleSheets.filter((one) => !sheets.includes(one))),
  };
}
