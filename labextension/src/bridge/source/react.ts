/** React's development data: a position up to React 18, and from 19 on a stack that a source map explains. */
import { originalPositionFor, TraceMap } from '@jridgewell/trace-mapping';
import { parentOf } from '../nodes';
import type { Reader, Source } from './model';

export interface Fiber {
  type?: { name?: string; displayName?: string; render?: { name?: string } } | string | null;
  return?: Fiber | null;
  _debugOwner?: Fiber | null;
  _debugSource?: { fileName: string; lineNumber: number };
  _debugStack?: Error | null;
}

type Found = Omit<Source, 'element'>;

const LIBRARY = /\/node_modules\/|\/\.vite\/deps\//;
const SHIFTED = "From React's development data, whose lines some build tools shift.";
const USE = "A library's component made the element; this is where that component is used.";
const OUTDATED = 'The file has changed since React made the element. Reload the page for the exact line.';
const MAX_DEPTH = 40;
const mapped = new WeakMap<Fiber, Found>();

/** The newest address of each module that hot reload has replaced. An element keeps the stack of its first render. */
const reloaded = new Map<string, string>();
new PerformanceObserver((list) => {
  for (const { name } of list.getEntries()) if (/[?&]t=\d+/.test(name)) reloaded.set(new URL(name).pathname, name);
}).observe({ type: 'resource' });

export function fiberOf(element: Element): Fiber | undefined {
  const key = Object.keys(element).find((name) => name.startsWith('__reactFiber$'));
  return key ? (element as unknown as Record<string, Fiber>)[key] : undefined;
}

/** The element's fiber, then that of the component which wrote it, and so on. */
function* authorsOf(element: Element): Generator<Fiber> {
  let fiber: Fiber | null | undefined = fiberOf(element);
  for (let depth = 0; fiber && depth < MAX_DEPTH; depth++, fiber = fiber._debugOwner) yield fiber;
}

/** The frame below React's own, which is the JSX call. */
function callOf({ _debugStack }: Fiber): { url: string; line: number; column: number } | undefined {
  const [, frame] = _debugStack?.stack?.split('\n').filter((line) => /:\d+:\d+\)?$/.test(line)) ?? [];
  const [, url, line, column] = /(https?:\/\/.+):(\d+):(\d+)\)?$/.exec(frame ?? '') ?? [];
  return url && !LIBRARY.test(url) ? { url, line: Number(line), column: Number(column) - 1 } : undefined;
}

async function mapOf(url: string): Promise<TraceMap> {
  const read = async (address: string | URL): Promise<string> => (await plainFetch(address)).text();
  const script = await read(url);
  const mark = 'sourceMappingURL=';
  const address = script.slice(script.lastIndexOf(mark) + mark.length).trim();
  if (!script.includes(mark)) throw new Error('The script has no source map.');
  return new TraceMap(await read(new URL(address, url)), url);
}

// Taken before the page's requests are observed, so that these are not counted as the app's.
const plainFetch = fetch.bind(window);

async function place(fiber: Fiber): Promise<boolean> {
  const call = callOf(fiber);
  if (!call || new URL(call.url).origin !== location.origin) return false;
  const { source, line } = originalPositionFor(await mapOf(call.url), call);
  if (!source || LIBRARY.test(source)) return false;
  const file = decodeURIComponent(new URL(source).pathname).replace(/^\/@fs/, '');
  const isCurrent = (reloaded.get(new URL(call.url).pathname) ?? call.url) === call.url;
  mapped.set(fiber, { file, line, doubt: isCurrent ? undefined : OUTDATED });
  return true;
}

export const react: Reader = {
  read(element) {
    for (const fiber of authorsOf(element)) {
      const { fileName: file, lineNumber: line } = fiber._debugSource ?? {};
      const found = file && !LIBRARY.test(file) ? { file, line, doubt: SHIFTED } : mapped.get(fiber);
      if (!found) continue;
      const owner = fiber._debugOwner?.type;
      const component = typeof owner === 'string' ? undefined : owner?.name;
      const use = fiber === fiberOf(element) ? {} : { doubt: USE, isAround: true };
      return { ...found, component, unsettled: true, ...use };
    }
    return undefined;
  },

  async prepare(element) {
    let node: Element | null = element;
    while (node && !fiberOf(node)) node = parentOf(node);
    if (!node || node.hasAttribute('data-annotask-line')) return;
    for (const fiber of authorsOf(node)) if (await place(fiber)) return;
  },
};
