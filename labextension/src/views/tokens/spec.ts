/** The design spec, as the views read it. */
import type { SetAside } from '../../api/generated';

export type Category = SetAside['category'];

export interface Token {
  role: string;
  values: Record<string, string>;
  cssVar?: string;
  source?: string;
  sourceFile?: string;
  sourceLine?: number;
  /** By theme, the variable whose value it takes. */
  follows?: Record<string, string>;
  /** Where a theme sets it, if not at `sourceFile` and `sourceLine`. */
  themeSources?: Record<string, { sourceFile?: string; sourceLine?: number }>;
}

export interface Theme {
  id: string;
  name?: string;
  scheme?: string;
  selector?: { kind: string; host?: string; name?: string; value?: string; media?: string };
}

export interface Spec {
  framework: { name?: string; version?: string; styling?: string[]; others?: string[]; sourceFile?: string } | null;
  icons: { library?: string } | null;
  components: { library?: string } | null;
  breakpoints?: Record<string, string>;
  themes: Theme[];
  defaultTheme: string;
  /** No spec with tokens is saved, so these come straight from the source. */
  scanned?: boolean;
  colors: Token[];
  typography: { families: Token[]; scale: Token[]; weights: string[] };
  spacing: Token[];
  borders: { radius: Token[] };
}

export const CATEGORIES: Record<Category, { title: string; of: (spec: Spec) => Token[] }> = {
  colors: { title: 'Colours', of: (spec) => spec.colors },
  'typography.families': { title: 'Fonts', of: (spec) => spec.typography.families },
  'typography.scale': { title: 'Text sizes', of: (spec) => spec.typography.scale },
  spacing: { title: 'Spacing', of: (spec) => spec.spacing },
  'borders.radius': { title: 'Corner radii', of: (spec) => spec.borders.radius },
};

export const CATEGORY_NAMES = Object.keys(CATEGORIES) as Category[];

/** A theme that does not set a token has the default theme's value. */
export function valueIn(spec: Spec, token: Token, theme = spec.defaultTheme): string {
  return String(token.values?.[theme] ?? token.values?.[spec.defaultTheme] ?? '');
}
