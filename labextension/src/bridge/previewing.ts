/** All that shows edits which the source does not have. One label says so, and a picture is taken without any of them. */
import type { Overlay } from './overlay';
import { finishAnimations } from './restage';

const STYLE = `position: absolute; right: 8px; bottom: 8px; padding: 3px 10px; border-radius: 12px; transform-origin: 100% 100%;
  scale: var(--zoom); background: #fde68a; color: #422006; box-shadow: 0 1px 4px #0006; font: 600 12px/18px system-ui, sans-serif`;

export class Previewing {
  /** The reviewer is comparing with the original: no edit shows, but the chosen theme does. */
  isComparing = false;
  private pictures = 0;
  private readonly label: HTMLElement;
  private readonly previewers: { noun: string; count: number; redraw: () => void }[] = [];

  constructor(private readonly overlay: Overlay) {
    this.label = overlay.add('div', 'previewing');
    this.label.style.cssText = STYLE;
  }

  /** The page must be just as its source makes it. */
  get isLifted(): boolean {
    return this.pictures > 0;
  }

  /** `redraw` is called when `isLifted` or `isComparing` changes. Returns the way to tell how many edits show. */
  join(noun: string, redraw: () => void): (count: number) => void {
    const previewer = { noun, count: 0, redraw };
    this.previewers.push(previewer);
    return (count) => {
      previewer.count = count;
      this.relabel();
    };
  }

  compare(isComparing: boolean): void {
    if (isComparing === this.isComparing) return;
    this.isComparing = isComparing;
    this.redraw();
  }

  /** Whether the page shows any edit of this kind. */
  shows(noun: string): boolean {
    return this.previewers.some((previewer) => previewer.noun === noun && previewer.count > 0);
  }

  /** Runs `work` on the page with no edit, in the chosen theme. Nothing is painted meanwhile. */
  withoutEdits<Result>(work: () => Result): Result {
    const { isComparing } = this;
    this.compare(true);
    finishAnimations();
    try {
      return work();
    } finally {
      this.compare(isComparing);
      finishAnimations();
    }
  }

  /** Takes the previews off. Returns the way back. */
  lift(): () => void {
    const hadEdits = !this.label.hidden;
    this.pictures += 1;
    this.redraw();
    // A transition would leave the picture with a colour between the two.
    if (hadEdits) finishAnimations();
    return () => {
      this.pictures -= 1;
      this.redraw();
    };
  }

  private redraw(): void {
    for (const { redraw } of this.previewers) redraw();
  }

  private relabel(): void {
    const shown = this.previewers.flatMap(({ noun, count }) =>
      count ? `${count} ${noun}${count > 1 ? 's' : ''}` : [],
    );
    const text = `Preview: ${shown.join(' and ')} not in the source`;
    if (this.label.textContent !== text) this.label.textContent = text;
    this.label.hidden = !shown.length;
    if (shown.length) this.overlay.attach();
  }
}
