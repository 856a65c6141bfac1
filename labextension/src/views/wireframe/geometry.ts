/** Rectangles on the sketch, in the captured page's CSS pixels. */

export interface Point {
  x: number;
  y: number;
}

export interface Box extends Point {
  width: number;
  height: number;
}

/** Which side of each axis a handle holds: -1 the start, 1 the end, 0 neither. */
export type Grip = Point;

export const SMALLEST_SIDE = 8;

export function boundsOf(boxes: Box[]): Box {
  const [x, y] = [Math.min(...boxes.map((box) => box.x)), Math.min(...boxes.map((box) => box.y))];
  return {
    x,
    y,
    width: Math.max(...boxes.map((box) => box.x + box.width)) - x,
    height: Math.max(...boxes.map((box) => box.y + box.height)) - y,
  };
}

export function between(a: Point, b: Point): Box {
  return { x: Math.min(a.x, b.x), y: Math.min(a.y, b.y), width: Math.abs(a.x - b.x), height: Math.abs(a.y - b.y) };
}

export function shifted(box: Box, by: Point): Box {
  return { ...box, x: box.x + by.x, y: box.y + by.y };
}

export function overlaps(a: Box, b: Box): boolean {
  return a.x < b.x + b.width && b.x < a.x + a.width && a.y < b.y + b.height && b.y < a.y + a.height;
}

export function encloses(outer: Box, inner: Box): boolean {
  const [right, bottom] = [inner.x + inner.width, inner.y + inner.height];
  return outer.x <= inner.x && outer.y <= inner.y && right <= outer.x + outer.width && bottom <= outer.y + outer.height;
}

/** As much of a move as keeps `box` from passing the top or the left of the page, where nothing could reach it. */
export function keptOnPage(box: Box, by: Point): Point {
  return { x: Math.max(by.x, Math.min(0, -box.x)), y: Math.max(by.y, Math.min(0, -box.y)) };
}

export function resized(box: Box, grip: Grip, by: Point): Box {
  const along = (start: number, size: number, side: number, distance: number): [number, number] => {
    const wanted = Math.max(Math.min(size, SMALLEST_SIDE), size + side * distance);
    if (side >= 0) return [start, wanted];
    const allowed = Math.min(wanted, Math.max(start, 0) + size);
    return [start + size - allowed, allowed];
  };
  const [x, width] = along(box.x, box.width, grip.x, by.x);
  const [y, height] = along(box.y, box.height, grip.y, by.y);
  return { x, y, width, height };
}

/** Where `box` goes when the frame around it goes from `from` to `to`. */
export function carried(box: Box, from: Box, to: Box): Box {
  const tidy = (length: number): number => Math.round(length * 100) / 100;
  const [across, down] = [to.width / from.width || 1, to.height / from.height || 1];
  return {
    x: tidy(to.x + (box.x - from.x) * across),
    y: tidy(to.y + (box.y - from.y) * down),
    width: tidy(box.width * across),
    height: tidy(box.height * down),
  };
}
