/** Leads from an element that a Vue library made to the user's tag, which our stamper marked with `ref_key`. */
import type { Reader, Source } from './model';

export interface VirtualNode {
  props?: { ref_key?: unknown } | null;
  /** The component whose render function made this node. */
  ctx?: { vnode: VirtualNode; type: { __file?: string } } | null;
}

const MARK = 'annotask?';

/** One of these has no stamps if its template is Pug or a render function, and its caller's line would mislead. */
const isUsers = (file = ''): boolean => file.includes('/') && !file.includes('node_modules/');

/** Where the tag of a component is written. */
export function markOf(node: VirtualNode | undefined): Omit<Source, 'element'> | undefined {
  const mark = node?.props?.ref_key;
  if (typeof mark !== 'string' || !mark.startsWith(MARK)) return undefined;
  const { file = '', line, tag, mfe } = Object.fromEntries(new URLSearchParams(mark.slice(MARK.length)));
  const component = file.replace(/^.*\/|\.\w+$/g, '');
  return { file, line: Number(line), component, sourceTag: tag, mfe: mfe || undefined };
}

export const vueLibraries: Reader = {
  read(element) {
    for (let node = (element as { __vnode?: VirtualNode }).__vnode; node; node = node.ctx?.vnode) {
      const found = markOf(node);
      if (found) return found.file && !/^router-?view$/i.test(found.sourceTag ?? '') ? found : undefined;
      if (isUsers(node.ctx?.type.__file)) return undefined;
    }
    return undefined;
  },
};
