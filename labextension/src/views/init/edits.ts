/** The reviewer's changes to a draft, and the commit that they add up to. */
import type { CommitInit, InitDraft } from '../../api/generated';
import { CATEGORIES, CATEGORY_NAMES, type Category, type Spec, type Token } from '../tokens/spec';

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
  const kept = CATEGORY_NAMES.flatMap((category) =>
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
