/** Dash and Streamlit draw with React, whose tree says which of their components an element belongs to. */
import { fiberOf } from '../nodes';

interface Fiber {
  return: Fiber | null;
  child: Fiber | null;
  sibling: Fiber | null;
  alternate: Fiber | null;
  memoizedProps: unknown;
  stateNode: { current?: Fiber } | null;
}

/** The props of all that React drew around the element, innermost first, through portals too. */
export function propsAround<Props>(element: Element): Partial<Props>[] {
  const path: Fiber[] = [];
  for (let fiber = fiberOf<Fiber>(element) ?? null; fiber; fiber = fiber.return) path.push(fiber);
  // React keeps two copies of each fiber. Only the way down from the root is sure to meet the ones on screen.
  let current = path.pop()?.stateNode?.current ?? null;
  const props: Partial<Props>[] = [];
  for (const step of path.reverse()) {
    current = current?.child ?? null;
    while (current && current !== step && current !== step.alternate) current = current.sibling;
    if (!current) return [];
    props.push(current.memoizedProps ?? {});
  }
  return props.reverse();
}
