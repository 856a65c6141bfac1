/** Which components React or Vue is rendering an element through. It finds those that write no element themselves. */
import type { Described } from './metadata';
import { fiberOf } from './react';

/** The names of the components of which this is a topmost element, innermost first. */
export function* makersOf(element: Element): Generator<string | undefined> {
  for (let fiber = fiberOf(element)?.return; fiber && typeof fiber.type !== 'string'; fiber = fiber.return) {
    const { displayName, name, render } = fiber.type ?? {};
    yield displayName ?? name ?? render?.name;
  }
  const around = new Set<unknown>();
  const [own, outer] = [element, element.parentElement].map((node) => (node as Described | null)?.__vueParentComponent);
  for (let owner = outer; owner; owner = owner.parent ?? undefined) around.add(owner);
  for (let owner = own; owner && !around.has(owner); owner = owner.parent ?? undefined) {
    yield owner.type.name ?? owner.type.__name ?? owner.type.__file?.replace(/^.*\/|\.vue$/g, '');
  }
}
