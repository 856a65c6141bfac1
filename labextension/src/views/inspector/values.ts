/** From what is typed to a CSS value. */

const NUMBER = /^(-?\d*\.?\d+)([a-z%]*)$/i;
/** In these, a step of 1 would be a leap. */
const FINE_UNITS = ['em', 'rem'];
const FINE_PROPERTIES = ['opacity', 'line-height'];

/** A bare number that the property does not take is in pixels. Undefined if the browser cannot read it. */
export function valueFor(property: string, typed: string): string | undefined {
  const text = typed.trim().replace(/\s*;$/, '');
  const inPixels = text.replace(/(?<=^|\s)-?\d*\.?\d+(?=\s|$)/g, '$&px');
  return [text, inPixels].find((value) => CSS.supports(property, value));
}

/** The value after an arrow key: one step on, or ten with Shift. */
export function nudged(property: string, value: string, { key, shiftKey }: KeyboardEvent): string | undefined {
  const steps = ({ ArrowUp: 1, ArrowDown: -1 }[key] ?? 0) * (shiftKey ? 10 : 1);
  const [, number, unit = ''] = NUMBER.exec(value.trim() === 'normal' ? '0' : value.trim()) ?? [];
  if (!steps || number === undefined) return undefined;
  const isFine = unit ? FINE_UNITS.includes(unit) : FINE_PROPERTIES.includes(property);
  const step = property === 'font-weight' ? 100 : isFine ? 0.1 : 1;
  return valueFor(property, `${Number((Number(number) + steps * step).toFixed(3))}${unit}`);
}

/** Layout gives lengths such as 236.656px. */
export function rounded(value: string): string {
  return value.replace(/\d+\.\d{2,}(?=px)/g, (number) => String(Number(Number(number).toFixed(1))));
}
