/** Turns a captured page into the PNG that a task keeps: cropped, with the mark drawn on it. */
import { DASHES, MARK_COLOUR, overlap, pathsOf, TINT_COLOUR } from '../../bridge/figure';
import type { Capture, Figure, Point, Rect } from '../../bridge/protocol';

const MARGIN = 48;
/** The reviewer has chosen how much to show. */
const REGION_MARGIN = 16;
const SMALLEST_CROP = { w: 480, h: 270 };
/** Crops up to this many CSS pixels are drawn at twice the size, to stay sharp when enlarged. */
const SHARP_AREA = 600_000;
/** Under the server's 4 MiB limit on a request. */
const DATA_URL_LIMIT = 3_500_000;

export interface Picture {
  data: string;
  /** The page's HTTP status, if it was an error. */
  httpError?: number;
  /** A task's `screenshot_meta`. */
  meta: {
    viewport_rect: { w: number; h: number };
    device_pixel_ratio: number;
    crop_rect: Rect;
    element_rect?: Rect;
    section_bounds?: Rect;
    arrow_endpoints?: [Point, Point];
  };
}

function clamp(value: number, least: number, most: number): number {
  return Math.round(Math.max(least, Math.min(value, most)));
}

function centredOn(rect: Rect, size: { w: number; h: number }, { width, height }: Capture): Rect {
  const [w, h] = [clamp(size.w, 1, width), clamp(size.h, 1, height)];
  return {
    x: clamp(rect.x + (rect.w - w) / 2, 0, width - w),
    y: clamp(rect.y + (rect.h - h) / 2, 0, height - h),
    w,
    h,
  };
}

/** Moves the crop just far enough to show all of the target, on each axis where that fits. */
function slidTo(rect: Rect, crop: Rect, { width, height }: Capture): Rect {
  const along = (start: number, size: number, first: number, length: number, limit: number): number => {
    if (length > size || (first >= start && first + length <= start + size)) return start;
    const margin = Math.min(REGION_MARGIN, (size - length) / 2);
    return clamp(clamp(start, first + length + margin - size, first - margin), 0, limit - size);
  };
  return { ...crop, x: along(crop.x, crop.w, rect.x, rect.w, width), y: along(crop.y, crop.h, rect.y, rect.h, height) };
}

/** An earlier crop is kept, and moved only if the target has left it. */
function cropOf(capture: Capture, earlier?: Rect): Rect {
  const { rect, width, height } = capture;
  if (!rect) return earlier ?? { x: 0, y: 0, w: width, h: height };
  if (earlier) return overlap(rect, earlier) ? slidTo(rect, earlier, capture) : centredOn(rect, earlier, capture);
  if (capture.figure?.region)
    return centredOn(rect, { w: rect.w + 2 * REGION_MARGIN, h: rect.h + 2 * REGION_MARGIN }, capture);
  const size = { w: Math.max(rect.w + 2 * MARGIN, SMALLEST_CROP.w), h: Math.max(rect.h + 2 * MARGIN, SMALLEST_CROP.h) };
  return centredOn(rect, size, capture);
}

function paint(pen: CanvasRenderingContext2D, figure: Figure): void {
  const { outline, region, arrow, tint } = pathsOf(figure);
  const stroke = (path: string, strokeStyle: string, lineWidth: number): void =>
    Object.assign(pen, { strokeStyle, lineWidth, lineJoin: 'round' }).stroke(new Path2D(path));
  Object.assign(pen, { fillStyle: TINT_COLOUR }).fill(new Path2D(tint));
  stroke(outline + region + arrow, '#fff', 4);
  stroke(outline, MARK_COLOUR, 2);
  stroke(arrow, MARK_COLOUR, 3);
  Object.assign(pen, { fillStyle: MARK_COLOUR }).fill(new Path2D(arrow));
  pen.setLineDash(DASHES);
  stroke(region, MARK_COLOUR, 2);
}

export function penFor(width: number, height: number): CanvasRenderingContext2D {
  const size = { width: Math.max(1, Math.round(width)), height: Math.max(1, Math.round(height)) };
  // Kept off the graphics card, as every pixel is read back.
  const pen = Object.assign(document.createElement('canvas'), size).getContext('2d', { willReadFrequently: true });
  if (!pen) throw new Error('The browser could not make a canvas.');
  return pen;
}

/** What `draw` paints, as a PNG that the server will take: at `scale`, or as near to it as that allows. */
export function smallEnough(
  { w, h }: Pick<Rect, 'w' | 'h'>,
  scale: number,
  draw: (pen: CanvasRenderingContext2D) => void,
): { data: string; scale: number } {
  const pen = penFor(w * scale, h * scale);
  pen.scale(pen.canvas.width / w, pen.canvas.height / h);
  draw(pen);
  const data = pen.canvas.toDataURL('image/png');
  return data.length > DATA_URL_LIMIT ? smallEnough({ w, h }, scale * 0.7, draw) : { data, scale };
}

/** Only Chromium waits for the images inside an image. Elsewhere they come a moment later, with no event. */
async function awaitInnerImages(page: HTMLImageElement): Promise<void> {
  const look = (): string => {
    const pen = penFor(200, 200);
    pen.drawImage(page, 0, 0, 200, 200);
    return pen.canvas.toDataURL();
  };
  const looks = [look()];
  while (looks.length < 3 || (looks.length < 20 && new Set(looks.slice(-3)).size > 1)) {
    await new Promise((done) => setTimeout(done, 100));
    looks.push(look());
  }
}

/** As an image, the page's SVG can run no script and fetch nothing. */
export async function imageOf(svg: string): Promise<HTMLImageElement> {
  const page = new Image();
  page.src = `data:image/svg+xml;charset=utf-8,${encodeURIComponent(svg)}`;
  await page.decode();
  if (!navigator.userAgent.includes('Chrome/') && svg.includes('data:image/')) await awaitInnerImages(page);
  return page;
}

export async function pictureOf(capture: Capture, earlierCrop?: Rect): Promise<Picture> {
  const page = await imageOf(capture.svg);
  const crop = cropOf(capture, earlierCrop);
  const figure = capture.figure ?? { boxes: capture.rect ? [capture.rect] : [] };
  const { data, scale } = smallEnough(crop, crop.w * crop.h <= SHARP_AREA ? 2 : 1, (pen) => {
    pen.translate(-crop.x, -crop.y);
    pen.drawImage(page, 0, 0);
    paint(pen, figure);
  });
  const viewport = { w: capture.width, h: capture.height };
  return {
    data,
    httpError: Number(capture.status) >= 400 ? Number(capture.status) : undefined,
    meta: {
      viewport_rect: viewport,
      device_pixel_ratio: scale,
      crop_rect: crop,
      element_rect: capture.rect ?? undefined,
      section_bounds: figure.region,
      arrow_endpoints: figure.arrow,
    },
  };
}
