/** The page's requests, with their sizes. */
import type { PageResource } from '../../api/generated';
import { clip } from '../text';

const URL_LIMIT = 500;
const WEIGHING_LIMIT_MS = 10_000;
const SMALL_SCRIPT_BYTES = 20_000;
const LARGE_FILE_BYTES = 100_000;
const SOURCE_MAP = /\/\/# sourceMappingURL=data:[\w/;=,+-]+/g;
const OURS = /\/__annotask_\w+__/;
/** On the prefix mount, the page's own address has this before it. */
const PREFIX = /^.*?\/__annotask\/apps\/[^/]+/;
const BY_NAME: [RegExp, PageResource['type']][] = [
  [/\.(woff2?|[ot]tf)$/i, 'font'],
  [/\.(png|jpe?g|gif|webp|avif|svg|ico|bmp)$/i, 'img'],
  [/\.css$/i, 'css'],
  [/\.[cm]?js$/i, 'script'],
];
const BY_INITIATOR: Record<string, PageResource['type']> = {
  navigation: 'document',
  iframe: 'document',
  script: 'script',
  img: 'img',
  video: 'media',
  audio: 'media',
  fetch: 'fetch',
  xmlhttprequest: 'fetch',
  beacon: 'fetch',
};

export function resourceOf(entry: PerformanceResourceTiming): PageResource | undefined {
  const url = URL.parse(entry.name);
  if (!url?.protocol.startsWith('http') || OURS.test(url.pathname)) return undefined;
  const isOwn = url.origin === location.origin;
  return {
    // A query may hold a key, and says nothing of weight.
    url: clip(isOwn ? url.pathname.replace(PREFIX, '') : url.origin + url.pathname, URL_LIMIT),
    type: BY_INITIATOR[entry.initiatorType] ?? BY_NAME.find(([name]) => name.test(url.pathname))?.[1] ?? 'other',
    at: entry.startTime,
    duration: Math.max(0, entry.duration),
    size: entry.decodedBodySize || undefined,
    failed: entry.responseStatus >= 400,
  };
}

/** Browsers tell no size for a file from their cache, and development servers put source maps into scripts. */
export function needsWeighing({ url, type, size, failed }: PageResource): boolean {
  // Only the app's own files can be asked for again with no effect.
  if (!url.startsWith('/') || failed || !['script', 'css', 'img', 'font'].includes(type)) return false;
  return size == null || (type === 'script' && size > SMALL_SCRIPT_BYTES);
}

export async function weigh(address: string, { type }: PageResource): Promise<number | undefined> {
  try {
    const answer = await fetch(address, { cache: 'force-cache', signal: AbortSignal.timeout(WEIGHING_LIMIT_MS) });
    if (!answer.ok) return undefined;
    const body = await answer.blob();
    const maps = type === 'script' ? ((await body.text()).match(SOURCE_MAP) ?? []) : [];
    return maps.reduce((size, { length }) => size - length, body.size);
  } catch {
    return undefined;
  }
}

/** The tag that shows a picture. Only large ones are looked for, as a page may have thousands. */
export function imageOf(address: string, size: number): Element | undefined {
  if (size < LARGE_FILE_BYTES) return undefined;
  return [...document.images].find(({ currentSrc }) => currentSrc === address);
}

/** Includes those that the browser has kept from `since` on. Returns the way to stop. */
export function watchResources(since: number, hear: (entry: PerformanceResourceTiming) => void): () => void {
  const take = (entries: PerformanceEntry[]): void =>
    entries.forEach((entry) => entry.startTime >= since && hear(entry as PerformanceResourceTiming));
  const observer = new PerformanceObserver((list) => take(list.getEntries()));
  for (const type of ['navigation', 'resource']) observer.observe({ type, buffered: true });
  return () => {
    take(observer.takeRecords());
    observer.disconnect();
  };
}
