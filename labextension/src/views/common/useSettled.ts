import { useEffect, useRef, useState } from 'preact/hooks';
import { useView } from './context';

/** An app may be slow, or may wait for the reviewer's consent. */
const LONGEST_WAIT_MS = 2000;

/** True, for good, once the tasks and the app's first page are there. Requests that can wait for it leave them the server. */
export function useSettled(): boolean {
  const { highlights, workspace } = useView();
  const [hasWaited, setHasWaited] = useState(false);
  const isSettled = useRef(false);
  isSettled.current ||= workspace.tasks.loaded.value && (hasWaited || !highlights?.frame.value?.loading.value);
  useEffect(() => {
    const timer = setTimeout(() => isSettled.current || setHasWaited(true), LONGEST_WAIT_MS);
    return () => clearTimeout(timer);
  }, []);
  return isSettled.current;
}
