/** A change to a sketch, kept field by field, so that it can be undone and replayed around another tab's. */
import type { Block } from './blocks';

/** Without `from` the block is added, and without `to` it is removed. */
export interface Step {
  id: string;
  from?: Block;
  to?: Block;
}

export type Edit = Step[];

export function adding(block: Block): Step {
  return { id: block.id, to: block };
}

export function removing(block: Block): Step {
  return { id: block.id, from: block };
}

export function changing(block: Block, fields: Partial<Block>): Step {
  return { id: block.id, from: block, to: { ...block, ...fields, updatedAt: Date.now() } };
}

export function reversed(edit: Edit): Edit {
  return edit.map(({ id, from, to }) => ({ id, from: to, to: from }));
}

/** Two edits of the same blocks, as one. */
export function joined(first: Edit, second: Edit): Edit {
  const earlier = new Map(first.map((step) => [step.id, step]));
  return second.map((step) => ({ ...step, from: (earlier.get(step.id) ?? step).from }));
}

function differences(from: Block, to: Block): Partial<Block> {
  const fields = Object.keys({ ...from, ...to }) as (keyof Block)[];
  return Object.fromEntries(fields.filter((field) => from[field] !== to[field]).map((field) => [field, to[field]]));
}

export function applied(blocks: Block[], edit: Edit): Block[] {
  const byId = new Map(blocks.map((block) => [block.id, block]));
  for (const { id, from, to } of edit) {
    const now = byId.get(id);
    if (!to) byId.delete(id);
    else if (!from) byId.set(id, now ?? to);
    else if (now) byId.set(id, { ...now, ...differences(from, to) });
  }
  return [...byId.values()];
}
