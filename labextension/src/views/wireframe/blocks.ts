/** What the editor needs to know about a sketch's blocks. */
import type { WireframeBlock as Block, WireframeCanvas as Canvas } from '../../api/generated';
import { newId } from '../palette/pictures';

export type { Block, Canvas };

const NAME_LIMIT = 48;
/** A placeholder must have a label. */
export const UNNAMED = 'Unnamed';

export function newPlaceholder(): Block {
  const rect = { x: 0, y: 0, width: 320, height: 120 };
  return { id: newId(), kind: 'placeholder', label: UNNAMED, rect, z: 0, createdAt: Date.now() };
}

export function nameOf({ label, component, anchor }: Block): string {
  const [firstClass] = anchor?.cssClass?.split(/\s+/) ?? [];
  const element = anchor?.tag && (firstClass ? `${anchor.tag}.${firstClass}` : anchor.tag);
  return (label || component?.componentName || component?.tag || element || 'Block').slice(0, NAME_LIMIT);
}

/** Whether the block stands for something that is on the page now. */
export function isOnPage(block: Block): boolean {
  return block.kind === 'captured' && !block.duplicateOf;
}

export function canSplit(block: Block): boolean {
  return isOnPage(block) && !block.shell && !block.deleted && !block.embedded;
}

export function topOf(blocks: Block[]): number {
  return Math.max(0, ...blocks.map(({ z }) => z));
}

export function inReadingOrder(blocks: Block[]): Block[] {
  return blocks.toSorted((a, b) => a.rect.y - b.rect.y || a.rect.x - b.rect.x || a.z - b.z);
}

/** `chosen`, and all that was split out of them. */
export function withParts(blocks: Block[], chosen: Block[]): Block[] {
  const children = new Map<unknown, Block[]>();
  for (const block of blocks) {
    const siblings = children.get(block.parentId) ?? [];
    children.set(block.parentId, siblings);
    siblings.push(block);
  }
  // A set also visits what is added while it is being read.
  const family = new Set(chosen);
  for (const { id } of family) for (const child of children.get(id) ?? []) family.add(child);
  return [...family];
}

/** The page, and whatever has been dragged past its end. */
export function extentOf({ viewport, blocks }: Canvas): { width: number; height: number } {
  return {
    width: Math.max(viewport.docWidth, ...blocks.map(({ rect }) => rect.x + rect.width)),
    height: Math.max(viewport.docHeight, ...blocks.map(({ rect }) => rect.y + rect.height)),
  };
}

export function backgroundOf({ background }: Canvas): string {
  return background && CSS.supports('color', background) ? background : '#fff';
}

/** What a block with no picture says of itself, under its name. */
export function standInOf(block: Block): string {
  return block.kind === 'captured' ? 'No picture' : 'Placeholder';
}
