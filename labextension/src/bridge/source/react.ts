/** React's development data: a position up to React 18, and from 19 on a stack that a source map explains. */
import { originalPositionFor, type TraceMap } from '@jridgewell/trace-mapping';
import { fiberOf, parentOf } from '../nodes';
import { fileOf, LIBRARY, mapIn } from './maps';
import type { Maker, Reader, Source, Use } from './model';

interface Fiber {
  type?: { name?: string; displayName?: string; render?: { name?: string } } | string | null;
  return?: Fiber | null;
  _debugOwner?: Fiber | null;
  _debugSource?: { fileName: string; lineNumber: number; columnNumber?: number };
  _debugStack?: Error | null;
}

interface Script {
  text: string;
  map: TraceMap;
}

type ReadScript = (url: string) => Promise<Script>;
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

/** The element's fiber, then that of the component which wrote it, and so on. */
function* authorsOf(element: Element): Generator<Fiber> {
  let fiber: Fiber | null | undefined = fiberOf<Fiber>(element);
  for (let depth = 0; fiber && depth < MAX_DEPTH; depth++, fiber = fiber._debugOwner) yield fiber;
}

/** The frame below React's own, which is the JSX call. */
function callOf({ _debugStack }: Fiber): { url: string; line: number; column: number } | undefined {
  const [, frame] = _debugStack?.stack?.split('\n').filter((line) => /:\d+:\d+\)?$/.test(line)) ?? [];
  const [, url, line, column] = /(https?:\/\/.+):(\d+):(\d+)\)?$/.exec(frame ?? '') ?? [];
  return url && !LIBRARY.test(url) ? { url, line: Number(line), column: Number(column) - 1 } : undefined;
}

async function readScript(url: string): Promise<Script> {
  const read = async (address: string | URL): Promise<string> => (await plainFetch(address)).text();
  const text = await read(url);
  const map = await mapIn(text, url, read);
  if (!map) throw new Error('The script has no source map.');
  return { text, map };
}

/** For one piece of work, in which each script is read once. */
export function scriptReader(): ReadScript {
  const known = new Map<string, Promise<Script>>();
  return (url) => {
    const script = known.get(url) ?? readScript(url);
    known.set(url, script);
    return script;
  };
}

// Taken before the page's requests are observed, so that these are not counted as the app's.
const plainFetch = fetch.bind(window);

async function place(fiber: Fiber, read = readScript): Promise<boolean> {
  const call = callOf(fiber);
  if (!call || new URL(call.url).origin !== location.origin) return false;
  const { source, line } = originalPositionFor((await read(call.url)).map, call);
  if (!source || LIBRARY.test(source)) return false;
  const isCurrent = (reloaded.get(new URL(call.url).pathname) ?? call.url) === call.url;
  mapped.set(fiber, { file: fileOf(source), line, doubt: isCurrent ? undefined : OUTDATED });
  return true;
}

/** The components of which this is a topmost element, innermost first. */
function* wrappersOf(element: Element): Generator<Fiber> {
  for (let fiber = fiberOf<Fiber>(element)?.return; fiber && typeof fiber.type !== 'string'; fiber = fiber.return)
    yield fiber;
}

function nameOf({ type }: Fiber): string | undefined {
  const { displayName, name, render } = typeof type === 'string' ? {} : (type ?? {});
  return displayName ?? name ?? render?.name;
}

/** React 18's line is that of the code as a plugin left it. The script's map leads from its record to the real one. */
async function unshifted(written: NonNullable<Fiber['_debugSource']>, read: ReadScript): Promise<number | null> {
  const { fileName, lineNumber, columnNumber } = written;
  const ending = encodeURI(fileName.slice(fileName.lastIndexOf('/')));
  const isThatFile = ({ name }: PerformanceEntry): boolean =>
    name.includes(ending) && name.startsWith(`${location.origin}/`) && fileName.endsWith(fileOf(name));
  const url = performance.getEntriesByType('resource').findLast(isThatFile)?.name;
  if (!url) return null;
  const { text, map } = await read(url);
  const at = text.search(new RegExp(`lineNumber: ${lineNumber},\\s*columnNumber: ${columnNumber}\\b`));
  if (at < 0) return null;
  const lines = text.slice(0, at).split('\n');
  return originalPositionFor(map, { line: lines.length, column: lines.at(-1)?.length ?? 0 }).line;
}

async function useOf(fiber: Fiber, read: ReadScript): Promise<Use | undefined> {
  const [written, common] = [fiber._debugSource, { name: nameOf(fiber), unsettled: true }];
  if (written && !LIBRARY.test(written.fileName)) {
    const line = await unshifted(written, read).catch(() => null);
    return { ...common, file: written.fileName, line: line ?? written.lineNumber };
  }
  const found = (await place(fiber, read).catch(() => false)) && mapped.get(fiber);
  return found ? { ...common, file: found.file, line: found.line } : undefined;
}

export async function reactUses(element: Element, read: ReadScript): Promise<Use[]> {
  const [, ...authors] = authorsOf(element);
  const uses = await Promise.all(authors.map((fiber) => useOf(fiber, read)));
  return uses.filter((use) => use !== undefined);
}

export function* reactMakers(element: Element): Generator<Maker> {
  for (const fiber of wrappersOf(element)) {
    const found = mapped.get(fiber);
    yield { name: nameOf(fiber), use: found && { ...found, unsettled: true } };
  }
}

const scripts = new WeakMap<Fiber, string | undefined>();
const tried = new WeakSet<Fiber>();

/** Learns the lines of these elements and their makers, where a wanted file wrote them. */
export async function prepareReactMakers(elements: Element[], isWanted: (file: string) => boolean): Promise<void> {
  const read = scriptReader();
  const placing: Promise<boolean>[] = [];
  for (const element of elements) {
    const own = element.hasAttribute('data-annotask-line') ? undefined : fiberOf<Fiber>(element);
    for (const fiber of [own, ...wrappersOf(element)]) {
      if (!fiber || tried.has(fiber)) continue;
      if (!scripts.has(fiber)) scripts.set(fiber, callOf(fiber)?.url);
      const url = scripts.get(fiber);
      if (!url || !isWanted(fileOf(url))) continue;
      tried.add(fiber);
      placing.push(place(fiber, read));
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
