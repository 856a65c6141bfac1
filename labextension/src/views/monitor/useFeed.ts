import { useEffect } from 'preact/hooks';
import type { MonitorFeed } from '../../api/generated';
import { useView } from '../common/context';
import { useAction, useRemote, type Action, type Remote } from '../common/hooks';

// However short the policy's age, an open page searches no more often than this.
const CHECK_MS = 60_000;

export interface Feed extends Remote<MonitorFeed> {
  searching: Action;
  refresh: () => void;
}

export function isOn(feed: MonitorFeed | undefined): boolean {
  return Boolean(feed?.isConfigured && feed.queryTerms.length);
}

function isDue({ isStale, staleAfter, retryAt }: MonitorFeed): boolean {
  const isPast = (time: string | null): boolean => !time || Date.parse(time) <= Date.now();
  return (isStale || isPast(staleAfter)) && isPast(retryAt);
}

/** The kept posts at once. X is asked for stale ones only while somebody can see them, since it bills for each. */
export function useFeed(hasRoom = (): boolean => true): Feed {
  const { client, isShowing, root } = useView();
  const remote = useRemote(
    () => client.call('monitor.feed', { cached: true }),
    [],
    ({ event }) => event.startsWith('monitor:'),
  );
  const searching = useAction();
  const search = (name: 'monitor.feed' | 'monitor.refresh'): void =>
    searching.run(() => client.call(name, {}).then(remote.reload));
  const feed = remote.data;
  const isWanted = isOn(feed) && (isShowing?.() ?? true);
  const check = (): void => {
    if (feed && isDue(feed) && !document.hidden && root.offsetWidth && hasRoom()) search('monitor.feed');
  };
  const question = JSON.stringify([feed?.queryTerms, feed?.refreshPolicy, feed?.lastError === null]);
  useEffect(() => {
    if (isWanted) check();
  }, [isWanted, question]);
  useEffect(() => {
    if (!isWanted) return;
    const timer = setInterval(check, CHECK_MS);
    return () => clearInterval(timer);
  }, [isWanted, feed]);
  return { ...remote, searching, refresh: () => search('monitor.refresh') };
}
