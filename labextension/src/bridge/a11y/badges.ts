/** Outlines elements on the page, each with a short label, and keeps up as they move. */
import { overlap } from '../figure';
import { panesAround, portOf, rectOf } from '../geometry';
import type { Kit } from '../kit';
import type { Rect } from '../protocol';

const SVG = 'http://www.w3.org/2000/svg';
const LABEL_HEIGHT = 18;
const LETTER_WIDTH = 6.7;

export interface Badge {
  element: Element;
  colour: string;
  label?: string;
  /** It stands out from the others. */
  strong?: boolean;
  /** A line leads from each of these to the next. */
  joined?: boolean;
}

function shape(tag: string, attributes: Record<string, string | number>, text = ''): SVGElement {
  const made = document.createElementNS(SVG, tag);
  for (const [name, value] of Object.entries(attributes)) made.setAttribute(name, String(value));
  made.textContent = text;
  return made;
}

export class Badges {
  private badges: (Badge & { panes: Element[] })[] = [];
  private readonly group: SVGElement;
  private readonly redraw: () => void;
  private readonly changes = new MutationObserver(() => this.redraw());

  constructor(private readonly kit: Pick<Kit, 'overlay' | 'onLayout'>) {
    this.group = kit.overlay.addDrawing('audit').group;
    this.redraw = kit.onLayout(() => this.draw());
  }

  show(badges: Badge[]): void {
    this.badges = badges.map((badge) => ({ ...badge, panes: panesAround(badge.element) }));
    this.changes.disconnect();
    if (badges.length) {
      this.kit.overlay.attach();
      this.changes.observe(document, { subtree: true, childList: true, attributes: true });
    }
    this.redraw();
  }

  private draw(): void {
    const placed = this.badges
      .map((badge) => ({ ...badge, rect: rectOf(badge.element) }))
      .filter(({ rect }) => rect.w > 0 || rect.h > 0);
    const seen = placed.filter(({ rect, panes }) => panes.every((pane) => overlap(rect, portOf(pane))));
    const points = placed.flatMap(({ rect, joined }) => (joined ? [rect.x, rect.y] : [])).join(' ');
    this.group.replaceChildren(
      shape('polyline', { points, stroke: '#2563eb', 'stroke-dasharray': '2 5', opacity: 0.6 }),
      ...seen.map(({ rect, colour, strong }) => this.outline(rect, colour, strong)),
      ...seen.flatMap(({ rect, colour, label }) => (label ? [this.label(rect, colour, label)] : [])),
    );
  }

  private outline({ x, y, w, h }: Rect, colour: string, strong = false): SVGElement {
    const pen = { stroke: colour, 'stroke-width': (strong ? 3 : 1.5) * this.kit.overlay.zoom };
    const fill = { fill: colour, 'fill-opacity': strong ? 0.12 : 0 };
    return shape('rect', { x: x - 2, y: y - 2, width: w + 4, height: h + 4, rx: 3, ...pen, ...fill });
  }

  private label({ x, y }: Rect, colour: string, text: string): SVGElement {
    const { zoom } = this.kit.overlay;
    const width = text.length * LETTER_WIDTH + 10;
    const left = Math.max(0, Math.min(x - 3, innerWidth - width * zoom));
    const top = Math.max(0, y - LABEL_HEIGHT * zoom);
    const label = shape('g', { transform: `translate(${left} ${top}) scale(${zoom})` });
    const font = { 'font-family': 'ui-monospace, Menlo, Consolas, monospace', 'font-size': 11 };
    label.append(
      shape('rect', { width, height: LABEL_HEIGHT, rx: 4, fill: colour, stroke: '#fff', 'stroke-width': 1 }),
      shape('text', { x: 5, y: 13, fill: '#fff', stroke: 'none', ...font }, text),
    );
    return label;
  }
}
