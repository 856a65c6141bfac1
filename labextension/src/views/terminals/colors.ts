import type { ITheme } from '@xterm/xterm';

const NAMES = ['black', 'red', 'green', 'yellow', 'blue', 'magenta', 'cyan', 'white'];
const BRIGHT_NAMES = NAMES.map((name) => `bright${name.charAt(0).toUpperCase()}${name.slice(1)}`);
const ON_LIGHT =
  '#1f2430 #c62f35 #15803d #9a6200 #2563eb #9333ea #0e7490 #d4d7dd #666d7a #dc2626 #168a43 #b45309 #3b74f0 #a347f0 #0b84a3 #ffffff';
const ON_DARK =
  '#30343c #f87171 #4ade80 #facc15 #6aa7fb #c792f5 #3fd0e6 #d4d7dd #8b93a1 #fca5a5 #86efac #fde68a #9cc5fd #dcb8fb #8be6f4 #ffffff';

function brightnessOf(color: string): number {
  return (color.match(/[\d.]+/g) ?? []).slice(0, 3).reduce((sum, part) => sum + Number(part), 0);
}

/** A terminal's colours, to go with the text and background that `element` has now. */
export function themeOf(element: HTMLElement): ITheme {
  const { color, backgroundColor } = getComputedStyle(element);
  const palette = (brightnessOf(backgroundColor) < brightnessOf(color) ? ON_DARK : ON_LIGHT).split(' ');
  return {
    ...Object.fromEntries([...NAMES, ...BRIGHT_NAMES].map((name, index) => [name, palette[index]])),
    background: backgroundColor,
    foreground: color,
    cursor: color,
    cursorAccent: backgroundColor,
    selectionBackground: '#3b82f655',
  };
}
