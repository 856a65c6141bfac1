import { channelsOf, rgbaOf, type Rgba } from '../../bridge/colors';

const short = (value: number, digits = 1): number => Number(value.toFixed(digits));

function hslOf(rgba: Rgba): string[] {
  const [red, green, blue] = rgba.map((channel) => channel / 255) as Rgba;
  const [high, low] = [Math.max(red, green, blue), Math.min(red, green, blue)];
  const [range, lightness] = [high - low, (high + low) / 2];
  const sixths =
    high === red ? (green - blue) / range + 6 : high === green ? (blue - red) / range + 2 : (red - green) / range + 4;
  const saturation = range / (1 - Math.abs(2 * lightness - 1));
  return [`${short((sixths % 6) * 60) || 0}`, `${short(saturation * 100) || 0}%`, `${short(lightness * 100)}%`];
}

function oklchOf(color: string): string[] {
  const canvas = new OffscreenCanvas(1, 1).getContext('2d') as OffscreenCanvasRenderingContext2D;
  canvas.fillStyle = `color-mix(in oklch, ${color}, ${color})`;
  const parts = canvas.fillStyle.slice('oklch('.length).split(' ', 3);
  return parts.map((part) => String(short(parseFloat(part) || 0, 4)));
}

/** A token that is kept as bare channels goes into `hsl(var(--x))` or the like, where a whole colour would break. */
export function inNotationOf(saved: string, color: string): string {
  const [notation, rgba] = [channelsOf(saved), rgbaOf(color)];
  if (!notation || !rgba || channelsOf(color)) return color;
  const parts = notation === 'rgb' ? rgba.slice(0, 3) : notation === 'hsl' ? hslOf(rgba) : oklchOf(color);
  const [between, beforeAlpha] = saved.includes(',') ? [', ', ', '] : [' ', ' / '];
  return parts.join(between) + (rgba[3] < 1 ? beforeAlpha + short(rgba[3], 2) : '');
}
