/** Whether a page has its blocks where a task's sketch put them. */
import type { WireframeBlock } from '../../api/generated';
import type { Look } from '../../bridge/blocks/lookalikes';
import type { Checker } from '../review/recheck/checkers';
import type { Part } from '../tokens/verdict';
import { locatorOf, prepared, toBlockRect } from './capture';

/** Props whose value is nearly always shown as it is. */
const SHOWN_PROPS = ['text', 'children', 'label', 'title', 'name'];

function lookOf({ anchor, component }: WireframeBlock): Look | undefined {
  if (anchor) return locatorOf(anchor);
  const text = SHOWN_PROPS.map((name) => component?.props?.[name]).find((value) => typeof value === 'string');
  return text?.trim() ? { text: text.trim() } : undefined;
}

export async function judgeSketch(...[frame, task, { client }]: Parameters<Checker>): Promise<Part[]> {
  const { routes } = await client.call('wireframes.get', { route: task.route });
  const canvas = routes.find((one) => one.canvas?.taskId === task.id)?.canvas;
  if (!canvas) throw new Error('The task has no sketch to compare the page with.');
  const sought = canvas.blocks.flatMap((block) => {
    const look = lookOf(block);
    return look ? [{ id: block.id, look }] : [];
  });
  const { blocks } = await prepared(frame);
  const found = await blocks.ask('find', sought);
  const seen = found.map(({ id, rect, lookalikes }) => [id, { rect: rect && toBlockRect(rect), lookalikes }] as const);
  const { parts } = await client.call('wireframes.judge', { canvas, seen: Object.fromEntries(seen) });
  return parts.map(({ label, holds, detail }) => ({ label, holds: holds ?? undefined, detail: detail ?? undefined }));
}
