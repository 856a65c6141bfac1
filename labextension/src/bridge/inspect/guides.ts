/** Draws the selected element's margin and padding, the other instances of its line, and flex and grid guides. */
import { union } from '../figure';
import { rectOf } from '../geometry';
import { parentOf } from '../nodes';
import type { Overlay } from '../overlay';
import type { Rect } from '../protocol';
import { SIDES } from './model';

const SVG = 'http://www.w3.org/2000/svg';
const DRAWN_LIMIT = 200;
const line = (colour: string, more = ''): string => `stroke: ${colour}; stroke-width: calc(1px * var(--zoom)); ${more}`;
/** Bottom first. The content itself is left clear, so that its colours can be judged. */
const LAYERS = {
  margin: 'fill: #f59e0b38; fill-rule: evenodd; stroke: none',
  padding: 'fill: #22c55e33; fill-rule: evenodd; stroke: none',
  gaps: 'fill: #a855f733; stroke: none',
  tracks: line('#a855f7', 'stroke-dasharray: 4 3'),
  instances: line('#2563eb', 'stroke-dasharray: 3 3'),
  selected: 'stroke: #2563eb; stroke-width: calc(1.5px * var(--zoom))',
};

type Layer = keyof typeof LAYERS;
type Span = [start: number, size: number];

export interface Drawn {
  /** The margin, the padding and the other instances. */
  box: boolean;
  /** Flex and grid. */
  layout: boolean;
}

function inset({ x, y, w, h }: Rect, style: CSSStyleDeclaration, property: string, sign = 1): Rect {
  const [top = 0, right = 0, bottom = 0, left = 0] = SIDES.map(
    (side) => sign * (parseFloat(style.getPropertyValue(property.replace('*', side))) || 0),
  );
  return { x: x + left, y: y + top, w: w - left - right, h: h - top - bottom };
}

function boxesOf(element: Element): Record<'margin' | 'border' | 'padding' | 'content', Rect> {
  const [border, style] = [rectOf(element), getComputedStyle(element)];
  const padding = inset(border, style, 'border-*-width');
  return { margin: inset(border, style, 'margin-*', -1), border, padding, content: inset(padding, style, 'padding-*') };
}

/** Where a grid's tracks lie along one axis, once `align` has shared out the room that they leave. */
function tracksOf(template: string, gapText: string, align: string, [start, room]: Span): Span[] {
  const sizes = [...template.replace(/\[.*?\]/g, '').matchAll(/([\d.]+)px/g)].map(([, size]) => Number(size));
  const gap = (parseFloat(gapText) || 0) * (gapText.endsWith('%') ? room / 100 : 1);
  const count = sizes.length;
  const free = room - sizes.reduce((sum, size) => sum + size, 0) - gap * (count - 1);
  const shares: Record<string, [before: number, between: number]> = {
    center: [1 / 2, 0],
    end: [1, 0],
    'flex-end': [1, 0],
    'space-between': [0, 1 / Math.max(1, count - 1)],
    'space-around': [1 / count / 2, 1 / count],
    'space-evenly': [1 / (count + 1), 1 / (count + 1)],
  };
  const [before, between] = shares[align] ?? [0, 0];
  let next = start + free * before;
  return sizes.slice(0, DRAWN_LIMIT).map((size) => {
    const span: Span = [next, size];
    next += size + gap + free * between;
    return span;
  });
}

function gapsBetween(spans: Span[]): Span[] {
  return spans.flatMap(([start, size], index): Span[] => {
    const [next] = spans[index + 1] ?? [start];
    return next > start + size ? [[start + size, next - start - size]] : [];
  });
}

function gridGuides(grid: Element, style: CSSStyleDeclaration): Partial<Record<Layer, Rect[]>> {
  const box = boxesOf(grid).content;
  const [left, top] = [box.x - grid.scrollLeft, box.y - grid.scrollTop];
  const columns = tracksOf(style.gridTemplateColumns, style.columnGap, style.justifyContent, [left, box.w]);
  const rows = tracksOf(style.gridTemplateRows, style.rowGap, style.alignContent, [top, box.h]);
  const column = ([x, w]: Span): Rect => ({ ...box, x: style.direction === 'rtl' ? 2 * left + box.w - x - w : x, w });
  const row = ([y, h]: Span): Rect => ({ ...box, y, h });
  return {
    tracks: [...columns.map(column), ...rows.map(row)],
    gaps: [...gapsBetween(columns).map(column), ...gapsBetween(rows).map(row)],
  };
}

function flexGuides(container: Element, style: CSSStyleDeclaration): Partial<Record<Layer, Rect[]>> {
  const isInFlow = (item: Element): boolean =>
    item.checkVisibility() && !/absolute|fixed/.test(getComputedStyle(item).position);
  const items = [...container.children]
    .slice(0, DRAWN_LIMIT)
    .filter(isInFlow)
    .map((item) => boxesOf(item).margin);
  const [at, size] = style.flexDirection.startsWith('row') ? (['x', 'w'] as const) : (['y', 'h'] as const);
  const isReversed = style.flexDirection.endsWith('reverse') !== (at === 'x' && style.direction === 'rtl');
  if (isReversed) items.reverse();
  const gaps = items.slice(1).flatMap((next, index) => {
    const item = items[index] ?? next;
    const both = union([item, next]) ?? item;
    const end = item[at] + item[size];
    return next[at] > end ? [{ ...both, [at]: end, [size]: next[at] - end }] : [];
  });
  return { tracks: [boxesOf(container).content, ...items], gaps };
}

/** Of the element if it lays out its children, and else of the parent that lays it out. */
function layoutGuides(element: Element): Partial<Record<Layer, Rect[]>> {
  for (const container of [element, parentOf(element)]) {
    const style = container && getComputedStyle(container);
    if (container && style?.display.endsWith('grid')) return gridGuides(container, style);
    if (container && style?.display.endsWith('flex')) return flexGuides(container, style);
  }
  return {};
}

export class Guides {
  private readonly paths: [Layer, SVGPathElement][];

  constructor(private readonly overlay: Overlay) {
    const { group } = overlay.addDrawing('inspected');
    this.paths = Object.entries(LAYERS).map(([layer, style]) => {
      const path = group.appendChild(document.createElementNS(SVG, 'path'));
      path.classList.add(layer);
      path.style.cssText = style;
      return [layer as Layer, path];
    });
  }

  show(element: Element | null, instances: Element[], drawn: Drawn): void {
    const rects: Partial<Record<Layer, Rect[]>> = element && drawn.layout ? layoutGuides(element) : {};
    if (element) {
      const { margin, border, padding, content } = boxesOf(element);
      const others = instances.slice(0, DRAWN_LIMIT).filter((other) => other !== element);
      rects.selected = [border];
      if (drawn.box)
        Object.assign(rects, { margin: [margin, border], padding: [padding, content], instances: others.map(rectOf) });
      this.overlay.attach();
    }
    for (const [layer, path] of this.paths) {
      path.setAttribute('d', (rects[layer] ?? []).map(({ x, y, w, h }) => `M${x} ${y}h${w}v${h}h${-w}z`).join(''));
    }
  }
}
