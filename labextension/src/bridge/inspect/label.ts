import type { Overlay } from '../overlay';

const STYLE = `position: absolute; bottom: 8px; left: 8px; padding: 3px 10px; border-radius: 12px; transform-origin: 0 100%;
  scale: var(--zoom); background: #fde68a; color: #422006; box-shadow: 0 1px 4px #0006; font: 600 12px/18px system-ui, sans-serif`;

/** Says, in the page itself, that it is not as its source makes it. */
export class PreviewLabel {
  private readonly label: HTMLElement;

  constructor(private readonly overlay: Overlay) {
    this.label = overlay.add('div', 'previewing');
    this.label.style.cssText = STYLE;
  }

  show(edits: number): void {
    const text = `Preview: ${edits} ${edits === 1 ? 'edit is' : 'edits are'} not in the source`;
    if (this.label.textContent !== text) this.label.textContent = text;
    this.label.hidden = edits === 0;
    if (edits) this.overlay.attach();
  }
}
