/** React warns from deep in its own code. It tells only its developer tools which tag a warning is about. */

interface Renderer {
  currentDispatcherRef?: { getCurrentStack?: (() => string) | null };
}

interface Hook {
  renderers?: Map<number, Renderer>;
}

const page = window as { __REACT_DEVTOOLS_GLOBAL_HOOK__?: Hook };

/** Before React loads. The real tools, if installed, are there already, and hot reload wraps what it finds. */
export function meetReact(): void {
  const renderers = new Map<number, Renderer>();
  const ignore = (): void => undefined;
  const hook = {
    renderers,
    supportsFiber: true,
    inject: (renderer: Renderer): number => renderers.set(renderers.size + 1, renderer).size,
    onCommitFiberRoot: ignore,
    onCommitFiberUnmount: ignore,
  };
  page.__REACT_DEVTOOLS_GLOBAL_HOOK__ ??= hook;
}

/** The tags that led to what React 19 is working on now, as the lines of a stack. */
export function reactStack(): string {
  const renderers = [...(page.__REACT_DEVTOOLS_GLOBAL_HOOK__?.renderers?.values() ?? [])];
  return renderers.map(({ currentDispatcherRef }) => currentDispatcherRef?.getCurrentStack?.() ?? '').join('');
}
