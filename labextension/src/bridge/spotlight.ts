/** Outlines the elements of a component or a data source, and keeps up as the page moves and changes. */
import { bringIntoView, panesAround } from './geometry';
import { onLayout, type Drawing, type Overlay } from './overlay';
import { figureOf } from './placing';
import type { Lit, Sought } from './protocol';
import { allRoots } from './roots';
import { prepareToSeek, seek } from './seeking';

/** A search reads every element, so a busy page gets only a few a second. */
const SEARCH_INTERVAL_MS = 300;
/** More are counted, but measuring them would slow the scrolling. */
const DRAWN_LIMIT = 1000;

export class Spotlight {
  private request = 0;
  private sought: Sought | null = null;
  private elements: Element[] = [];
  private panes: Element[][] = [];
  private turn = -1;
  private search = 0;
  private told = '';
  private preparing?: Promise<void>;
  private drawing?: Drawing;
  private readonly redraw = onLayout(() => this.draw());
  private readonly changes = new MutationObserver(() => {
    this.redraw();
    this.search ||= setTimeout(() => void this.find(), SEARCH_INTERVAL_MS);
  });

  constructor(
    private readonly overlay: Overlay,
    private readonly onLit: (request: number, lit: Lit) => void,
  ) {}

  show(request: number, sought: Sought | null): void {
    [this.request, this.sought, this.turn, this.told] = [request, sought, -1, ''];
    this.changes.disconnect();
    void this.find();
  }

  next(): void {
    const element = this.elements[++this.turn % this.elements.length];
    if (element) bringIntoView(element);
  }

  private async find(): Promise<void> {
    clearTimeout(this.search);
    const { request } = this;
    if (this.sought)
      await (this.preparing = Promise.allSettled([this.preparing, prepareToSeek(this.sought)]).then(() => undefined));
    if (request !== this.request) return;
    this.search = 0;
    const { elements, by } = this.sought ? seek(this.sought) : { elements: [], by: undefined };
    this.elements = elements.slice(0, DRAWN_LIMIT);
    this.panes = this.elements.map((element) => panesAround(element).slice(0, -1));
    if (elements.length) {
      this.drawing ??= this.overlay.addDrawing('lit');
      this.overlay.attach();
    }
    this.redraw();
    if (!by) return;
    for (const root of allRoots()) this.changes.observe(root, { subtree: true, childList: true, attributes: true });
    const news = `${elements.length} ${by}`;
    if (news !== this.told) this.onLit(this.request, { count: elements.length, by });
    this.told = news;
  }

  private draw(): void {
    this.drawing?.show(figureOf({ tool: 'select', range: null, elements: this.elements }, this.panes));
  }
}
