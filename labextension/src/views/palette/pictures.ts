/** Cuts the pictures of blocks out of a page, and stores them. */
import type { Client } from '../../api/client';
import type { Rect } from '../../bridge/protocol';
import { DATA_URL_LIMIT, imageOf } from '../app/picture';

/** Safari draws nothing on a larger canvas. */
const PIXEL_LIMIT = 16_000_000;

export function newId(): string {
  const random = [...crypto.getRandomValues(new Uint8Array(6))].map((byte) => byte.toString(16).padStart(2, '0'));
  return `b-${random.join('')}`;
}

function penFor(width: number, height: number): CanvasRenderingContext2D {
  const size = { width: Math.max(1, Math.round(width)), height: Math.max(1, Math.round(height)) };
  // Kept off the graphics card, as every pixel is read back.
  const pen = Object.assign(document.createElement('canvas'), size).getContext('2d', { willReadFrequently: true });
  if (!pen) throw new Error('The browser could not make a canvas.');
  return pen;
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
    for (let scale = this.scale; ; scale *= 0.7) {
      const pen = penFor(w * scale, h * scale);
      pen.drawImage(
        this.pixels,
        ...(from as [number, number, number, number]),
        0,
        0,
        pen.canvas.width,
        pen.canvas.height,
      );
      const data = pen.canvas.toDataURL('image/png');
      if (data.length > DATA_URL_LIMIT) continue;
      return (await client.call('wireframes.upload_snapshot', { id: newId(), data })).filename;
    }
  }
}
