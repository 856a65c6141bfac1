/** Colours in any notation that the browser reads, and their contrast. */

/** sRGB channels from 0 to 255, and the opacity from 0 to 1. */
export type Rgba = [red: number, green: number, blue: number, alpha: number];

/** Many themes keep a colour as bare channels, such as `222 47% 11%`. This names the function that they go into. */
export function channelsOf(value: string): 'hsl' | 'rgb' | 'oklch' | undefined {
  if (!/^\s*[\d.]/.test(value)) return undefined;
  const isLightnessFirst = /^\s*([\d.]+%|0?\.\d+)\s+(0|0?\.\d+)\s/.test(value);
  const notation = isLightnessFirst ? 'oklch' : /%.*%/.test(value) ? 'hsl' : 'rgb';
  return CSS.supports('color', `${notation}(${value})`) ? notation : undefined;
}

/** `value` as a colour that needs no page, if it is one. */
export function paintable(value: string): string | undefined {
  if (/var\(|currentcolor|^(inherit|initial|unset|revert)/i.test(value)) return undefined;
  const notation = channelsOf(value);
  return notation ? `${notation}(${value})` : CSS.supports('color', value) ? value : undefined;
}

let canvas: OffscreenCanvasRenderingContext2D | null | undefined;

export function rgbaOf(value: string): Rgba | undefined {
  const color = paintable(value);
  canvas ??= new OffscreenCanvas(1, 1).getContext('2d');
  if (!color || !canvas) return undefined;
  // The canvas converts without drawing. It keeps its last colour when it cannot read the new one.
  canvas.fillStyle = '#000';
  canvas.fillStyle = `color-mix(in srgb, ${color}, ${color})`;
  const numbers = /^color\(srgb (.+)\)$/.exec(canvas.fillStyle)?.[1]?.split(/[ /]+/);
  if (!numbers) return undefined;
  const [red = 0, green = 0, blue = 0, alpha = 1] = numbers.map((each) => Math.min(1, Math.max(0, Number(each) || 0)));
  return [Math.round(red * 255), Math.round(green * 255), Math.round(blue * 255), alpha];
}

/** Without its opacity, as `<input type="color">` wants it. */
export function hexOf([red, green, blue]: Rgba): string {
  return `#${[red, green, blue].map((channel) => channel.toString(16).padStart(2, '0')).join('')}`;
}

export function over([red, green, blue, alpha]: Rgba, under: Rgba): Rgba {
  const mix = (top: number, bottom: number): number => top * alpha + bottom * (1 - alpha);
  return [mix(red, under[0]), mix(green, under[1]), mix(blue, under[2]), 1];
}

function luminanceOf([red, green, blue]: Rgba): number {
  const linear = (part: number): number => (part <= 0.04045 ? part / 12.92 : ((part + 0.055) / 1.055) ** 2.4);
  return 0.2126 * linear(red / 255) + 0.7152 * linear(green / 255) + 0.0722 * linear(blue / 255);
}

/** WCAG 2's ratio, from 1 to 21. There is none on a background that lets something unknown through. */
export function contrast(text: string, background: string): number | undefined {
  const [front, back] = [rgbaOf(text), rgbaOf(background)];
  if (!front || !back || back[3] < 1) return undefined;
  const [first, second] = [luminanceOf(over(front, back)) + 0.05, luminanceOf(back) + 0.05];
  return Math.max(first / second, second / first);
}
