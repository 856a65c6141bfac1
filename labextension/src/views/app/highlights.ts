/** Carries what a side pane wants highlighted to the app's frame, and the number of matches back. */
import { signal } from '@preact/signals';
import { useLayoutEffect } from 'preact/hooks';
import type { FromBridge, Lit, Sought } from '../../bridge/protocol';
import { useView } from '../common/context';
import type { AppFrame } from './frame';

export class Highlights {
  /** The frame of the app that is showing, if one is. */
  readonly frame = signal<AppFrame | undefined>(undefined);
  readonly isOn = signal(true);
  readonly wanted = signal<{ request: number; sought: Sought | null }>({ request: 0, sought: null });
  /** Undefined until the page has answered. */
  readonly lit = signal<Lit | undefined>(undefined);

  /** Returns the way to take it back. */
  seek(sought: Sought): () => void {
    this.want(sought);
    return () => void (this.wanted.peek().sought === sought && this.want(null));
  }

  hear({ request, lit }: Extract<FromBridge, { type: 'lit' }>): void {
    if (request === this.wanted.peek().request) this.lit.value = { count: Number(lit.count), by: lit.by };
  }

  private want(sought: Sought | null): void {
    this.lit.value = undefined;
    this.wanted.value = { request: this.wanted.peek().request + 1, sought };
  }
}

/** Has each page that the frame loads show what is wanted. */
export function useHighlightsIn(frame: AppFrame): void {
  const { highlights } = useView();
  useLayoutEffect(() => {
    if (!highlights) return;
    highlights.frame.value = frame;
    return () => void (highlights.frame.peek() === frame && (highlights.frame.value = undefined));
  }, [highlights, frame]);
  const [wanted, load, connected] = [highlights?.wanted.value, frame.load.value, frame.connected.value];
  useLayoutEffect(() => {
    if (wanted?.request && connected) frame.send({ type: 'spotlight', ...wanted });
  }, [wanted, load, connected]);
}
