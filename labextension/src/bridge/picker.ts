/** The pointing tools: they show what is under the pointer, turn presses into a pick, and keep them from the app. */
import { between, elementAround, elementAt, elementsWithin, rectOf, rowsWithin, scrollersOf } from './geometry';
import { Hover } from './hover';
import { isForeignFrame } from './nodes';
import { onLayout, type Drawing, type Overlay } from './overlay';
import { areaOf, figureOf, pointIn, shareOf, type Placed } from './placing';
import { SELECTION_LIMIT, type Figure, type Point, type Rect, type Tool } from './protocol';
import { allRoots, listenEverywhere } from './roots';
import { sourceOf } from './source';
import { caretAt, elementOf, linesOf, rangeBetween, takeSelection, wordAt, type Caret } from './text';

const PRESS_EVENTS = [
  'pointerdown',
  'pointerup',
  'mousedown',
  'mouseup',
  'touchstart',
  'touchend',
  'click',
  'auxclick',
  'dblclick',
  'contextmenu',
] as const;
/** A press that moves less than this is a click. */
const DRAG_PX = 6;

/** Where a drag or an arrow began. It is held to its element, so the page may scroll meanwhile. */
interface Start {
  element: Element;
  share: Point;
  caret: Caret | null;
}

/** What a region is about: the one element in it, the first of a list's rows, or else the element around it. */
function subjectIn(area: Rect): Element {
  const [only, ...more] = elementsWithin(area);
  if (only && !more.length) return only;
  const rows = rowsWithin(area);
  const kinds = rows.map((row) => {
    const { file, line } = sourceOf(row) ?? {};
    // A loop's rows share a line. Those written one by one are told by their list.
    return row.matches('li, tr') ? row.parentElement : `${row.localName} ${file}:${line}`;
  });
  return (new Set(kinds).size === 1 && rows[0]) || elementAround(area);
}

function regionPick(region: Rect, element: Element): Placed {
  return { tool: 'region', elements: [element], area: areaOf(region, element) };
}

export class Picker {
  picked: Placed | null = null;
  private tool: Tool | null = null;
  private pointer: Point | null = null;
  private press: Start | null = null;
  /** The tail of an arrow that is made with two clicks. */
  private tail: Start | null = null;
  /** The text that the drag has covered. */
  private covered: Range | null = null;
  /** Covers the page, so that no `:hover` style ends up in the before picture. */
  private readonly glass: HTMLElement;
  private readonly hover: Hover;
  private readonly drawing: Drawing;
  private readonly redraw = onLayout(() => this.draw());

  constructor(
    private readonly overlay: Overlay,
    private readonly onPick: (picked: Placed | null, point: Point) => void,
  ) {
    this.glass = overlay.add('div', 'glass');
    this.drawing = overlay.addDrawing('picked');
    this.hover = new Hover(overlay);
    // The bridge is the page's first script, so these run before any listener of the app's.
    for (const type of PRESS_EVENTS) {
      addEventListener(type, (event) => this.onPress(event), { capture: true, passive: false });
    }
    addEventListener('pointermove', (event) => this.point({ x: event.clientX, y: event.clientY }), true);
    listenEverywhere(['pointerout'], (event) => event.view === window && !event.relatedTarget && this.point(null));
    this.glass.addEventListener('wheel', (event) => this.onWheel(event), { passive: false });
  }

  setTool(tool: Tool | null): void {
    if (tool === this.tool) return;
    this.tool = tool;
    this.picked = this.press = this.tail = this.covered = null;
    this.glass.hidden = !tool;
    this.glass.dataset.tool = tool ?? '';
    allRoots();
    if (tool) this.overlay.raise();
    else this.overlay.lower();
    const range = tool === 'highlight' && takeSelection();
    if (range) this.pick({ tool, elements: [elementOf(range)], range }, linesOf(range)[0] ?? { x: 0, y: 0 });
    this.redraw();
  }

  private point(pointer: Point | null): void {
    this.pointer = pointer;
    if (this.tool) this.redraw();
  }

  private pick(picked: Placed | null, point: Point): void {
    this.picked = picked;
    this.point(null);
    this.onPick(picked, { x: point.x, y: point.y });
  }

  private caretAt(point: Point): Caret | null {
    this.glass.hidden = true;
    const caret = caretAt(point);
    this.glass.hidden = false;
    return caret;
  }

