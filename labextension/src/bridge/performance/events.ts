/** Turns the browser's performance entries into the events that the server rates. */
import type { PageEvent } from '../../api/generated';

/** An event whose element has not been described yet. */
export type Sighting = Omit<PageEvent, 'element'> & { node?: Node | null };
export type Observed = 'interaction' | 'long-task' | 'shift';

interface LayoutShift extends PerformanceEntry {
  value: number;
  hadRecentInput: boolean;
  sources: { node: Node | null }[];
}

/** The shortest interaction that browsers will report. */
const INTERACTION_MS = 16;
const TYPES: Record<Observed, string> = { interaction: 'event', 'long-task': 'longtask', shift: 'layout-shift' };

export function observable(): Observed[] {
  const kinds = Object.keys(TYPES) as Observed[];
  return kinds.filter((kind) => PerformanceObserver.supportedEntryTypes.includes(TYPES[kind]));
}

export class Sightings {
  private readonly seen = new Map<unknown, Sighting>();
  private readonly observer = new PerformanceObserver((list) => this.take(list.getEntries()));

  /** Includes what the browser has kept from `since` on. */
  constructor(
    private readonly since: number,
    private readonly onSeen: (key: string, sighting: Sighting) => void,
  ) {
    for (const kind of observable()) {
      const options = { type: TYPES[kind], buffered: true, durationThreshold: INTERACTION_MS };
      this.observer.observe(options);
    }
  }

  stop(): void {
    this.take(this.observer.takeRecords());
    this.observer.disconnect();
  }

  private take(entries: PerformanceEntry[]): void {
    for (const entry of entries) {
      const { entryType, name, startTime: at, duration } = entry;
      if (at + duration < this.since) continue;
      if (entryType === TYPES.shift) {
        const { value, hadRecentInput, sources } = entry as LayoutShift;
        if (!hadRecentInput) this.onSeen(`shift ${at}`, { kind: 'shift', at, value, node: sources[0]?.node });
      } else if (entryType === TYPES['long-task']) {
        // The workbench may share the page's thread, and its own tasks are not the app's.
        if (/^self$|descendant$/.test(name)) this.onSeen(`task ${at}`, { kind: 'long-task', at, value: duration });
      } else this.interact(entry as PerformanceEventTiming);
    }
  }

  /** One press is several events, and the longest counts. */
  private interact({ interactionId, startTime: at, duration, target }: PerformanceEventTiming): void {
    const earlier = this.seen.get(interactionId);
    if (!interactionId || duration <= (earlier?.value ?? 0)) return;
    const sighting: Sighting = { kind: 'interaction', at, value: duration, node: target ?? earlier?.node };
    this.seen.set(interactionId, sighting);
    this.onSeen(`interaction ${interactionId}`, sighting);
  }
}
