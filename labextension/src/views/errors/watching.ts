/** What goes wrong when a page is loaded and left alone. */
import type { Client } from '../../api/client';
import type { AppFrame } from '../app/frame';
import { Probe } from '../app/probe';
import { fromFault, fromTraceback, placeFaults, type ErrorsProbe, type Problem } from './problems';

/** Longer than the bridge holds a fault back, and than a server takes to log one. */
const QUIET_MS = 600;

/** A task's `visual.fresh`: what a fresh load showed when the task was made. */
export interface Fresh {
  /** How long after the load the error came. Missing if it did not. */
  lagMs?: number;
  /** The keys of all that went wrong. */
  keys: string[];
}

export async function logEnd(client: Client, appId: string): Promise<number> {
  return (await client.call('apps.log', { app_id: appId, after: Number.MAX_SAFE_INTEGER })).next;
}

export interface Watch {
  /** Where the app's log ended before the page was loaded. */
  logFrom: number;
  /** The error that ends the wait early. */
  key: string;
  waitMs: number;
  signal: AbortSignal;
}

export interface Seen {
  problems: Problem[];
  lagMs?: number;
}

/** `frame` has just loaded. */
export async function watch(client: Client, frame: AppFrame, { logFrom, key, waitMs, signal }: Watch): Promise<Seen> {
  const began = Date.now();
  const faults = () => frame.faults.groups.peek().filter(({ load }) => load === frame.load.peek());
  const tracebacks = async () =>
    (await client.call('errors.tracebacks', { app_id: frame.mounting.appId, after: logFrom })).tracebacks;
  const hasCome = async (): Promise<boolean> => [...faults(), ...(await tracebacks())].some((one) => one.key === key);
  do {
    await new Probe<ErrorsProbe>(frame, 'errors').ask('answered');
    await new Promise((resolve) => setTimeout(resolve, QUIET_MS));
    signal.throwIfAborted();
  } while (Date.now() - began < waitMs && !(await hasCome()));
  const [groups, lagMs] = [faults(), Date.now() - began];
  const [stacks, logged] = await Promise.all([placeFaults(client, frame, groups), tracebacks()]);
  const problems = [
    ...logged.map((traceback) => fromTraceback(traceback, groups)),
    ...groups.map((group, index) => fromFault(group, stacks[index])),
  ];
  return { problems, lagMs: problems.some((one) => one.key === key) ? lagMs : undefined };
}
