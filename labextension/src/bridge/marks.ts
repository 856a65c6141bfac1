/** Draws a mark on each task's target, and keeps it there as the page moves and changes. */
import { boundsOf } from './figure';
import { bringIntoView, panesAround, rectOf } from './geometry';
import type { Looks } from './locate';
import { moveTo, onLayout, type Drawing, type Overlay } from './overlay';
import { figureOf, place, type Placed } from './placing';
import type { Mark } from './protocol';
import { allRoots, isOnPage } from './roots';
import { findQuote } from './text';

const MARK_SIZE = 20;
/** A busy page changes constantly; looking for lost elements that often would slow it. */
const SEARCH_INTERVAL_MS = 200;

interface Drawn {
  mark: Mark;
  button: HTMLButtonElement;
  drawing: Drawing;
  placed?: Placed;
  /** For each element, the panes inside the page that can hide it. */
  panes?: Element[][];
}

export class Marks {
  private drawn = new Map<string, Drawn>();
  private selected: string | null = null;
  private search = 0;
  private readonly redraw = onLayout(() => this.draw());
  private readonly changes = new MutationObserver(() => this.onChange());

  constructor(
    private readonly overlay: Overlay,
    private readonly onClick: (id: string) => void,
  ) {}

  show(marks: Mark[], selected: string | null): void {
    const previous = this.drawn;
    this.selected = selected;
    this.drawn = new Map();
    for (const mark of marks) {
      const earlier = previous.get(mark.id);
      const { button, drawing } = earlier ?? this.add(mark.id);
      previous.delete(mark.id);
      button.className = `mark ${mark.tone}`;
      button.title = button.ariaLabel = mark.label;
      button.ariaCurrent = String(mark.id === selected);
      drawing.group.setAttribute('class', mark.id === selected ? '' : `resting ${mark.tone}`);
      const unmoved = earlier && JSON.stringify(earlier.mark.target) === JSON.stringify(mark.target);
      this.drawn.set(mark.id, unmoved ? { ...earlier, mark } : { mark, button, drawing });
    }
    for (const { button, drawing } of previous.values()) {
      button.remove();
      drawing.group.remove();
    }
    if (!marks.length) this.changes.disconnect();
    this.findElements();
  }

  reveal(id: string): void {
    const placed = this.drawn.get(id)?.placed;
    const element = placed?.elements.find(isOnPage);
    if (!placed || !element) return;
    bringIntoView(element, () => boundsOf(figureOf({ ...placed, elements: [element] })) ?? rectOf(element));
  }

  private add(id: string): Pick<Drawn, 'button' | 'drawing'> {
    const button = this.overlay.add('button', 'mark');
    const drawing = this.overlay.addDrawing('resting');
    button.dataset.task = drawing.group.dataset.task = id;
    button.addEventListener('click', (event) => {
      event.stopPropagation();
      this.onClick(id);
    });
    return { button, drawing };
  }

  private readonly onChange = (): void => {
    this.redraw();
    this.search ||= setTimeout(() => this.findElements(), SEARCH_INTERVAL_MS);
  };

  private findElements(): void {
    this.search = 0;
    if (!this.drawn.size) return;
    for (const root of allRoots()) {
      this.changes.observe(root, { subtree: true, childList: true, attributes: true, characterData: true });
      root.addEventListener('load', this.onChange, true);
    }
    const looks: Looks = new Map();
    for (const entry of this.drawn.values()) {
      const { placed, mark } = entry;
      if (placed?.elements.every(isOnPage)) {
        // The element has stayed, but its text may have been replaced.
        const [element] = placed.elements;
        if (mark.target.quote && element) placed.range = findQuote(mark.target.quote, element);
        continue;
      }
      entry.placed = place(mark.target, looks);
      entry.panes = entry.placed.elements.map((element) => panesAround(element).slice(0, -1));
    }
    this.overlay.attach();
    this.redraw();
  }

  private draw(): void {
    if (!this.drawn.size) return;
    // Measure everything before moving anything, so that the page is laid out once.
    const measured = [...this.drawn.values()].map((entry) => ({
      ...entry,
      figure: entry.placed ? figureOf(entry.placed, entry.panes) : {},
    }));
    const { zoom } = this.overlay;
    const [size, inset] = [MARK_SIZE * zoom, 6 * zoom];
    const right = document.documentElement.clientWidth - size;
    const sharing = new Map<string, number>();
    for (const { mark, button, drawing, figure } of measured) {
      // A pin's mark says enough by itself.
      drawing.show(mark.id === this.selected || mark.target.tool !== 'pin' ? figure : {});
      const rect = figure.region ?? figure.lines?.[0] ?? figure.boxes?.[0];
      button.hidden = !rect;
      if (!rect) continue;
      const [x, y] = [Math.min(rect.x + rect.w - inset, right), rect.y - size + inset];
      const earlier = sharing.get(`${x} ${y}`) ?? 0;
      sharing.set(`${x} ${y}`, earlier + 1);
      moveTo(button, x - earlier * size, rect.y >= 0 ? Math.max(0, y) : y, zoom);
    }
  }
}
