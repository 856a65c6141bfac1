import { useEffect, useRef, useState } from 'preact/hooks';
import { messageOf } from '../../api/client';
import type { Task } from '../../api/generated';
import { photograph } from '../app/photograph';
import type { Picture } from '../app/picture';
import { useView } from '../common/context';
import { useServerEvents } from '../common/hooks';
import { useAppStarts } from './useAppStarts';

export interface Camera {
  busy: boolean;
  error?: string;
  take: () => void;
}

interface Options {
  /** Whether the page now shows what the picture should. If that ends, a picture being taken is dropped. */
  possible: boolean;
  /** Whether to take one without being asked. */
  missing: boolean;
  delayMs?: number;
  keep: (picture: Picture) => Promise<unknown>;
}

/** Photographs a task's target, and tries again when an app starts or is allowed to show. */
export function useCamera(task: Task, { possible, missing, delayMs, keep }: Options): Camera {
  const { client } = useView();
  const [state, setState] = useState<{ busy: boolean; error?: string }>({ busy: false });
  const [requests, setRequests] = useState(0);
  const take = (): void => setRequests((count) => count + 1);
  useServerEvents(({ event }) => state.error && event === 'connected' && take());
  useAppStarts(task, (state.busy || Boolean(state.error)) && take);

  const { route } = task;
  const served = useRef(0);
  useEffect(() => {
    const wanted = possible && (missing || requests > served.current);
    served.current = requests;
    setState({ busy: wanted });
    if (!wanted || !route) return;
    const cancel = new AbortController();
    const { signal } = cancel;
    new Promise((resolve) => setTimeout(resolve, delayMs))
      .then(() => photograph(client, task, route, signal))
      .then((picture) => (signal.aborted ? undefined : keep(picture)))
      .then(
        () => signal.aborted || setState({ busy: false }),
        (error) => signal.aborted || setState({ busy: false, error: messageOf(error) }),
      );
    return () => cancel.abort();
  }, [possible, missing, requests]);
  return { ...state, take };
}
