/** An element of a shared component has that component's line. These are the places that asked for this one. */
import { LIBRARY } from './maps';
import type { Described } from './metadata';
import type { Source, Use } from './model';
import { reactUses, scriptReader } from './react';
import { markOf, type VirtualNode } from './vueLibraries';

const USE_LIMIT = 6;

function* vueUses(element: Element): Generator<Use> {
  for (let node = (element as { __vnode?: VirtualNode }).__vnode; node; node = node.ctx?.vnode) {
    const mark = markOf(node);
    if (mark) yield { name: mark.sourceTag, file: mark.file, line: mark.line };
  }
}

function* svelteUses(element: Element): Generator<Use> {
  for (let block = (element as Described).__svelte_meta?.parent; block; block = block.parent) {
    const { file, line, componentTag: name } = block;
    if (name && !LIBRARY.test(`/${file}`)) yield { name, file, line, unsettled: true };
  }
}

export function withUses(sources: (Source | undefined)[]): Promise<(Source | undefined)[]> {
  const read = scriptReader();
  return Promise.all(
    sources.map(async (source) => {
      if (!source) return undefined;
      const { element } = source;
      const uses = [...(await reactUses(element, read)), ...vueUses(element), ...svelteUses(element)];
      return uses.length ? { ...source, uses: uses.slice(0, USE_LIMIT) } : source;
    }),
  );
}
