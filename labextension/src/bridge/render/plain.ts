/** Builds the palette's elements and layouts. Styles are set as properties, which a strict policy allows. */
import { ELEMENTS, type Props } from './samples';

const CELL = 'min-width:72px;height:56px;border:1px dashed #888;border-radius:4px;background:#8882';
const MOST_CELLS = 48;

function make(tag: string, ...children: (Node | string)[]): HTMLElement {
  const element = document.createElement(tag);
  element.append(...children);
  return element;
}

function cell(...content: string[]): HTMLElement {
  const box = make('div', ...content);
  box.style.cssText = CELL;
  return box;
}

function contentOf(tag: string, items: string[]): HTMLElement[] {
  if (tag !== 'table') return items.map((item) => make(tag === 'select' ? 'option' : 'li', item));
  const row = (): HTMLElement => make('tr', ...items.map(() => make('td', '…')));
  return [make('thead', make('tr', ...items.map((item) => make('th', item)))), make('tbody', row(), row())];
}

/** A sketch may come from a cloned project, so only the palette's own tags and attributes are built. */
export function buildElement(tag: string, { text = '', items, ...attributes }: Props): HTMLElement {
  const samples = ELEMENTS.filter((sample) => sample.tag === tag);
  if (!samples.length) throw new Error(`The palette has no <${tag}>.`);
  if (tag === 'img') {
    const box = cell(typeof attributes.alt === 'string' ? attributes.alt : '');
    box.style.cssText += ';display:grid;place-items:center;height:180px';
    return box;
  }
  const listed = typeof items === 'string' ? items.split(',').map((item) => item.trim()) : undefined;
  const element = make(tag, ...(listed ? contentOf(tag, listed) : [String(text)]));
  for (const [name, value] of Object.entries(attributes)) {
    if (value !== false && samples.some(({ props }) => name in props)) element.setAttribute(name, String(value));
  }
  return element;
}

export function buildLayout({ cells, ...css }: Props): HTMLElement {
  const element = make('div', ...Array.from({ length: Math.min(Number(cells) || 1, MOST_CELLS) }, () => cell()));
  for (const [name, value] of Object.entries(css)) {
    if (/^(display|gap|(flex|grid|justify)-.*)$/.test(name)) element.style.setProperty(name, String(value));
  }
  return element;
}
