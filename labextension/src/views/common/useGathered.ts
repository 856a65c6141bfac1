import { useEffect, useRef } from 'preact/hooks';
import { useLatest } from './hooks';

/** Returns a function that runs `work` after `ms`, once for all its calls in that time. */
export function useGathered(work: () => void, ms: number): () => void {
  const timer = useRef<number>(undefined);
  const latest = useLatest(work);
  useEffect(() => () => clearTimeout(timer.current), []);
  return () => {
    timer.current ??= window.setTimeout(() => {
      timer.current = undefined;
      latest.current();
    }, ms);
  };
}