  private onPress(event: Event): void {
    if (!this.tool) return;
    event.preventDefault();
    event.stopImmediatePropagation();
    if (!(event instanceof PointerEvent) || event.button !== 0) return;
    const point = { x: event.clientX, y: event.clientY };
    if (event.type === 'pointerdown') {
      const element = elementAt(point);
      const caret = this.tool === 'highlight' ? this.caretAt(point) : null;
      this.press = element && { element, share: shareOf(point, element), caret };
    }
    if (event.type !== 'pointerup' || !this.press) return;
    const picked = this.finish(this.press, point, event.shiftKey);
    this.press = this.covered = null;
    if (picked) this.pick(picked.elements.length ? picked : null, point);
    this.redraw();
  }

  /** The area that a press has been dragged over, or null while it is still a click. */
  private dragged({ element, share }: Start, point: Point): Rect | null {
    const area = between(pointIn(rectOf(element), share), point);
    return Math.hypot(area.w, area.h) >= DRAG_PX ? area : null;
  }

  private cover({ caret }: Start, point: Point): Range | null {
    const end = this.caretAt(point);
    if (caret && end) this.covered = rangeBetween(caret, end) ?? this.covered;
    return this.covered;
  }

  /** What a press picks, if it picks anything yet. */
  private finish(press: Start, point: Point, adding: boolean): Placed | null {
    const area = this.dragged(press, point);
    const element = (area && elementAt(point)) ?? press.element;
    const { tool } = this;
    if (tool === 'arrow') {
      const tail = this.tail ?? (area && press);
      this.tail = tail ? null : press;
      return tail && { tool, elements: [tail.element, element], ends: [tail.share, shareOf(point, element)] };
    }
    if (tool === 'select' || (tool === 'pin' && adding && this.picked)) {
      const chosen = this.picked?.elements ?? [];
      const toggled = chosen.includes(element) ? chosen.filter((other) => other !== element) : [...chosen, element];
      const elements = area ? [...new Set([...chosen, ...elementsWithin(area)])] : toggled;
      return { tool: 'select', elements: elements.slice(0, SELECTION_LIMIT) };
    }
    if (tool === 'region' && area && Math.min(area.w, area.h) >= DRAG_PX) {
      return regionPick(area, subjectIn(area));
    }
    if (tool === 'region' || isForeignFrame(element)) return regionPick(rectOf(element), element);
    if (tool === 'pin') return { tool, elements: [element] };
    const range = area ? this.cover(press, point) : press.caret && wordAt(press.caret);
    return range && { tool: 'highlight', elements: [elementOf(range)], range };
  }

  /** The glass would only ever scroll the page, so pass the wheel to the pane under it. */
  private onWheel(event: WheelEvent): void {
    for (const pane of scrollersOf(elementAt({ x: event.clientX, y: event.clientY })).slice(0, -1)) {
      const { scrollLeft, scrollTop } = pane;
      pane.scrollBy({ left: event.deltaX, top: event.deltaY, behavior: 'instant' });
      if (pane.scrollLeft !== scrollLeft || pane.scrollTop !== scrollTop) return event.preventDefault();
    }
  }

  /** What a gesture that is under way has drawn so far. */
  private sketch(): Figure | null {
    const { tool, press } = this;
    const start = this.tail ?? press;
    if (!start || tool === 'pin') return null;
    const rect = rectOf(start.element);
    const from = pointIn(rect, start.share);
    const pointer = this.pointer ?? from;
    const area = this.dragged(start, pointer);
    if (tool === 'arrow') return { boxes: [rect], arrow: area ? [from, pointer] : undefined };
    if (!area) return null;
    if (tool !== 'highlight') return { ...(tool === 'select' && this.picked && figureOf(this.picked)), region: area };
    const range = this.cover(start, pointer);
    return { lines: range ? linesOf(range) : [] };
  }

  private draw(): void {
    if (this.tool) this.overlay.keepRaised();
    const sketch = this.sketch();
    const hovering = this.tool && this.pointer && (!sketch || this.tool === 'arrow');
    const hovered = hovering && this.pointer ? elementAt(this.pointer) : null;
    const figure = sketch ?? (this.picked ? figureOf(this.picked) : {});
    this.hover.show(this.picked?.elements.includes(hovered) ? null : hovered, this.tool !== 'highlight');
    this.drawing.show(figure);
  }
}
