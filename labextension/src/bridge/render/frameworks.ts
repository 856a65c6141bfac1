/** Mounts a component, inside the providers and plugins of the running app where its framework tells them. */
import { fiberOf } from '../nodes';
import type { Framework, Loaded } from './modules';
import type { Props } from './samples';

export interface Mounted {
  unmount: () => void;
  /** Whether it has the app's context. */
  isInApp: boolean;
}

type Mount = (loaded: Loaded, props: Props, holder: HTMLElement, fail: (error: unknown) => void) => Mounted;

interface Fiber {
  tag: number;
  type: unknown;
  memoizedProps: { value?: unknown };
  return: Fiber | null;
}

interface ReactRuntime {
  createElement: (type: unknown, props: Props, ...children: unknown[]) => unknown;
  createRoot: (holder: Element, options: object) => { render: (tree: unknown) => void; unmount: () => void };
  flushSync: (work: () => void) => void;
}

interface VueRuntime {
  h: (type: unknown, props: Props, slots?: object) => { appContext: unknown };
  render: (node: unknown, holder: Element) => void;
}

interface SvelteRuntime {
  mount?: (component: unknown, options: object) => unknown;
  unmount: (instance: unknown) => unknown;
  createRawSnippet: (make: () => { render: () => string; setup: (element: Element) => void }) => unknown;
}

interface VueHost extends Element {
  __vue_app__?: { _context: { config: { errorHandler?: (error: unknown) => void } } };
}

const CONTEXT_PROVIDER = 10;

function elements(selector = 'body *'): Element[] {
  return [...document.querySelectorAll(selector)];
}

const react: Mount = ({ component, runtime }, props, holder, fail) => {
  const { createElement, createRoot, flushSync } = runtime as unknown as ReactRuntime;
  const [inApp] = [...elements('main, h1'), ...elements()].flatMap((element) => fiberOf<Fiber>(element) ?? []);
  let tree = createElement(component, props);
  for (let fiber = inApp?.return; fiber; fiber = fiber.return) {
    if (fiber.tag === CONTEXT_PROVIDER) tree = createElement(fiber.type, { value: fiber.memoizedProps.value }, tree);
  }
  const root = createRoot(holder, { onUncaughtError: fail });
  flushSync(() => root.render(tree));
  return { unmount: () => root.unmount(), isInApp: Boolean(inApp) };
};

const vue: Mount = ({ component, runtime }, { children, ...props }, holder, fail) => {
  const { h, render } = runtime as unknown as VueRuntime;
  const context = document.querySelector<VueHost>('[data-v-app]')?.__vue_app__?._context;
  const text = typeof children === 'string' ? children : JSON.stringify(children);
  const node = h(component, props, children ? { default: () => text } : undefined);
  if (context) node.appContext = { ...context, config: { ...context.config, errorHandler: fail } };
  render(node, holder);
  return { unmount: () => render(null, holder), isInApp: Boolean(context) };
};

const svelte: Mount = ({ component, runtime }, { children, ...props }, target) => {
  const { mount, unmount, createRawSnippet } = runtime as unknown as SvelteRuntime;
  if (!mount) throw new Error('Components are drawn from Svelte 5 on.');
  const snippet = () => ({ render: () => '<span></span>', setup: (span: Element) => span.append(String(children)) });
  const content = children ? { children: createRawSnippet(snippet) } : {};
  const instance = mount(component, { target, props: { ...props, ...content }, intro: false });
  return { unmount: () => void unmount(instance), isInApp: false };
};

export const MOUNTS: Record<Framework, Mount> = { react, vue, svelte };

/** For a library that does not say which it is for. */
export function frameworkOfPage(): Framework | undefined {
  if (document.querySelector('[data-v-app]')) return 'vue';
  if (elements().some(fiberOf)) return 'react';
  return '__svelte' in window ? 'svelte' : undefined;
}
