/** The one-word stamps of annotask_stamping/calls.py: the call that made a component. */
import type { Source } from './model';

export type Found = Omit<Source, 'element'>;

const PREFIX = 'annotask:';
const AROUND = 'The framework made this element by itself; this is the line of one around it.';

export function isStamp(value: unknown): value is string {
  return typeof value === 'string' && value.startsWith(PREFIX);
}

/** Without those that are our own stamps. */
export function classesOf(element: Element): string[] {
  return [...element.classList].filter((name) => !isStamp(name));
}

export function parseStamp(stamp: string | undefined): Found | undefined {
  const [, file, component, mfe, line, sourceTag, doubt] = stamp?.split(':').map(decodeURIComponent) ?? [];
  if (!file) return undefined;
  return { file, line: Number(line), component, sourceTag, mfe: mfe || undefined, doubt: doubt || undefined };
}

/** From the stamp of each component around an element, innermost first. Only that one's line is exact. */
export function innermost(stamps: Iterable<string | undefined>): Found | undefined {
  let around: Partial<Found> = {};
  for (const stamp of stamps) {
    const found = parseStamp(stamp);
    if (found) return { ...found, ownsInside: true, ...around };
    around = { doubt: AROUND, isAround: true };
  }
  return undefined;
}
