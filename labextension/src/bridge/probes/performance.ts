/** Measures a load of the page, or records what happens on it. The server rates the result. */
import { onFCP, onLCP, onTTFB, type Metric } from 'web-vitals';
import type { Culprit, LoadTiming, Measurement, PageEvent, PageResource } from '../../api/generated';
import type { Kit } from '../kit';
import { isElement } from '../nodes';
import { observable, Sightings } from '../performance/events';
import { imageOf, needsWeighing, resourceOf, watchResources, weigh } from '../performance/resources';
import { clip, squeeze } from '../text';

/** A load is over when nothing has been fetched, moved or computed for this long. */
const QUIET_MS = 1000;
const LOAD_LIMIT_MS = 10_000;
const NAME_LIMIT = 40;

/** `at` is on the page's own clock, which began at `origin`. A later entry replaces one with its key. */
export type Entry = { key: string; origin: number } & ({ event: PageEvent } | { resource: PageResource });
export type Load = Pick<Measurement, 'timings' | 'navigation' | 'blank'>;

const pause = (ms: number): Promise<void> => new Promise((resolve) => setTimeout(resolve, ms));

export function start(kit: Kit<Entry>) {
  let stop: (() => void) | undefined;
  let lastSeen = 0;
  const weighings = new Map<string, Promise<number | undefined>>();

  function culpritOf(node: Node | null | undefined): Culprit | undefined {
    const element = isElement(node) ? node : node?.parentElement;
    if (!element) return undefined;
    const source = kit.sourceOf(element);
    const words = element.ariaLabel ?? element.getAttribute('alt') ?? element.textContent;
    const name = clip(squeeze(kit.redact(words)), NAME_LIMIT);
    return {
      text: `<${element.localName}> ${name}`.trim(),
      ...(source && !source.unsettled && { file: source.file, line: source.line }),
    };
  }

  function watch(since: number): void {
    stop?.();
    kit.findSecrets();
    const origin = performance.timeOrigin;
    let requests = 0;
    const sightings = new Sightings(since, (key, { node, ...event }) => {
      lastSeen = performance.now();
      kit.emit({ key, origin, event: { ...event, element: culpritOf(node) } });
    });
    const stopResources = watchResources(since, (entry) => {
      const resource = resourceOf(entry);
      if (!resource || (resource.type === 'fetch' && weighings.has(entry.name))) return;
      lastSeen = performance.now();
      const [key, url] = [`request ${requests++}`, kit.redact(resource.url)];
      const tell = (size?: number | null): void => {
        const element = culpritOf(imageOf(entry.name, size ?? 0));
        kit.emit({ key, origin, resource: { ...resource, url, size, element } });
      };
      tell(resource.size);
      if (!needsWeighing(resource)) return;
      const weighing = weighings.get(entry.name) ?? weigh(entry.name, resource);
      weighings.set(entry.name, weighing);
      void weighing.then((size) => size !== undefined && tell(size));
    });
    stop = () => {
      sightings.stop();
      stopResources();
      stop = undefined;
    };
  }

  return {
    /** Emits each entry since `startedAt`, a time of day, until `stop`. */
    record(startedAt: number): void {
      watch(Math.max(0, startedAt - performance.timeOrigin));
    },

    /** Says which kinds of event this browser reports. */
    async stop() {
      // The last interaction is reported only after the next paint.
      await pause(100);
      stop?.();
      await Promise.all(weighings.values());
      return observable();
    },

    /** Waits until a page that is being recorded from its start has come to rest. */
    async load(): Promise<Load> {
      const timings = new Map<string, LoadTiming>();
      const keep = ({ name, value, entries }: Metric): void => {
        const { element } = (entries as Partial<LargestContentfulPaint>[]).at(-1) ?? {};
        timings.set(name, { name: name as LoadTiming['name'], value, element: culpritOf(element) });
        lastSeen = performance.now();
      };
      for (const on of [onTTFB, onFCP, onLCP]) on(keep, { reportAllChanges: true });
      const isBlank = (): boolean =>
        !document.body.innerText.trim() && !document.querySelector('img, svg, canvas, video, iframe');
      const deadline = performance.now() + LOAD_LIMIT_MS;
      lastSeen = performance.now();
      do await pause(QUIET_MS / 10);
      while ((performance.now() - lastSeen < QUIET_MS || isBlank()) && performance.now() < deadline);
      const [page] = performance.getEntriesByType('navigation');
      return {
        timings: [...timings.values()],
        navigation: page && {
          ttfb: page.responseStart,
          domContentLoaded: page.domContentLoadedEventEnd,
          loadComplete: page.loadEventEnd,
        },
        blank: isBlank(),
      };
    },
  };
}
