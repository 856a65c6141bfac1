import { OVERLAY_TAG } from '../nodes';

const QUIET_MS = 500;

/** Notices what outdates a scan, and says so once the page has come to rest. */
export class PageChanges {
  any = false;
  private timer = 0;

  constructor(private readonly onRest: () => void) {
    new MutationObserver((records) => {
      const nodes = records.flatMap(({ addedNodes, removedNodes }) => [...addedNodes, ...removedNodes]);
      if (nodes.some(({ nodeName }) => nodeName.toLowerCase() !== OVERLAY_TAG)) this.notice();
    }).observe(document, { subtree: true, childList: true });
    // Where apps switch their theme.
    const themes = new MutationObserver(() => this.notice());
    for (const root of document.querySelectorAll(':root, body')) themes.observe(root, { attributes: true });
    matchMedia('(prefers-color-scheme: dark)').addEventListener('change', () => this.notice());
    addEventListener('resize', () => this.notice());
  }

  forget(): void {
    this.any = false;
    clearTimeout(this.timer);
  }

  private notice(): void {
    this.any = true;
    clearTimeout(this.timer);
    this.timer = setTimeout(this.onRest, QUIET_MS);
  }
}
