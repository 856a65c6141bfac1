/** Cuts the pictures of blocks out of a page, and stores them. */
import type { Client } from '../../api/client';
import type { Rect } from '../../bridge/protocol';
import { imageOf, penFor, smallEnough } from '../app/picture';

/** Safari draws nothing on a larger canvas. */
const PIXEL_LIMIT = 16_000_000;

export function newId(): string {
  const random = [...crypto.getRandomValues(new Uint8Array(6))].map((byte) => byte.toString(16).padStart(2, '0'));
  return `b-${random.join('')}`;
}

/** A part of a page as pixels. The browser would lay the SVG out again for each cut. */
export class Sheet {
  private constructor(
    private readonly pixels: HTMLCanvasElement,
    private readonly area: Rect,
    readonly scale: number,
  ) {}

  static async of(svg: string, area: Rect): Promise<Sheet> {
    const scale = Math.min(Math.ceil(devicePixelRatio), 2, Math.sqrt(PIXEL_LIMIT / (area.w * area.h)));
    const pen = penFor(area.w * scale, area.h * scale);
    pen.scale(scale, scale);
    pen.drawImage(await imageOf(svg), -area.x, -area.y);
    return new Sheet(pen.canvas, area, scale);
  }

  /** Returns the name of the stored file. */
  async store(client: Client, { x, y, w, h }: Rect = this.area): Promise<string> {
    const from = [x - this.area.x, y - this.area.y, w, h].map((length) => length * this.scale);
    const { data } = smallEnough({ w, h }, this.scale, (pen) =>
      pen.drawImage(this.pixels, ...(from as [number, number, number, number]), 0, 0, w, h),
    );
    return (await client.call('wireframes.upload_snapshot', { id: newId(), data })).filename;
  }
}
