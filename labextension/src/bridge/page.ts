/** Facts about the page as a whole. */
import type { ColorScheme } from './protocol';

export function currentRoute(): string {
  return location.pathname + location.search + location.hash;
}

/** The HTTP status that the page came with, where the browser tells. */
export function pageStatus(): number | undefined {
  return performance.getEntriesByType('navigation')[0]?.responseStatus;
}

/** Whether a dev server puts edited modules into this page by itself. */
export function reloadsItself(): boolean {
  const hasVite = document.querySelector('script[src*="/@vite/client"]') !== null;
  return hasVite || Object.keys(window).some((name) => name.startsWith('webpackHotUpdate'));
}

/** The colour behind the page, if the page sets one. */
export function pageBackground(page = document): string | undefined {
  return [...page.querySelectorAll(':root, body')]
    .map((element) => getComputedStyle(element).backgroundColor)
    .find((colour) => colour !== 'rgba(0, 0, 0, 0)');
}

/** What the browser shows where the page draws nothing. */
export function backdrop(): string {
  return pageBackground() ?? (colorScheme().scheme === 'dark' ? '#121212' : '#fff');
}

export function colorScheme(): ColorScheme {
  const background = pageBackground();
  // A canvas turns any CSS colour into sRGB.
  const canvas = document.createElement('canvas').getContext('2d');
  if (background && canvas) {
    canvas.fillStyle = background;
    canvas.fillRect(0, 0, 1, 1);
    const [red = 0, green = 0, blue = 0] = canvas.getImageData(0, 0, 1, 1).data;
    const luminance = 0.2126 * red + 0.7152 * green + 0.0722 * blue;
    return { scheme: luminance < 128 ? 'dark' : 'light', source: 'background-luminance' };
  }
  const declared = getComputedStyle(document.documentElement).colorScheme;
  if (!declared.includes('dark')) return { scheme: 'light', source: 'fallback' };
  return { scheme: !declared.includes('light') || prefersDark() ? 'dark' : 'light', source: 'css-color-scheme' };
}

export function prefersDark(): boolean {
  return matchMedia('(prefers-color-scheme: dark)').matches;
}
