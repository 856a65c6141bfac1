/** Catches what goes wrong in the page, from its first script on. Repeats are counted, so a storm is a few messages. */
import { meetReact, reactStack } from './errors/reactStack';
import { currentRoute, pageStatus } from './page';
import { wrapMethod } from './patching';
import { patternOf, type Fault, type FaultBatch } from './protocol';
import { redact } from './secrets';
import { sourceOf } from './source';
import { clip } from './text';

const BATCH_MS = 200;
const BATCH_LIMIT = 50;
const TEXT_LIMIT = 2000;
const STACK_LIMIT = 6000;
const CALLS_TAKEN = 18;
const KEYS_SHOWN = 6;

export type NoteFault = (kind: Fault['kind'], text: string, details?: () => Partial<Fault>) => void;

function stackOf(value: unknown): string | undefined {
  const stack = (value as Error | null)?.stack;
  return typeof stack === 'string' ? stack : undefined;
}

/** The usual ten calls would all be ours and a framework's. */
function callers(): string {
  const errors = Error as { stackTraceLimit?: number };
  const limit = errors.stackTraceLimit;
  errors.stackTraceLimit = CALLS_TAKEN;
  const { stack = '' } = new Error();
  errors.stackTraceLimit = limit;
  return stack;
}

/** Only one level of an object, which may be the whole of an app's state. */
function shown(value: unknown): string {
  if (Object(value) !== value || stackOf(value) || value instanceof Error) return String(value);
  const flat = (part: unknown): string => (Object(part) === part ? '…' : String(part));
  const keys = Array.isArray(value)
    ? value.slice(0, KEYS_SHOWN).keys()
    : Object.keys(value as object).slice(0, KEYS_SHOWN);
  return `{${[...keys].map((key) => `${key}: ${flat((value as Record<string, unknown>)[key])}`).join(', ')}}`;
}

function formatted([first, ...rest]: unknown[]): string {
  const filled = (mark: string): string =>
    rest.length ? shown(rest.shift()).slice(0, mark === '%c' ? 0 : undefined) : mark;
  const start = typeof first === 'string' ? first.replace(/%[sdifoOc]/g, filled) : shown(first);
  return [start, ...rest.map(shown)].join(' ');
}

export function watchFaults(report: (batch: FaultBatch) => void): NoteFault {
  const waiting = new Map<string, Fault>();
  let dropped = 0;
  let isTouched = false;
  meetReact();
  for (const type of ['pointerdown', 'keydown']) addEventListener(type, () => (isTouched = true), true);
  const flush = (): void => {
    if (waiting.size) report({ faults: [...waiting.values()], dropped });
    waiting.clear();
    dropped = 0;
  };
  const note: NoteFault = (kind, text, details) => {
    const key = kind + patternOf(text);
    const earlier = waiting.get(key);
    if (earlier) return void earlier.count++;
    if (waiting.size >= BATCH_LIMIT) return void dropped++;
    if (!waiting.size) setTimeout(flush, BATCH_MS);
    const { stack = '', ...rest } = details?.() ?? {};
    // A stack begins with the message, which can be longer than the limit.
    const calls = stack.split('\n').filter((line) => /:\d+:\d+\)?$/.test(line));
    waiting.set(key, {
      ...rest,
      kind,
      text: clip(redact(text), TEXT_LIMIT),
      stack: clip(redact(calls.join('\n')), STACK_LIMIT),
      route: currentRoute(),
      count: 1,
      idleMs: isTouched ? undefined : performance.now(),
    });
  };
  /** Describing a value can throw, and that must not reach the app. */
  const safely = (work: () => void): void => {
    try {
      work();
    } catch {
      dropped++;
    }
  };

  for (const [method, kind] of [
    ['error', 'console'],
    ['warn', 'warning'],
  ] as const) {
    wrapMethod(console, method, (proceed, _, args) => {
      safely(() =>
        note(kind, formatted(args), () => ({ stack: args.map(stackOf).find(Boolean) ?? callers() + reactStack() })),
      );
      return proceed(...args);
    });
  }
  const onError = (event: Event): void => {
    if (event instanceof ErrorEvent) {
      const { message, filename, lineno, colno } = event;
      // A syntax error, or a thrown string, has a place and no calls.
      const stack = (): string => `${stackOf(event.error) ?? ''}\n${filename}:${lineno}:${colno}`;
      return note('uncaught', message.replace(/^Uncaught /, ''), () => ({ stack: stack() }));
    }
    const element = event.target as HTMLImageElement & HTMLLinkElement;
    const url = URL.parse(element.currentSrc || element.src || element.href);
    if (!url?.protocol.startsWith('http')) return;
    const address = (url.origin === location.origin ? '' : url.origin) + url.pathname;
    const { file, line, isAround } = sourceOf(element) ?? {};
    note('resource', `<${element.localName}> could not load ${address}`, () => ({ file, line, isAround }));
  };
  addEventListener('error', (event) => safely(() => onError(event)), true);
  addEventListener('unhandledrejection', ({ reason }) =>
    safely(() => note('rejection', shown(reason), () => ({ stack: stackOf(reason) }))),
  );
  addEventListener('DOMContentLoaded', () => {
    const status = pageStatus() ?? 0;
    if (status >= 400) note('page', `${location.pathname} answered with HTTP ${status}`);
  });
  addEventListener('beforeunload', flush);
  return note;
}
