import type { RefObject } from 'preact';
import { useSize } from '../common/hooks';
import { useRemembered } from '../common/useRemembered';

/** Below this, the pane goes under the app. */
const SIDE_BY_SIDE_WIDTH = 720;
const NARROWEST = 280;
const LOWEST = 120;

/** A review needs more room than the list, so each content has a size of its own. */
export type PaneContent = 'list' | 'detail' | 'tabs';

function usualSize(content: PaneContent, room: number, stacked: boolean): number {
  if (stacked) return room * { list: 0.45, detail: 0.7, tabs: 0.6 }[content];
  return { list: 360, detail: Math.min(860, room * 0.52), tabs: Math.min(460, room / 2) }[content];
}

/** Where the pane beside the app stands in `layout`, and how large it is. */
export function useSidePane(layout: RefObject<HTMLElement | null>, content: PaneContent) {
  const { width, height } = useSize(layout);
  const [dragged, setDragged] = useRemembered<Record<string, number>>('pane-sizes', {});
  const stacked = width < SIDE_BY_SIDE_WIDTH;
  const [room, least, key] = stacked ? [height, LOWEST, `${content} below`] : [width, NARROWEST, content];
  const size = Math.round(Math.max(least, Math.min(dragged[key] ?? usualSize(content, room, stacked), room - least)));
  return { stacked, size, room, onResize: (to: number) => setDragged({ ...dragged, [key]: to }) };
}
