/** What Astro, Svelte and Vue say of an element in development, with no hook of ours. */
import type { Reader } from './model';
import type { VirtualNode } from './vueLibraries';

const ASTRO_FILE = 'data-astro-source-file';
const ASTRO_PLACE = 'data-astro-source-loc';

// Astro's toolbar takes these attributes off the page soon after it loads.
const removed = new WeakMap<Node, Record<string, string | null>>();
new MutationObserver((records) => {
  for (const { target, attributeName, oldValue } of records) {
    if (attributeName && oldValue) removed.set(target, { ...removed.get(target), [attributeName]: oldValue });
  }
}).observe(document, { subtree: true, attributeOldValue: true, attributeFilter: [ASTRO_FILE, ASTRO_PLACE] });

export const astro: Reader = {
  read(element) {
    const [file, place] = [ASTRO_FILE, ASTRO_PLACE].map(
      (name) => element.getAttribute(name) ?? removed.get(element)?.[name],
    );
    const [line, column] = place?.split(':').map(Number) ?? [];
    // The position is that of the element's first child, where it has one.
    return file ? { file, line, beforeColumn: column, unsettled: true } : undefined;
  },
};

export interface Described {
  __svelte_meta?: { loc?: { file: string; line: number; char?: number }; parent?: SvelteBlock | null };
  __vueParentComponent?: VueComponent;
}

interface SvelteBlock {
  file: string;
  line: number;
  componentTag?: string;
  parent: SvelteBlock | null;
}

interface VueComponent {
  vnode: VirtualNode;
  type: { __file?: string; __name?: string; name?: string };
  parent: VueComponent | null;
}

export const svelte: Reader = {
  read(element) {
    const place = (element as Described).__svelte_meta?.loc;
    if (!place || place.file.includes('node_modules/')) return undefined;
    // Up to Svelte 4, which also gave `char`, lines counted from 0.
    return { file: place.file, line: place.line + Number('char' in place), unsettled: true };
  },
};

export const vue: Reader = {
  read(element) {
    // Vue knows no lines, so a stamp further out says more.
    if (!('__vueParentComponent' in element) || element.closest('[data-annotask-file$=".vue"]')) return undefined;
    for (let owner = (element as Described).__vueParentComponent; owner; owner = owner.parent ?? undefined) {
      const { __file: file, __name: component } = owner.type;
      if (file && !file.includes('/node_modules/')) return { file, component, unsettled: true };
    }
    return undefined;
  },
};
