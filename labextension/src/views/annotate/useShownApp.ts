import type { Signal } from '@preact/signals';
import { useLayoutEffect, useRef } from 'preact/hooks';
import type { App } from '../../api/generated';

export function hasEnded({ state }: App): boolean {
  return state === 'failed' || state === 'exited';
}

/** Which app the pane shows: the one asked for, until another starts to run. While `stay` is set, it does not change. */
export function useShownApp(
  apps: App[] | undefined,
  appId: Signal<string | undefined>,
  stay: boolean,
): App | undefined {
  /** When each app that has been seen running was started. Null before the first listing. */
  const haveRun = useRef<Map<string, number> | null>(null);
  const shown = useRef<App>(undefined);
  const asked = apps?.find(({ id }) => id === appId.value);
  const arrivals = apps?.filter(({ id, state }) => state === 'running' && !haveRun.current?.has(id)) ?? [];
  // Apps that were running before the view opened do not displace a working one that the address names.
  const arrival = haveRun.current || !asked || hasEnded(asked) ? arrivals.at(-1) : undefined;
  useLayoutEffect(() => {
    if (!apps || stay) return;
    haveRun.current ??= new Map();
    for (const { id, startedAt } of arrivals) haveRun.current.set(id, startedAt);
    if (arrival) appId.value = arrival.id;
  });

  if (stay && shown.current) return apps?.find(({ id }) => id === shown.current?.id) ?? shown.current;
  // A failure is old news once a later app has run, unless its process is still there to be stopped.
  const lastRun = Math.max(0, ...(haveRun.current?.values() ?? []));
  const matters = (app: App): boolean => app.startedAt >= lastRun || (app.command !== null && app.exitCode == null);
  shown.current = arrival ?? asked ?? apps?.findLast((app) => !hasEnded(app)) ?? apps?.findLast(matters);
  return shown.current;
}
