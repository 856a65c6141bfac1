/** Between what a task stores of its target and the live elements that the target stands on. */
import { boundsOf, overlap, union } from './figure';
import { portOf, rectOf } from './geometry';
import { locate, type Looks } from './locate';
import type { Figure, Point, Rect, Target } from './protocol';
import { findQuote, linesOf } from './text';

export interface Placed extends Pick<Target, 'tool' | 'ends' | 'area'> {
  /** In the order of the target's locators. Null where one was not found. */
  elements: (Element | null)[];
  range?: Range | null;
}

export function place({ tool, locator, others = [], ends, area, quote }: Target, looks?: Looks): Placed {
  const elements = [locator, ...others].map((each) => locate(each, looks));
  return { tool, ends, area, elements, range: quote && elements[0] ? findQuote(quote, elements[0]) : null };
}

/** A point as shares of the element's width and height. */
export function shareOf(point: Point, element: Element): Point {
  const { x, y, w, h } = rectOf(element);
  return { x: w && (point.x - x) / w, y: h && (point.y - y) / h };
}

export function pointIn({ x, y, w, h }: Rect, share: Point): Point {
  return { x: x + share.x * w, y: y + share.y * h };
}

/** Across, as shares of the element's width. Down, in pixels: an element grows taller with what is added to it. */
export function areaOf(region: Rect, element: Element): Rect {
  const { x, y, w } = rectOf(element);
  return { x: w && (region.x - x) / w, w: w && region.w / w, y: region.y - y, h: region.h };
}

/** What a picture must show. Highlighted words need their paragraph. */
export function subjectOf(placed: Placed): Rect | null {
  const bounds = boundsOf(figureOf(placed));
  const [element] = placed.elements;
  const paragraph = placed.range && element && rectOf(element);
  return bounds && paragraph && paragraph.h < innerHeight / 2 ? union([bounds, paragraph]) : bounds;
}

/** `panes` has, for each element, the panes that can hide it. */
export function figureOf({ tool, elements, ends, area, range }: Placed, panes: Element[][] = []): Figure {
  const rects = elements.map((element) => {
    const rect = element && rectOf(element);
    return rect && (rect.w > 0 || rect.h > 0) ? rect : null;
  });
  const showing = (rect: Rect | null, index = 0): rect is Rect =>
    rect !== null && (panes[index] ?? []).every((pane) => overlap(rect, portOf(pane)));
  const [first, second] = rects;
  const boxes = rects.filter(showing);
  if (tool === 'region' && first && area) {
    const region = { x: first.x + area.x * first.w, w: area.w * first.w, y: first.y + area.y, h: area.h };
    return showing(region) ? { region } : {};
  }
  if (tool === 'arrow' && first && second && ends && boxes.length) {
    return { boxes, arrow: [pointIn(first, ends[0]), pointIn(second, ends[1])] };
  }
  if (range && !range.collapsed) return { lines: linesOf(range).filter((line) => showing(line)) };
  return { boxes };
}
