import { useEffect, useRef } from 'preact/hooks';
import { useView } from './context';
import { useLatest } from './hooks';

/** For what no event announces: reloads every `ms` while it is seen, and on coming back into view. */
export function useRepeat(reload: () => void, ms: number): void {
  const isShowing = useView().isShowing?.() ?? true;
  const latest = useLatest(reload);
  const wasHidden = useRef(false);
  useEffect(() => {
    const again = (): void => void (document.hidden || latest.current());
    if (isShowing && wasHidden.current) again();
    wasHidden.current = !isShowing;
    if (!isShowing) return;
    const timer = setInterval(again, ms);
    document.addEventListener('visibilitychange', again);
    return () => {
      clearInterval(timer);
      document.removeEventListener('visibilitychange', again);
    };
  }, [isShowing, ms]);
}
