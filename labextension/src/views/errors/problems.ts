/** The page's faults and the server's tracebacks, as one kind of thing with its place in the project. */
import type { Client } from '../../api/client';
import type { AppTraceback, PlacedCall, StackCall } from '../../api/generated';
import type { Fault, Tone } from '../../bridge/protocol';
import type { FaultGroup } from '../app/faults';
import type { AppFrame } from '../app/frame';
import { Probe } from '../app/probe';

export type Kind = Fault['kind'] | 'traceback';
export type ErrorsProbe = typeof import('../../bridge/probes/errors');

export const KINDS: Record<Kind, { word: string; tone: Tone; filter: string; noun: string }> = {
  uncaught: { word: 'uncaught', tone: 'danger', filter: 'Errors', noun: 'uncaught error' },
  rejection: { word: 'rejected promise', tone: 'danger', filter: 'Errors', noun: 'unhandled rejection' },
  console: { word: 'console error', tone: 'danger', filter: 'Errors', noun: 'console error' },
  traceback: { word: 'Python', tone: 'danger', filter: 'Errors', noun: 'Python exception' },
  page: { word: 'page', tone: 'danger', filter: 'Requests', noun: 'failing page' },
  request: { word: 'request', tone: 'danger', filter: 'Requests', noun: 'failed request' },
  resource: { word: 'not loaded', tone: 'danger', filter: 'Requests', noun: 'failed load' },
  warning: { word: 'warning', tone: 'attention', filter: 'Warnings', noun: 'console warning' },
};

export interface Problem extends Pick<FaultGroup, 'key' | 'text' | 'count' | 'idleMs'> {
  kind: Kind;
  route?: string;
  /** Innermost first. Undefined while they are being looked up. */
  calls?: PlacedCall[];
  causes?: string[];
}

/** The innermost call that is the project's own. */
export function originOf({ calls }: Problem): PlacedCall | undefined {
  return calls?.find(({ file }) => file);
}

export function fromFault(group: FaultGroup, calls?: PlacedCall[]): Problem {
  return { ...group, kind: Object.hasOwn(KINDS, group.kind) ? group.kind : 'console', calls };
}

/** Its page is the one that saw its request fail. */
export function fromTraceback(
  { key, message, count, calls, causes, request }: AppTraceback,
  faults: FaultGroup[],
): Problem {
  const failures = faults.filter(({ kind, text }) => /^(page|request)$/.test(kind) && / HTTP 5\d\d$/.test(text));
  const named = failures.filter(({ text }) => !request || text.split(' ').some((word) => word.endsWith(request)));
  const seen = named.toSorted((a, b) => a.lastAt - b.lastAt).at(-1);
  return { key, kind: 'traceback', text: message, count, calls, causes, route: seen?.route, idleMs: seen?.idleMs };
}

/** The calls of each group. */
export async function placeFaults(client: Client, frame: AppFrame, groups: FaultGroup[]): Promise<PlacedCall[][]> {
  if (!groups.length) return [];
  const mapped = await new Probe<ErrorsProbe>(frame, 'errors').ask(
    'callsIn',
    groups.map(({ stack }) => stack),
  );
  const stacks = groups.map(({ file, line }, index): StackCall[] =>
    file ? [{ source: file, line: line ?? 0 }] : (mapped[index] ?? []),
  );
  const { calls } = await client.call('errors.place', { app_id: frame.mounting.appId, calls: stacks.flat() });
  return groups.map((group, index) =>
    calls.splice(0, stacks[index]?.length).map((call) => {
      // A stamp needs no proof. The scripts of an earlier page may have been edited since.
      if (!call.file) return call;
      if (group.file) return { ...call, precision: group.isAround ? 'approximate' : 'exact' };
      return group.load === frame.load.peek() ? call : { ...call, precision: 'approximate' };
    }),
  );
}
