/** Brings a freshly loaded page to where it stood when the reviewer pointed at something. */
import { boundsOf } from './figure';
import { hover } from './freeze';
import { panesAround } from './geometry';
import { locate } from './locate';
import { figureOf, place, type Placed } from './placing';
import type { Stage } from './protocol';
import { allRoots, lineageOf } from './roots';

const QUIET_MS = 150;
/** How long a page that renders itself with scripts gets to show the element. */
const RENDER_LIMIT_MS = 3000;

async function loaded(): Promise<void> {
  if (document.readyState !== 'complete')
    await new Promise((resolve) => addEventListener('load', resolve, { once: true }));
  await document.fonts.ready;
}

/** What `find` gives, once that is complete and the page has stopped changing. */
async function settled<Found>(find: () => Found, isComplete: (found: Found) => boolean): Promise<Found> {
  const deadline = performance.now() + RENDER_LIMIT_MS;
  let changed: boolean;
  const changes = new MutationObserver(() => (changed = true));
  let found: Found;
  do {
    changed = false;
    for (const root of allRoots()) changes.observe(root, { subtree: true, childList: true, characterData: true });
    await new Promise((resolve) => setTimeout(resolve, QUIET_MS));
    found = find();
  } while ((changed || !isComplete(found)) && performance.now() < deadline);
  changes.disconnect();
  return found;
}

/** Waits until the page has loaded, is `ready` and has stopped changing, or has had long enough. */
export async function quiet(ready: () => boolean): Promise<void> {
  await loaded();
  await settled(ready, Boolean);
  finishAnimations();
}

export function finishAnimations(): void {
  for (const animation of allRoots().flatMap((root) => root.getAnimations())) {
    if (animation.playbackRate && animation.effect?.getComputedTiming().endTime !== Infinity) animation.finish();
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
  const menu = hovered && (await settled(() => hovered.map(locate).find(Boolean), Boolean));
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
