/** Gets a component, and the app's own copy of its framework, from the app's dev server. */

export type Framework = 'react' | 'vue' | 'svelte';
export type Exports = Record<string, unknown>;

export interface Wanted {
  framework: Framework;
  name: string;
  /** One of the project's files, or else `module` names a package. */
  file?: string;
  module: string;
}

export interface Loaded {
  component: unknown;
  runtime: Exports;
}

/** What apps/hooks/node/webpack.cjs leaves on the window. */
interface Bundle {
  require: (id: string) => Exports;
  modules: Record<string, unknown>;
  /** Where in the project the ids start from. */
  folder: string;
}

const IN_BUNDLE: Record<Framework, RegExp[]> = {
  react: [/node_modules\/react\/index\.js$/, /node_modules\/react-dom\/(index|client)\.js$/],
  vue: [/node_modules\/vue\/dist\/vue[\w.-]*\.js$/],
  svelte: [/node_modules\/svelte\/src\/index-client\.js$/],
};

function exported(exports: Exports, { name, file, module }: Wanted): unknown {
  const [head = '', ...members] = name.split('.');
  const fallback = exports.default as { name?: string; displayName?: string } | undefined;
  const called = typeof fallback === 'function' ? (fallback as { name: string }).name : undefined;
  // A script's default export may be another component. A wrapper, such as Connect(Card), names what it wraps.
  const isAnother = /\.[jt]sx?$/.test(file ?? '') && /^[A-Z]/.test(called ?? '') && called !== head;
  const isOwnModule = file ?? module.toLowerCase().replaceAll('-', '').endsWith(head.toLowerCase());
  const fits = isOwnModule && (!isAnother || fallback?.displayName?.includes(head));
  const first = exports[head] ?? (fits ? fallback : undefined);
  return members.reduce<unknown>((owner, member) => (owner as Exports | undefined)?.[member], first);
}

function fromWebpack({ require, modules, folder }: Bundle, wanted: Wanted): Loaded | undefined {
  const ids = Object.keys(modules).filter((id) => !/[?!]/.test(id));
  // From a made-up folder, deep enough for every `..` of an id.
  const normal = (path: string): string => new URL(path, 'file:///1/2/3/4/5/6/7/8/').pathname;
  const isOurs = (id: string): boolean =>
    wanted.file ? normal(`${folder}/${id}`) === normal(wanted.file) : id.includes(`node_modules/${wanted.module}/`);
  const runtime = IN_BUNDLE[wanted.framework].flatMap((pattern) =>
    ids
      .filter((id) => pattern.test(id))
      .sort()
      .reverse(),
  );
  // The shortest is the package's entry.
  for (const id of ids.filter(isOurs).sort((a, b) => a.length - b.length)) {
    const component = exported(require(id), wanted);
    if (component) return { component, runtime: Object.assign({}, ...runtime.map((one) => require(one))) as Exports };
  }
  return undefined;
}

async function fromVite(client: HTMLScriptElement, wanted: Wanted): Promise<Loaded> {
  const { framework, file, module } = wanted;
  const query = new URLSearchParams({ framework, ...(file ? { file } : { module }) });
  const address = new URL(`../@annotask/render?${query}`, client.src).href;
  const { runtime, load } = (await import(address).catch(() => {
    throw new Error(`Vite could not load ${file ?? module}. It must run through Annotask; its log may say more.`);
  })) as { runtime: Exports; load: () => Promise<Exports> };
  const component = exported(await load(), wanted);
  if (!component) throw new Error(`${file ?? module} does not export ${wanted.name}.`);
  return { component, runtime };
}

export async function loadComponent(wanted: Wanted): Promise<Loaded> {
  const vite = document.querySelector<HTMLScriptElement>('script[src*="/@vite/client"]');
  if (vite) return fromVite(vite, wanted);
  const bundles = Reflect.get(window, Symbol.for('annotask.bundles')) as Bundle[] | undefined;
  for (const bundle of bundles ?? []) {
    const loaded = fromWebpack(bundle, wanted);
    if (loaded) return loaded;
  }
  if (bundles) throw new Error(`${wanted.name} is not in this page's bundle, which is all that webpack can draw from.`);
  throw new Error('Only an app that Annotask starts with Vite or webpack can draw its components.');
}
