/** Draws a dragged edge or centre to the edges and centres of what stands still. */
import type { Box, Grip, Point } from './geometry';

/** The lines that were snapped to. */
export type Guides = Partial<Point>;

function linesOf(start: number, size: number): number[] {
  return [start, start + size / 2, start + size];
}

function nearest(moving: number[], fixed: number[], reach: number): { pull: number; line?: number } {
  let best: { pull: number; line?: number } = { pull: 0 };
  for (const line of fixed) {
    for (const own of moving) {
      if (Math.abs(line - own) >= reach) continue;
      reach = Math.abs(line - own);
      best = { pull: line - own, line };
    }
  }
  return best;
}

export class Snapper {
  private readonly across: number[];
  private readonly down: number[];

  constructor(
    fixed: Box[],
    private readonly reach: number,
  ) {
    this.across = [...new Set(fixed.flatMap((box) => linesOf(box.x, box.width)))];
    this.down = [...new Set(fixed.flatMap((box) => linesOf(box.y, box.height)))];
  }

  /** `by`, corrected. With a grip only the sides that it holds are moving. */
  snap(box: Box, by: Point, grip?: Grip): { by: Point; guides: Guides } {
    const held = (lines: number[], side?: number): number[] =>
      side === undefined ? lines : lines.filter((_, index) => side !== 0 && index === side + 1);
    const x = nearest(held(linesOf(box.x + by.x, box.width), grip?.x), this.across, this.reach);
    const y = nearest(held(linesOf(box.y + by.y, box.height), grip?.y), this.down, this.reach);
    return { by: { x: by.x + x.pull, y: by.y + y.pull }, guides: { x: x.line, y: y.line } };
  }
}
