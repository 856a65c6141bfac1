import { effect } from '@preact/signals';
import { chosenTheme, COLOR_NAMES, COLORS, type Theme } from './themes';

function brightnessOf(hex: string): number {
  return [1, 3, 5].reduce((sum, start) => sum + parseInt(hex.slice(start, start + 2), 16), 0);
}

/** The style properties that give an element with the class `at-root` or `at-themed` this theme. */
export function propertiesOf({ colors, strong }: Theme): Record<string, string> {
  return {
    ...Object.fromEntries(COLOR_NAMES.map((name) => [COLORS[name], colors[name]])),
    '--at-strength': strong ? '1' : '0',
    'color-scheme': brightnessOf(colors.background) < brightnessOf(colors.text) ? 'dark' : 'light',
    // For the outputs that Lab draws inside a view.
    '--jp-layout-color0': colors.background,
    '--jp-content-font-color1': colors.text,
    '--jp-ui-font-color1': colors.text,
    '--jp-rendermime-table-row-background': 'var(--at-hover)',
  };
}

/** Keeps `element` in the chosen theme. Returns the way to stop. */
export function wearTheme({ style }: HTMLElement): () => void {
  return effect(() => {
    const properties = Object.entries(chosenTheme.value ? propertiesOf(chosenTheme.value) : {});
    for (const [name, value] of properties) style.setProperty(name, value);
    return () => properties.forEach(([name]) => style.removeProperty(name));
  });
}
