/** Gathers what the pages in a frame measure, across their loads. */
import { signal } from '@preact/signals';
import type { Measurement, PageEvent, PageResource } from '../../api/generated';
import type { Entry } from '../../bridge/probes/performance';
import type { Action } from '../../bridge/protocol';
import type { AppFrame } from '../app/frame';
import { Probe } from '../app/probe';

/** The server's limit, for events and for requests. */
const ENTRY_LIMIT = 5000;
const VERBS: Record<string, string> = { click: 'Click', change: 'Change', submit: 'Submit' };

type Module = typeof import('../../bridge/probes/performance');

function stepOf({ event, data }: Action): Omit<PageEvent, 'at'> {
  const { tag = '', text, file, line } = data as { tag?: string; text?: string; file?: string; line?: number };
  const name = text ? `“${text}”` : `<${tag}>`;
  return { kind: 'action', text: `${VERBS[event] ?? 'Use'} ${name}`, element: { text: name, file, line } };
}

export class Recorder {
  /** The reviewer's steps so far. */
  readonly steps = signal(0);
  readonly probe: Probe<Module>;
  private readonly events = new Map<string, PageEvent>();
  private readonly resources = new Map<string, PageResource>();
  private readonly stops: (() => void)[];
  private readonly firstRoute: string;
  private cut = false;

  /** `startedAt` is a time of day. */
  constructor(
    readonly frame: AppFrame,
    private readonly startedAt = Date.now(),
  ) {
    this.probe = new Probe<Module>(frame, 'performance');
    let [load, route] = [frame.load.peek(), frame.safeRoute];
    this.firstRoute = route;
    const follow = (): void => {
      if (frame.load.value === load && frame.safeRoute === route) return;
      const isNewPage = frame.load.value !== load;
      [load, route] = [frame.load.value, frame.safeRoute];
      this.step({ kind: 'navigation', text: `Open ${route}` }, isNewPage ? load : Date.now());
      if (isNewPage) this.resume();
    };
    this.stops = [
      this.probe.listen((entry) => this.take(entry)),
      frame.listen((message) => {
        if (message.type === 'acted') this.step(stepOf(message.action), message.action.timestamp);
        if (message.type === 'page') follow();
      }),
    ];
    this.resume();
  }

  async finish(mode: Measurement['mode']): Promise<Measurement> {
    // What was recorded still counts when the last page is an error or another site.
    const observed = this.frame.connected.peek() ? await this.probe.ask('stop').catch(() => undefined) : undefined;
    this.dispose();
    const events = [...this.events.values()].sort((a, b) => a.at - b.at);
    return {
      mode,
      route: this.firstRoute,
      duration: Math.max(0, Date.now() - this.startedAt),
      events,
      resources: [...this.resources.values()],
      observed: observed ?? (['long-task', 'shift'] as const).filter((kind) => events.some((one) => one.kind === kind)),
      cut: this.cut,
    };
  }

  dispose(): void {
    for (const stop of this.stops) stop();
  }

  private resume(): void {
    // It fails only when the page has gone, and the next page is asked in turn.
    this.probe.ask('record', this.startedAt).catch(() => undefined);
  }

  private step(event: Omit<PageEvent, 'at'>, time: number): void {
    this.take({ key: `step ${++this.steps.value}`, origin: time, event: { ...event, at: 0 } });
  }

  private take(entry: Entry): void {
    const keep = <Item extends { at: number }>(items: Map<string, Item>, item: Item): void => {
      const at = Math.max(0, entry.origin + item.at - this.startedAt);
      const key = `${entry.origin} ${entry.key}`;
      if (items.size < ENTRY_LIMIT || items.has(key)) items.set(key, { ...item, at });
      else this.cut = true;
    };
    if ('event' in entry) keep(this.events, entry.event);
    else keep(this.resources, entry.resource);
  }
}

/** The load of the page that is in a fresh frame. */
export async function measureLoad(frame: AppFrame): Promise<Measurement> {
  const recorder = new Recorder(frame, frame.load.peek());
  try {
    const load = await recorder.probe.ask('load');
    const measured = await recorder.finish('scan');
    // A tab in the background paints nothing, so nothing in it shifts.
    const isPainted = load.timings?.some(({ name }) => name === 'FCP');
    return { ...measured, ...load, observed: measured.observed?.filter((kind) => isPainted || kind !== 'shift') };
  } finally {
    recorder.dispose();
  }
}
