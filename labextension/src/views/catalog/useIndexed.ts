import { useRef, useState } from 'preact/hooks';
import { useView } from '../common/context';
import { useRemote, useServerEvents, type Remote } from '../common/hooks';

/** Loads an answer of the code index, and again after each saved edit or `also` event. A hidden tab catches up when it is shown. */
export function useIndexed<Data>(load: () => Promise<Data>, inputs: unknown[], also: string[] = []): Remote<Data> {
  const { isShowing } = useView();
  const [changes, setChanges] = useState(0);
  useServerEvents(({ event }) => {
    if (event === 'components:updated' || also.includes(event)) setChanges((count) => count + 1);
  });
  const seen = useRef(changes);
  if (isShowing?.() !== false) seen.current = changes;
  return useRemote(load, [seen.current, ...inputs]);
}
