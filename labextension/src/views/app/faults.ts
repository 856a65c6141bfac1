import { signal } from '@preact/signals';
import { patternOf, type Fault, type FaultBatch } from '../../bridge/protocol';
import { shortHash } from '../common/format';

export const GROUP_LIMIT = 200;

export interface FaultGroup extends Fault {
  key: string;
  lastAt: number;
  /** The page load in which it last came. */
  load: number;
}

/** What has gone wrong in a frame's pages. It is kept out here, where it outlives them. */
export class FaultLog {
  /** In the order in which they were first seen. */
  readonly groups = signal<FaultGroup[]>([]);
  /** How many were past the limits, and only counted. */
  readonly dropped = signal(0);

  /** `routeOf` gives a route as it may be stored. */
  add({ faults, dropped }: FaultBatch, load: number, routeOf: (route: string) => string): void {
    const groups = new Map(this.groups.peek().map((group) => [group.key, group]));
    let lost = Number(dropped) || 0;
    for (const fault of faults) {
      const [text, count] = [String(fault.text), Number(fault.count) || 1];
      const key = `${fault.kind}-${shortHash(patternOf(text))}`;
      const earlier = groups.get(key);
      const words = { text, stack: String(fault.stack), route: routeOf(String(fault.route)) };
      if (!earlier && groups.size >= GROUP_LIMIT) {
        // What an earlier page left must not hide what goes wrong now.
        const old = [...groups.values()].find((group) => group.load !== load);
        if (old) groups.delete(old.key);
      }
      if (!earlier && groups.size >= GROUP_LIMIT) lost += count;
      else groups.set(key, { ...fault, ...words, key, load, count: count + (earlier?.count ?? 0), lastAt: Date.now() });
    }
    this.groups.value = [...groups.values()];
    this.dropped.value += lost;
  }

  clear(): void {
    this.groups.value = [];
    this.dropped.value = 0;
  }
}
