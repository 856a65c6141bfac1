/** What the palette offers, and the block that each item becomes. */
import type { BlockComponent, Component, WireframeBlock } from '../../api/generated';
import { ELEMENTS, LAYOUTS, type Sample } from '../../bridge/render/samples';
import { newId } from './pictures';
import { firstValues } from './props';

export interface Item {
  name: string;
  /** A few words beside the name. */
  hint: string;
  description?: string;
  component: BlockComponent;
}

/** In a block, these stand in the place of a library's name. */
export const HTML = 'html';
export const LAYOUT = 'layout-preset';

function itemsOf(samples: Sample[], library: string): Item[] {
  return samples.map(({ name, tag, hint, props }) => ({
    name,
    hint: hint ?? `<${tag}>`,
    component: { tag, library, props, componentName: library === LAYOUT ? name : undefined },
  }));
}

export const BUILT_IN = { Elements: itemsOf(ELEMENTS, HTML), Layouts: itemsOf(LAYOUTS, LAYOUT) };

export function componentItem(found: Component, library: string, isOwn: boolean): Item {
  const { name, module, framework, tags } = found;
  const sourceFile = (isOwn && found.sourceFile) || undefined;
  return {
    name,
    hint: sourceFile?.split('/').at(-1) ?? '',
    description: found.description ?? undefined,
    component: {
      tag: (framework === 'custom-element' && tags[0]) || name,
      componentName: name,
      library,
      module,
      sourceFile,
      framework,
      ...firstValues(found),
    },
  };
}

/** It is a placeholder until it has been drawn. */
export function blockOf({ component }: Item): WireframeBlock {
  const rect = { x: 0, y: 0, width: 240, height: 96 };
  return { id: newId(), kind: 'palette', rect, z: 0, createdAt: Date.now(), component, fidelity: 'placeholder' };
}
