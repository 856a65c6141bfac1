/** The components that an element is rendered through. A component's tag leaves no stamp on the page, so the framework is asked. */
import type { Described } from './metadata';
import type { Maker } from './model';
import { reactMakers } from './react';
import { markOf } from './vueLibraries';

function* vueMakers(element: Element): Generator<Maker> {
  const [own, outer] = [element, element.parentElement].map((node) => (node as Described | null)?.__vueParentComponent);
  for (let owner = own; owner && owner !== outer; owner = owner.parent ?? undefined) {
    const { name, __name, __file } = owner.type;
    yield { name: name ?? __name ?? __file?.replace(/^.*\/|\.vue$/g, ''), use: markOf(owner.vnode) };
  }
}

function* svelteMakers(element: Element): Generator<Maker> {
  const [own, outer] = [element, element.parentElement].map(
    (node) => (node as Described | null)?.__svelte_meta?.parent,
  );
  for (let block = own; block && block !== outer; block = block.parent) {
    const { file, line, componentTag: name } = block;
    if (name) yield { name, use: { file, line, unsettled: true } };
  }
}

/** Those of which it is a topmost element, innermost first. */
export function makersOf(element: Element): Maker[] {
  return [...reactMakers(element), ...vueMakers(element), ...svelteMakers(element)];
}
