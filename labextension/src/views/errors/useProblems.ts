import { useEffect, useMemo, useRef, useState } from 'preact/hooks';
import { messageOf } from '../../api/client';
import type { AppTracebacks, PlacedCall } from '../../api/generated';
import type { FaultGroup } from '../app/faults';
import type { AppFrame } from '../app/frame';
import { useView } from '../common/context';
import { fromFault, fromTraceback, placeFaults, type Problem } from './problems';

const POLL_MS = 1000;
const NOTHING = { groups: [] as FaultGroup[], dropped: 0 };

export interface Problems {
  server: Problem[];
  page: Problem[];
  /** Of pages that have been left or reloaded. */
  earlier: Problem[];
  dropped: number;
  hasLog: boolean;
  error?: string;
  clear: () => void;
}

function useTracebacks(appId: string, isShowing: boolean): [AppTracebacks | undefined, string | undefined, () => void] {
  const { client } = useView();
  const [state, setState] = useState<{ log?: AppTracebacks; error?: string }>({});
  const [after, setAfter] = useState(0);
  useEffect(() => {
    let [timer, isCurrent] = [0, isShowing];
    const read = async (): Promise<void> => {
      const news = await client.call('errors.tracebacks', { app_id: appId, after }).then(
        (log) => ({ log, error: undefined }),
        (error) => ({ error: messageOf(error) }),
      );
      if (!isCurrent) return;
      setState((old) => ({ ...old, ...news }));
      timer = window.setTimeout(() => void read(), POLL_MS);
    };
    if (isShowing) void read();
    return () => {
      isCurrent = false;
      clearTimeout(timer);
    };
  }, [isShowing, after]);
  const clear = (): void => {
    setAfter(state.log?.next ?? after);
    setState(({ log }) => ({ log: log && { ...log, tracebacks: [] } }));
  };
  return [state.log, state.error, clear];
}

/** Each group is looked up once for each page load in which it comes. One question is under way at a time. */
function useStacks(frame: AppFrame, groups: FaultGroup[]): Map<string, { load: number; calls: PlacedCall[] }> {
  const { client } = useView();
  const stacks = useMemo(() => new Map<string, { load: number; calls: PlacedCall[] }>(), []);
  const [answers, setAnswers] = useState(0);
  const isAsking = useRef(false);
  const isReady = frame.connected.value && !frame.loading.value;
  useEffect(() => {
    const wanted = groups.filter(({ key, load }) => stacks.get(key)?.load !== load);
    if (!wanted.length || !isReady || isAsking.current) return;
    isAsking.current = true;
    const asked = frame.load.peek();
    void placeFaults(client, frame, wanted)
      // If the page went away, the next one is asked.
      .catch(() => (frame.load.peek() === asked ? wanted.map(() => []) : []))
      .then((placed) => {
        wanted.forEach(({ key, load }, index) => placed[index] && stacks.set(key, { load, calls: placed[index] }));
        isAsking.current = false;
        setAnswers((count) => count + 1);
      });
  }, [groups, isReady, answers]);
  return stacks;
}

export function useProblems(frame: AppFrame, isPaused: boolean): Problems {
  // Behind another tab, a storm draws nothing.
  const isLive = useView().isShowing?.() !== false && !isPaused;
  const held = useRef(NOTHING);
  if (isLive) held.current = { groups: frame.faults.groups.value, dropped: frame.faults.dropped.value };
  const { groups, dropped } = held.current;
  const [log, error, clearLog] = useTracebacks(frame.mounting.appId, isLive);
  const stacks = useStacks(frame, groups);
  const of = (isCurrent: boolean): Problem[] =>
    groups
      .filter(({ load }) => (load === frame.load.value) === isCurrent)
      .map((group) => fromFault(group, stacks.get(group.key)?.calls));
  return {
    server: log?.tracebacks.map((traceback) => fromTraceback(traceback, groups)) ?? [],
    page: of(true),
    earlier: of(false),
    dropped,
    hasLog: log?.hasLog ?? true,
    error,
    clear() {
      held.current = NOTHING;
      frame.faults.clear();
      stacks.clear();
      clearLog();
    },
  };
}
