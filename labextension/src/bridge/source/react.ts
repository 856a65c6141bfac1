/** React's development data: a position up to React 18, and from 19 on a stack that a source map explains. */
import { originalPositionFor, type TraceMap } from '@jridgewell/trace-mapping';
import { parentOf } from '../nodes';
import { fileOf, LIBRARY, mapIn } from './maps';
import type { Maker, Reader, Source } from './model';

interface Fiber {
  type?: { name?: string; displayName?: string; render?: { name?: string } } | string | null;
  return?: Fiber | null;
  _debugOwner?: Fiber | null;
  _debugSource?: { fileName: string; lineNumber: number };
  _debugStack?: Error | null;
}

type Found = Omit<Source, 'element'>;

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

function fiberOf(element: Element): Fiber | undefined {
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
  const map = await mapIn(await read(url), url, read);
  if (!map) throw new Error('The script has no source map.');
  return map;
}

// Taken before the page's requests are observed, so that these are not counted as the app's.
const plainFetch = fetch.bind(window);

async function place(fiber: Fiber, readMap = mapOf): Promise<boolean> {
  const call = callOf(fiber);
  if (!call || new URL(call.url).origin !== location.origin) return false;
  const { source, line } = originalPositionFor(await readMap(call.url), call);
  if (!source || LIBRARY.test(source)) return false;
  const isCurrent = (reloaded.get(new URL(call.url).pathname) ?? call.url) === call.url;
  mapped.set(fiber, { file: fileOf(source), line, doubt: isCurrent ? undefined : OUTDATED });
  return true;
}

/** The components of which this is a topmost element, innermost first. */
function* wrappersOf(element: Element): Generator<Fiber> {
  for (let fiber = fiberOf(element)?.return; fiber && typeof fiber.type !== 'string'; fiber = fiber.return) yield fiber;
}

export function* reactMakers(element: Element): Generator<Maker> {
  for (const fiber of wrappersOf(element)) {
    const { displayName, name, render } = typeof fiber.type === 'string' ? {} : (fiber.type ?? {});
    const found = mapped.get(fiber);
    yield { name: displayName ?? name ?? render?.name, use: found && { ...found, unsettled: true } };
  }
}

const scripts = new WeakMap<Fiber, string | undefined>();
const tried = new WeakSet<Fiber>();

/** Learns the lines of these elements and their makers, where a wanted file wrote them. */
export async function prepareReactMakers(elements: Element[], isWanted: (file: string) => boolean): Promise<void> {
  const maps = new Map<string, Promise<TraceMap>>();
  const readMap = (url: string): Promise<TraceMap> => {
    const map = maps.get(url) ?? mapOf(url);
    maps.set(url, map);
    return map;
  };
  const placing: Promise<boolean>[] = [];
  for (const element of elements) {
    const own = element.hasAttribute('data-annotask-line') ? undefined : fiberOf(element);
    for (const fiber of [own, ...wrappersOf(element)]) {
      if (!fiber || tried.has(fiber)) continue;
      if (!scripts.has(fiber)) scripts.set(fiber, callOf(fiber)?.url);
      const url = scripts.get(fiber);
      if (!url || !isWanted(fileOf(url))) continue;
      tried.add(fiber);
      placing.push(place(fiber, readMap));
    }
  }
  await Promise.allSettled(placing);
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
