/** Watches the page's fetch, XHR and beacon calls. Bodies and headers are never read. */
import type { NoteFault } from './faults';
import { wrapMethod } from './patching';

export interface ObservedCall {
  initiator: 'fetch' | 'xhr' | 'beacon';
  method: string;
  url: string;
  /** Empty for the page's own. */
  origin: string;
  pathNoQuery: string;
  route: string;
  startedAt: number;
  /** 0 when no answer came. */
  status?: number;
  durationMs?: number;
}

type Finish = (status?: number) => void;

const BATCH_MS = 1000;
const BATCH_LIMIT = 500;
const URL_LIMIT = 2000;
/** A request that has taken this long may be a long poll, which never ends. */
const PATIENCE_MS = 3000;

/** With the time at which each began. */
const unanswered = new Map<Finish, number>();

export function isRequesting(): boolean {
  return [...unanswered.values()].some((start) => performance.now() - start < PATIENCE_MS);
}

export function observeNetwork(report: (calls: ObservedCall[]) => void, noteFault: NoteFault): void {
  const waiting: ObservedCall[] = [];
  let isLeaving = false;
  const flush = (): void => void (waiting.length && report(waiting.splice(0)));
  // A message sent from `pagehide` may arrive with no sender, and be dropped.
  addEventListener('beforeunload', () => {
    for (const finish of unanswered.keys()) finish();
    flush();
  });
  addEventListener('pageshow', () => (isLeaving = false));
  addEventListener('pagehide', () => {
    for (const finish of unanswered.keys()) finish();
    isLeaving = true;
    flush();
  });

  function begin(initiator: ObservedCall['initiator'], method: string, target: unknown): Finish | undefined {
    const url = URL.parse(String(target), document.baseURI);
    if (!url?.protocol.startsWith('http') || url.pathname.includes('/__annotask')) return undefined;
    const origin = url.origin === location.origin ? '' : url.origin;
    const call = {
      initiator,
      method,
      origin,
      url: (origin + url.pathname + url.search).slice(0, URL_LIMIT),
      pathNoQuery: url.pathname.slice(0, URL_LIMIT),
      route: location.pathname + (/^#[/!][^?]*/.exec(location.hash)?.[0] ?? ''),
      startedAt: Date.now(),
    };
    const start = performance.now();
    const caller = new Error();
    const finish: Finish = (status) => {
      if (!unanswered.delete(finish)) return;
      if (status === 0 || Number(status) >= 400) {
        const text = `${method.toUpperCase()} ${origin}${call.pathNoQuery} failed: ${status ? `HTTP ${status}` : 'no answer'}`;
        noteFault('request', text, () => ({ stack: caller.stack }));
      }
      const outcome =
        status === undefined ? {} : { status, durationMs: status ? performance.now() - start : undefined };
      const count = waiting.push({ ...call, ...outcome });
      if (isLeaving || count >= BATCH_LIMIT) flush();
      else if (count === 1) setTimeout(flush, BATCH_MS);
    };
    unanswered.set(finish, start);
    return finish;
  }

  const plainFetch = fetch.bind(window);
  window.fetch = (input, init) => {
    const answer = plainFetch(input, init);
    // Picturing the page, weighing it and reading its stacks fetch its files again.
    if (/\/bridge-(capture|errors|performance)\.js/.test(new Error().stack ?? '')) return answer;
    const request = input instanceof Request ? input : { method: 'GET', url: input };
    const finish = begin('fetch', init?.method ?? request.method, request.url);
    // A new promise, so that a rejection which the app ignores is still reported as unhandled.
    return answer.then(
      (response) => {
        finish?.(response.status || undefined);
        return response;
      },
      (error: unknown) => {
        finish?.((error as Error | null)?.name === 'AbortError' ? undefined : 0);
        throw error;
      },
    );
  };

  const opened = new WeakMap<XMLHttpRequest, [method: string, url: unknown]>();
  const xhr = XMLHttpRequest.prototype;
  after(xhr, 'open', (request, [method, url]) => opened.set(request, [String(method), url]));
  wrapMethod(xhr, 'send', (proceed, request, args) => {
    const target = opened.get(request);
    const finish = target && begin('xhr', ...target);
    if (finish) {
      request.addEventListener('abort', () => finish(), { once: true });
      request.addEventListener('loadend', () => finish(request.status), { once: true });
    }
    return proceed(...args);
  });
  after(Navigator.prototype, 'sendBeacon', (_, [url]) => begin('beacon', 'POST', url)?.());
}

function after<Owner extends object>(
  owner: Owner,
  name: keyof Owner,
  then: (self: Owner, args: unknown[]) => unknown,
): void {
  wrapMethod(owner, name, (proceed, self, args) => {
    const result = proceed(...args);
    then(self, args);
    return result;
  });
}
