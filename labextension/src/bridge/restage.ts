/** Brings a freshly loaded page to where it stood when the reviewer pointed at something. */
import { boundsOf } from './figure';
import { hover } from './freeze';
import { panesAround } from './geometry';
import { locate } from './locate';
import { isRequesting } from './network';
import { figureOf, place, type Placed } from './placing';
import type { Stage } from './protocol';
import { allRoots, lineageOf } from './roots';

const QUIET_MS = 150;
/** How long a page that renders itself with scripts gets to show the element. */
const RENDER_LIMIT_MS = 3000;
/** The same, while it keeps fetching. */
const LOADING_LIMIT_MS = 10_000;
/** An endless animation may be a spinner, so its page must be quiet for this much longer. */
const SPINNER_MS = 750;

async function loaded(): Promise<void> {
  if (document.readyState !== 'complete')
    await new Promise((resolve) => addEventListener('load', resolve, { once: true }));
  await document.fonts.ready;
}

function isEndless({ effect }: Animation): boolean {
  return effect?.getComputedTiming().endTime === Infinity;
}

/** What `find` gives, once that is complete and the page has stopped loading and changing. */
async function settled<Found>(find: () => Found, isComplete: (found: Found) => boolean): Promise<Found> {
  const start = performance.now();
  let [changedAt, deadline] = [start, start + RENDER_LIMIT_MS];
  const noteLoading = (): void => {
    changedAt = performance.now();
    deadline = Math.min(Math.max(deadline, changedAt + SPINNER_MS), start + LOADING_LIMIT_MS);
  };
  const changes = new MutationObserver(() => (changedAt = performance.now()));
  const arrivals = new PerformanceObserver(noteLoading);
  arrivals.observe({ type: 'resource' });
  for (;;) {
    for (const root of allRoots()) changes.observe(root, { subtree: true, childList: true, characterData: true });
    const round = performance.now();
    await new Promise((resolve) => setTimeout(resolve, QUIET_MS));
    if (isRequesting()) noteLoading();
    const found = find();
    const isQuiet = changedAt <= round - (document.getAnimations().some(isEndless) ? SPINNER_MS : 0);
    if ((isQuiet && isComplete(found)) || performance.now() > deadline) {
      changes.disconnect();
      arrivals.disconnect();
      return found;
    }
  }
}

/** Waits until the page has loaded, is `ready` and has stopped changing, or has had long enough. */
export async function quiet(ready: () => boolean): Promise<void> {
  await loaded();
  await settled(ready, Boolean);
  finishAnimations();
}

export function finishAnimations(): void {
  for (const animation of allRoots().flatMap((root) => root.getAnimations())) {
    if (animation.playbackRate && !isEndless(animation)) animation.finish();
  }
}

/** Opens what the browser itself keeps shut around the element. Nothing is clicked, as a click could change data. */
function uncover(element: Element | null): void {
  for (const node of lineageOf(element).reverse() as HTMLElement[]) {
    if (node.matches('[popover]:not(:popover-open)')) node.showPopover();
    else if (node.matches('dialog:not([open], [popover])')) (node as HTMLDialogElement).showModal();
    else if (node.localName === 'details' && !element?.checkVisibility()) node.setAttribute('open', '');
  }
}

export async function restage({ target, scroll, hovered }: Stage): Promise<Placed> {
  await loaded();
  const menu = hovered && (await settled(() => hovered.map((each) => locate(each)).find(Boolean), Boolean));
  if (menu) hover(menu);
  const placed = await settled(
    () => place(target),
    ({ elements }) => elements.every(Boolean),
  );
  placed.elements.forEach(uncover);
  finishAnimations();
  const panes = panesAround(placed.elements[0] ?? null);
  // Paired from the page inwards, since an edit may have added or removed an inner pane.
  panes.forEach((pane, index) => {
    const offset = scroll.at(index - panes.length);
    if (offset) pane.scrollTo({ left: offset.x, top: offset.y, behavior: 'instant' });
  });
  const bounds = boundsOf(figureOf(placed));
  if (bounds && (bounds.y > innerHeight || bounds.y + bounds.h < 0)) {
    panes.at(-1)?.scrollBy({ top: bounds.y - innerHeight / 3, behavior: 'instant' });
  }
  return placed;
}
