/** What the pointer does on the sketch. A drag is only drawn until it ends, and then it is one edit. */
import { batch, signal } from '@preact/signals';
import type { Editor } from './editor';
import { between, boundsOf, carried, encloses, keptOnPage, overlaps, resized, shifted } from './geometry';
import type { Box, Grip, Point } from './geometry';
import { Snapper, type Guides } from './snapping';

/** In screen pixels, like the two below. A shorter drag is a click. */
const SLACK = 3;
const SNAP_REACH = 6;
/** Within this of the stage's edge, a drag scrolls it. */
const SCROLL_ZONE = 28;

type Keys = Pick<PointerEvent, 'altKey' | 'shiftKey'>;

interface Gesture {
  follow: (by: Point, keys: Keys) => void;
  click?: () => void;
  finish?: (boxes: ReadonlyMap<string, Box>) => void;
}

export class Dragging {
  /** Where the dragged blocks are now. */
  readonly boxes = signal<ReadonlyMap<string, Box> | undefined>(undefined);
  /** Whether they are being moved, not resized. */
  isCarrying = false;
  readonly guides = signal<Guides>({});
  readonly marquee = signal<Box | undefined>(undefined);
  readonly zoom = signal(1);
  readonly sheet: { current: HTMLDivElement | null } = { current: null };
  readonly stage: { current: HTMLDivElement | null } = { current: null };
  /** Set during a drag: ends it with no edit. */
  cancel?: () => void;

  constructor(private readonly editor: Editor) {}

  pointOf({ clientX, clientY }: Pick<MouseEvent, 'clientX' | 'clientY'>): Point {
    const { left = 0, top = 0 } = this.sheet.current?.getBoundingClientRect() ?? {};
    return { x: (clientX - left) / this.zoom.peek(), y: (clientY - top) / this.zoom.peek() };
  }

  /** The part of the sketch that is in view. */
  visible(): Box {
    const { left = 0, top = 0, right = 0, bottom = 0 } = this.stage.current?.getBoundingClientRect() ?? {};
    return between(this.pointOf({ clientX: left, clientY: top }), this.pointOf({ clientX: right, clientY: bottom }));
  }

  onBlock(event: PointerEvent, id: string): void {
    const { editor } = this;
    const extend = event.shiftKey || event.ctrlKey || event.metaKey;
    const wasSelected = editor.selectedIds.value.has(id);
    if (!wasSelected) editor.select(extend ? [...editor.selectedIds.value, id] : [id]);
    this.isCarrying = true;
    const click = (): void => void (wasSelected && (extend ? editor.toggle(id) : editor.select([id])));
    const moving = editor.locked.value ? [] : editor.moving();
    const bounds = boundsOf(editor.standing().map(({ rect }) => rect));
    const snapper = this.snapperWithout(moving);
    const follow: Gesture['follow'] = (raw, { altKey, shiftKey }) => {
      if (moving.length === 0) return;
      const { by, guides } = altKey ? { by: raw, guides: {} } : snapper.snap(bounds, raw);
      const still = Math.abs(raw.x) > Math.abs(raw.y) ? 'y' : 'x';
      const allowed = keptOnPage(bounds, shiftKey ? { ...by, [still]: 0 } : by);
      this.guides.value = shiftKey ? { ...guides, [still]: undefined } : guides;
      this.boxes.value = new Map(moving.map(({ id, rect }) => [id, shifted(rect, allowed)]));
    };
    this.track(event, { follow, click, finish: (boxes) => editor.drop(boxes) });
  }

  onHandle(event: PointerEvent, grip: Grip): void {
    this.isCarrying = false;
    const blocks = this.editor.standing();
    const bounds = boundsOf(blocks.map(({ rect }) => rect));
    const snapper = this.snapperWithout(blocks);
    const follow: Gesture['follow'] = (raw, { altKey }) => {
      const { by, guides } = altKey ? { by: raw, guides: {} } : snapper.snap(bounds, raw, grip);
      const frame = resized(bounds, grip, by);
      this.guides.value = guides;
      this.boxes.value = new Map(blocks.map(({ id, rect }) => [id, carried(rect, bounds, frame)]));
    };
    this.track(event, { follow, finish: (boxes) => this.editor.place(boxes) });
  }

  onBackground(event: PointerEvent): void {
    const { editor } = this;
    const kept = event.shiftKey ? [...editor.selectedIds.value] : [];
    const start = this.pointOf(event);
    editor.select(kept);
    const follow = (by: Point): void => {
      const area = between(start, { x: start.x + by.x, y: start.y + by.y });
      // Touching a container is not enough, or its parts could not be taken without it.
      const taken = editor.blocks.value.filter(
        ({ rect, shell, deleted }) => !deleted && (shell ? encloses : overlaps)(area, rect),
      );
      this.marquee.value = area;
      const ids = new Set([...kept, ...taken.map(({ id }) => id)]);
      const now = editor.selectedIds.value;
      if (ids.size !== now.size || [...ids].some((id) => !now.has(id))) editor.select(ids);
    };
    this.track(event, { follow });
  }

  private snapperWithout(moving: { id: string }[]): Snapper {
    const ids = new Set(moving.map(({ id }) => id));
    const canvas = this.editor.canvas.value;
    const page = { x: 0, y: 0, width: canvas?.viewport.docWidth ?? 0, height: 0 };
    const fixed = this.editor.blocks.value.filter(({ id, deleted }) => !deleted && !ids.has(id));
    return new Snapper([page, ...fixed.map(({ rect }) => rect)], SNAP_REACH / this.zoom.peek());
  }

  private track(down: PointerEvent, gesture: Gesture): void {
    const stage = this.stage.current;
    if (!stage) return;
    const start = this.pointOf(down);
    const listening = new AbortController();
    const { signal } = listening;
    let [last, dragged, frame] = [down, false, 0];

    const follow = (): void => {
      const at = this.pointOf(last);
      batch(() => gesture.follow({ x: Math.round(at.x - start.x), y: Math.round(at.y - start.y) }, last));
    };
    const scrollAtEdges = (): void => {
      const { left, top, right, bottom } = stage.getBoundingClientRect();
      const push = (at: number, low: number, high: number): number =>
        (Math.min(0, at - low - SCROLL_ZONE) + Math.max(0, at - high + SCROLL_ZONE)) / 3;
      stage.scrollBy(push(last.clientX, left, right), push(last.clientY, top, bottom));
      frame = requestAnimationFrame(scrollAtEdges);
    };
    const onMove = (event: PointerEvent): void => {
      last = event;
      if (!dragged && Math.hypot(event.clientX - down.clientX, event.clientY - down.clientY) < SLACK) return;
      if (!dragged) frame = requestAnimationFrame(scrollAtEdges);
      dragged = true;
      follow();
    };
    const end = (keep: boolean): void =>
      batch(() => {
        listening.abort();
        cancelAnimationFrame(frame);
        if (keep && !dragged) gesture.click?.();
        if (keep && this.boxes.value) gesture.finish?.(this.boxes.value);
        this.boxes.value = this.marquee.value = this.cancel = undefined;
        this.guides.value = {};
      });

    this.cancel = () => end(false);
    stage.setPointerCapture(down.pointerId);
    stage.addEventListener('pointermove', onMove, { signal });
    stage.addEventListener('scroll', () => dragged && follow(), { signal });
    stage.addEventListener('pointerup', () => end(true), { signal });
    stage.addEventListener('pointercancel', this.cancel, { signal });
  }
}
