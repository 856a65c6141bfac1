import type { RefObject } from 'preact';
import { useEffect, useLayoutEffect, useMemo, useRef, useState } from 'preact/hooks';
import { messageOf, type Listener, type ServerEvent } from '../../api/client';
import { useView } from './context';

/** The newest `value`, for listeners that outlive the render that made them. */
export function useLatest<Value>(value: Value): { current: Value } {
  const latest = useRef(value);
  latest.current = value;
  return latest;
}

export function useServerEvents(listener: Listener): void {
  const { workspace } = useView();
  const latest = useLatest(listener);
  useLayoutEffect(() => workspace.listen((event) => latest.current(event)), [workspace]);
}

/** Matches the event `name` when it is about this task. */
export function aboutTask(name: string, taskId: string): (event: ServerEvent) => boolean {
  return ({ event, data }) => event === name && (data as { taskId?: string } | null)?.taskId === taskId;
}

export interface Remote<Data> {
  data?: Data;
  error?: string;
  reload: () => void;
}

/** Loads data, and again when `inputs` change, after a reconnection, and on each event that makes it stale. */
export function useRemote<Data>(
  load: () => Promise<Data>,
  inputs: unknown[],
  isStale?: (event: ServerEvent) => boolean,
): Remote<Data> {
  const [state, setState] = useState<{ data?: Data; error?: string }>({});
  const [attempt, setAttempt] = useState(0);
  const reload = (): void => setAttempt((count) => count + 1);
  useServerEvents((event) => {
    if (event.event === 'connected' || isStale?.(event)) reload();
  });
  const question = useMemo(() => ({}), inputs);
  const latestQuestion = useLatest(question);
  useLayoutEffect(() => {
    let current = true;
    const hear = (data: Data): void => {
      if (current) setState({ data });
      // Until the newer answer comes, this one is better than none.
      else if (latestQuestion.current === question)
        setState((shown) => (shown.data === undefined && !shown.error ? { data } : shown));
    };
    load().then(hear, (error) => current && setState(({ data }) => ({ data, error: messageOf(error) })));
    return () => void (current = false);
  }, [attempt, ...inputs]);
  return { ...state, reload };
}

export interface Action {
  /** Does nothing while an earlier run is unfinished. */
  run: (work: () => Promise<unknown>) => void;
  busy: boolean;
  error?: string;
}

export function useAction(): Action {
  const [state, setState] = useState<{ busy: boolean; error?: string }>({ busy: false });
  const { notices } = useView();
  const running = useRef(false);
  const shown = useRef(true);
  useLayoutEffect(() => () => void (shown.current = false), []);
  const finish = (error?: string): void => {
    // The form that would have shown the failure has been closed.
    if (error && !shown.current) notices.failed('That did not finish', error);
    running.current = false;
    setState({ busy: false, error });
  };
  const run = (work: () => Promise<unknown>): void => {
    if (running.current) return;
    running.current = true;
    setState({ busy: true });
    work().then(
      () => finish(),
      (error) => finish(messageOf(error)),
    );
  };
  return { ...state, run };
}

/** Text being typed, kept under `key`, across reloads too, until it is set to undefined. */
export function useDraft(key: string, initial = ''): [string, (text: string | undefined) => void] {
  const { drafts } = useView().workspace;
  return [drafts.get(key) ?? initial, (text) => drafts.set(key, text)];
}

export function useSize(element: RefObject<HTMLElement | null>): { width: number; height: number } {
  const [size, setSize] = useState({ width: 0, height: 0 });
  useLayoutEffect(() => {
    const node = element.current;
    if (!node) return;
    const measure = (): void => {
      // A hidden panel measures zero, and keeps the layout it had.
      if (node.clientWidth) setSize({ width: node.clientWidth, height: node.clientHeight });
    };
    // Not at once: resizing the app's frame from within an observer raises an error in the app's own page.
    let measuring = 0;
    const observer = new ResizeObserver(() => (measuring = requestAnimationFrame(measure)));
    observer.observe(node);
    measure();
    return () => {
      observer.disconnect();
      cancelAnimationFrame(measuring);
    };
  }, [element]);
  return size;
}

/** Renders again every minute, for text such as "5 min ago". */
export function useClock(): void {
  const [, setNow] = useState(0);
  useEffect(() => {
    const timer = setInterval(() => setNow(Date.now()), 60_000);
    return () => clearInterval(timer);
  }, []);
}
