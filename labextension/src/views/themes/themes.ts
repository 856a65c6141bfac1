/** The themes, and which one is chosen. They belong to the browser, not to a project. */
import { computed, signal } from '@preact/signals';
import { memorise, recall } from '../state/remembered';

export const COLORS = {
  background: '--at-bg',
  text: '--at-text',
  accent: '--at-brand',
  success: '--at-green',
  warning: '--at-amber',
  danger: '--at-red',
  review: '--at-violet',
} as const;

export type ColorName = keyof typeof COLORS;
export const COLOR_NAMES = Object.keys(COLORS) as ColorName[];

export interface Theme {
  name: string;
  /** Each as `#rrggbb`. */
  colors: Record<ColorName, string>;
  /** Lines and hints are drawn nearly as strongly as the text. */
  strong?: boolean;
}

/** No theme: the host's own colours show. */
export const AUTOMATIC = 'Automatic';

const TONES = { success: '#16a34a', warning: '#d97706', danger: '#e5383b', review: '#8b5cf6' };
export const LIGHT: Theme = {
  name: 'Light',
  colors: { background: '#ffffff', text: '#1c2230', accent: '#2563eb', ...TONES },
};
export const DARK: Theme = {
  name: 'Dark',
  colors: { background: '#171a21', text: '#e8ebf1', accent: '#60a5fa', ...TONES },
};

/** After editors' palettes, in the order of `COLORS`. */
const FAMILIAR = {
  Dracula: ['#282a36', '#f8f8f2', '#8be9fd', '#50fa7b', '#ffb86c', '#ff5555', '#bd93f9'],
  Gruvbox: ['#282828', '#fbf1c7', '#83a598', '#b8bb26', '#fabd2f', '#fb4934', '#d3869b'],
  Monokai: ['#272822', '#f8f8f2', '#66d9ef', '#a6e22e', '#fd971f', '#f92672', '#ae81ff'],
  Nord: ['#2e3440', '#eceff4', '#88c0d0', '#a3be8c', '#ebcb8b', '#bf616a', '#b48ead'],
};

function colorsOf(values: unknown[]): Theme['colors'] {
  return Object.fromEntries(COLOR_NAMES.map((color, index) => [color, values[index]])) as Theme['colors'];
}

const BUILT_IN: Theme[] = [
  LIGHT,
  DARK,
  {
    name: 'High contrast light',
    strong: true,
    colors: {
      background: '#ffffff',
      text: '#000000',
      accent: '#0037c4',
      success: '#00612b',
      warning: '#7a4100',
      danger: '#ad0014',
      review: '#5a1fc7',
    },
  },
  {
    name: 'High contrast dark',
    strong: true,
    colors: {
      background: '#000000',
      text: '#ffffff',
      accent: '#7cc4ff',
      success: '#5cf08d',
      warning: '#ffd24d',
      danger: '#ff8f8f',
      review: '#d0b0ff',
    },
  },
  { name: 'Blue and orange', colors: { ...DARK.colors, success: '#38a8f8', warning: '#e5cf3c', danger: '#f5822a' } },
  ...Object.entries(FAMILIAR).map(([name, values]) => ({ name, colors: colorsOf(values) })),
];

/** Throws an error that names what is wrong. */
export function themeFrom(data: unknown): Theme {
  const { name, colors, strong } = (data ?? {}) as {
    name?: unknown;
    colors?: Record<string, unknown>;
    strong?: unknown;
  };
  if (typeof name !== 'string' || !name.trim()) throw new Error('The theme needs a name.');
  const bad = COLOR_NAMES.find((color) => typeof colors?.[color] !== 'string' || !/^#[\da-f]{6}$/i.test(colors[color]));
  if (bad) throw new Error(`colors.${bad} must be a colour such as #1c2230.`);
  const own = colorsOf(COLOR_NAMES.map((color) => colors?.[color]));
  return { name: name.trim(), colors: own, strong: strong === true };
}

function storedThemes(): Theme[] {
  try {
    return (JSON.parse(recall('themes') ?? '[]') as unknown[]).map(themeFrom);
  } catch {
    return [];
  }
}

export const customThemes = signal(storedThemes());
const chosenName = signal(recall('theme'));
export const allThemes = computed(() => [...BUILT_IN, ...customThemes.value]);
/** Undefined for Automatic. The user's own wins over a built-in one that came later with its name. */
export const chosenTheme = computed(() => allThemes.value.findLast(({ name }) => name === chosenName.value));

export function chooseTheme(name: string): void {
  memorise('theme', (chosenName.value = name));
}

export function setCustomThemes(themes: Theme[]): void {
  memorise('themes', JSON.stringify((customThemes.value = themes)));
}

// Another tab has changed them.
addEventListener('storage', ({ key }) => {
  if (key?.endsWith(':themes')) customThemes.value = storedThemes();
  if (key?.endsWith(':theme')) chosenName.value = recall('theme');
});
