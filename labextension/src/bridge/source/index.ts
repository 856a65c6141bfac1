/** Finds where an element was written, by whichever means the page offers. */
import { parentOf } from '../nodes';
import { astro, svelte, vue } from './metadata';
import type { Source } from './model';
import { pythonReaders } from './python';
import { react } from './react';
import { stamps } from './stamps';
import { vueLibraries } from './vueLibraries';

const READERS = [stamps, vueLibraries, ...pythonReaders, astro, svelte, react, vue];
const INHERITED = 'The element has no line of its own; this is the line of one around it.';

/** What is known now of this very element. */
export function ownSourceOf(element: Element): Omit<Source, 'element'> | undefined {
  for (const reader of READERS) {
    const found = reader.read(element);
    if (found) return found;
  }
  return undefined;
}

/** What is known now of the element, or of its nearest ancestor that has a source. */
export function sourceOf(element: Element): Source | undefined {
  for (let node: Element | null = element; node; node = parentOf(node)) {
    const found = ownSourceOf(node);
    if (!found) continue;
    const inherited = node !== element && !found.ownsInside;
    const isAround = found.isAround ?? node !== element;
    return { ...found, element: node, isAround, doubt: found.doubt ?? (inherited ? INHERITED : undefined) };
  }
  return undefined;
}

/** The best that can be known, which may take a request. */
export async function resolveSource(element: Element): Promise<Source | undefined> {
  await Promise.allSettled(READERS.map(async (reader) => reader.prepare?.(element)));
  return sourceOf(element);
}
