/** What the Tokens view and its probe say to each other. */
import type { Category, Theme } from '../../views/tokens/spec';

/** For each category, a property that takes its values, and the names of all that do. */
export const USES: Record<Category, { property: string; names: RegExp }> = {
  colors: { property: 'background-color', names: /color$|^fill$|^stroke$/ },
  'typography.families': { property: 'font-family', names: /^font-family$/ },
  'typography.scale': { property: 'font-size', names: /^font-size$/ },
  spacing: { property: 'margin-left', names: /^(margin|padding)-|gap$/ },
  'borders.radius': { property: 'border-top-left-radius', names: /radius$/ },
};

/** A token without `cssVar` is compiled into the page, where only its value shows. */
export interface Setting {
  category: Category;
  cssVar?: string | null;
  before?: string | null;
  after: string;
}

export interface Variant extends Theme {
  /** Some variables that differ between themes, with this one's values. They show whether it is on. */
  signs: Setting[];
}

export interface Wanted {
  variants: Variant[];
  /** The theme that the reviewer chose. Without one, the page stays in its own. */
  chosen?: string;
  /** By theme. */
  settings: Record<string, Setting[]>;
  /** All the chosen theme's variables, for a page that cannot be switched to it. */
  standIns: Setting[];
  /** Of the edits in all themes. */
  count: number;
}

export interface Showing {
  /** The theme that the page is in. */
  theme?: string;
  /** Whether the chosen theme is only imitated, with its variables. */
  isImitated: boolean;
  /** Goes up when the page's style sheets change. */
  restyled: number;
}

export const DETAIL_LIMIT = 120;

export interface Seen {
  /** Missing where the page cannot tell. */
  holds?: boolean;
  detail: string;
}
