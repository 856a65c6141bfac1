/** The one style sheet of all views. A constructed sheet needs no `unsafe-inline`, and also reaches a shadow root. */
const sheet = new CSSStyleSheet();
const texts = new Set<string>();

/** Called at the top of a view's module, so that its styles load with it. */
export function addStyles(...added: string[]): void {
  const known = texts.size;
  for (const text of added) texts.add(text);
  if (texts.size > known) sheet.replaceSync([...texts].join('\n'));
}

export function adoptStyles(element: HTMLElement): void {
  const root = element.getRootNode();
  const owner = root instanceof ShadowRoot ? root : document;
  if (!owner.adoptedStyleSheets.includes(sheet)) owner.adoptedStyleSheets.push(sheet);
}
