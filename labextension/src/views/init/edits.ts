/** The reviewer's changes to a draft, and the commit that they add up to. */
import type { CommitInit, InitDraft, SetAside } from '../../api/generated';

export type Category = SetAside['category'];

export interface Token {
  role: string;
  values: Record<string, string>;
  cssVar?: string;
  source?: string;
  sourceFile?: string;
  sourceLine?: number;
}

export interface Theme {
  id: string;
  name?: string;
  selector?: { kind: string; host?: string; name?: string; value?: string; media?: string };
}

export interface Spec {
  framework: { name?: string; version?: string; styling?: string[]; others?: string[]; sourceFile?: string } | null;
  icons: { library?: string } | null;
  components: { library?: string } | null;
  breakpoints?: Record<string, string>;
  themes: Theme[];
  defaultTheme: string;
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

export interface Row {
  id: number;
  category: Category;
  token: Token;
  dropped: boolean;
  /** Why the draft came without it. */
  reason?: string;
}

export interface Edits {
  rows: Row[];
  framework: Spec['framework'];
  guide: string;
  replaceGuide: boolean;
  directions: Record<string, { text: string; wanted: boolean }>;
}

export const specOf = (draft: InitDraft): Spec => draft.spec as unknown as Spec;

/** A suggestion for a persona in `directed`, which has directions already, starts unticked. */
export function unedited(draft: InitDraft, directed: string[]): Edits {
  const spec = specOf(draft);
  const kept = (Object.keys(CATEGORIES) as Category[]).flatMap((category) =>
    CATEGORIES[category].of(spec).map((token) => ({ category, token, dropped: false })),
  );
  const aside = draft.setAside.map((each) => ({ ...each, token: each.token as unknown as Token, dropped: true }));
  return {
    rows: [...kept, ...aside].map((row, id) => ({ ...row, id })),
    framework: spec.framework,
    guide: draft.styleGuide,
    replaceGuide: false,
    directions: Object.fromEntries(
      Object.entries(draft.directions).map(([id, text]) => [id, { text, wanted: !directed.includes(id) }]),
    ),
  };
}

export function commitOf(draft: InitDraft, edits: Edits): CommitInit {
  const spec = specOf(draft);
  const kept = (category: Category): Token[] =>
    edits.rows
      .filter((row) => row.category === category && !row.dropped)
      .map(({ token }) => ({
        ...token,
        role: token.role.trim(),
        values: Object.fromEntries(Object.entries(token.values).filter(([, value]) => String(value).trim())),
      }));
  return {
    spec: {
      ...spec,
      framework: edits.framework,
      colors: kept('colors'),
      typography: { ...spec.typography, families: kept('typography.families'), scale: kept('typography.scale') },
      spacing: kept('spacing'),
      borders: { ...spec.borders, radius: kept('borders.radius') },
    },
    styleGuide: edits.guide,
    overwriteStyleGuide: edits.replaceGuide,
    directions: Object.fromEntries(
      Object.entries(edits.directions).flatMap(([id, { text, wanted }]) => (wanted ? [[id, text]] : [])),
    ),
  };
}

export const counted = (count: number, noun: string): string => `${count} ${noun}${count === 1 ? '' : 's'}`;
