/** Edits to tokens: those being made, and those that open tasks ask for and the source does not have yet. */
import type { Task } from '../../api/generated';
import { USES } from '../../bridge/tokens/model';
import { canonical, usable, VARIABLE } from '../../bridge/tokens/values';
import { valueFor } from '../inspector/values';
import { inNotationOf } from './notation';
import { CATEGORIES, CATEGORY_NAMES, valueIn, type Category, type Spec, type Token } from './spec';

export interface Edit {
  category: Category;
  role: string;
  cssVar?: string | null;
  theme_variant: string;
  before?: string | null;
  after: string;
  isNew?: boolean;
  /** The open task that asks for it. An edit without one is not committed yet. */
  taskId?: string;
}

export interface Row {
  key: string;
  category: Category;
  token: Token;
  /** What the source has. */
  saved: string;
  edit?: Edit;
  /** What the page shows, with other tokens' values filled in. */
  value: string;
}

/** Variables may refer to each other in a ring. */
const REFERENCE_DEPTH = 8;

export const keyOf = ({ category, cssVar, role }: Pick<Edit, 'category' | 'cssVar' | 'role'>): string =>
  `${category} ${cssVar ?? role}`;
export const slotOf = (edit: Edit): string => `${edit.theme_variant} ${keyOf(edit)}`;

export function tokensByKey(spec: Spec): Map<string, Token> {
  const entries = CATEGORY_NAMES.flatMap((category) =>
    CATEGORIES[category].of(spec).map((token) => [keyOf({ ...token, category }), token] as const),
  );
  return new Map(entries);
}

/** A task's context is whatever its maker wrote, so only well-formed edits count. */
export function editsOf(task: Task, defaultTheme: string): Edit[] {
  const listed = task.context?.edits;
  return (Array.isArray(listed) ? (listed as (Partial<Edit> | null)[]) : []).flatMap((edit) => {
    if (!edit?.category || !CATEGORY_NAMES.includes(edit.category) || edit.after == null) return [];
    const text = (value?: string | null): string | undefined =>
      value == null || value === '' ? undefined : String(value);
    return {
      category: edit.category,
      role: text(edit.role ?? edit.cssVar) ?? '',
      cssVar: text(edit.cssVar),
      theme_variant: text(edit.theme_variant) ?? defaultTheme,
      before: text(edit.before),
      after: String(edit.after),
      isNew: edit.isNew === true,
      taskId: task.id,
    };
  });
}

/** A property that takes all the values that the category's tokens may have. */
export function propertyOf({ category }: Pick<Edit, 'category'>): string {
  return { spacing: 'margin', 'borders.radius': 'border-radius' }[category as string] ?? USES[category].property;
}

/** The edit with its value as the source should have it. */
export function settled(edit: Edit): Edit {
  const after = edit.after.trim();
  if (edit.category === 'colors') return { ...edit, after: inNotationOf(edit.before ?? '', after) };
  // A compiled token may be a bare number, as Streamlit's font size is.
  const isLength = edit.cssVar && edit.category !== 'typography.families';
  return { ...edit, after: (isLength && valueFor(propertyOf(edit), after)) || after };
}

/** Why the edit cannot be committed. A compiled token may hold what only its compiler reads. */
export function problemOf(edit: Edit): string | undefined {
  const after = edit.after.trim();
  if (!after) return 'Give it a value.';
  if (/[;{}]|!important/.test(after)) return 'Give only the value, without ; { } or !important.';
  const isRead = CSS.supports(propertyOf(edit), usable(edit, settled(edit).after));
  if (isRead || !(edit.cssVar || after.startsWith('#'))) return undefined;
  if (edit.category === 'colors') return 'This is not a colour.';
  return edit.category === 'typography.families' ? 'This is not a list of fonts.' : 'Give a length, such as 12px.';
}

/** Of the edits to one value the last holds, and it is left out if the source has it. */
export function outstanding(spec: Spec, edits: Edit[]): Edit[] {
  const tokens = tokensByKey(spec);
  const variables = new Map([...tokens.values()].map((token) => [token.cssVar, token]));
  return [...new Map(edits.map((edit) => [slotOf(edit), edit])).values()].filter((edit) => {
    const valueOf = (token?: Token): string | undefined => token && valueIn(spec, token, edit.theme_variant);
    const wanted = edit.after.replace(VARIABLE, (alias, name: string) => valueOf(variables.get(name)) ?? alias);
    // A scan may file a new token under another category.
    const saved = valueOf(tokens.get(keyOf(edit)) ?? (edit.cssVar ? variables.get(edit.cssVar) : undefined));
    return !edit.taskId || saved === undefined || canonical(edit, saved) !== canonical(edit, wanted);
  });
}

/** A theme that does not set a token itself gets the default theme's edit, as it will from the source. */
export function editsIn(spec: Spec, edits: Edit[], theme: string): Edit[] {
  const tokens = tokensByKey(spec);
  const isInherited = (edit: Edit): boolean => {
    const token = tokens.get(keyOf(edit));
    return !token || (!token.themeSources?.[theme] && valueIn(spec, token, theme) === valueIn(spec, token));
  };
  const inherited = edits.filter((edit) => edit.theme_variant === spec.defaultTheme && isInherited(edit));
  const own = edits.filter((edit) => edit.theme_variant === theme);
  return [...new Map([...inherited, ...own].map((edit) => [keyOf(edit), edit])).values()];
}

export function rowsIn(spec: Spec, edits: Edit[], theme: string): Row[] {
  const edited = new Map(editsIn(spec, edits, theme).map((edit) => [keyOf(edit), edit]));
  const tokens = tokensByKey(spec);
  for (const [key, { role, cssVar }] of edited) {
    if (!tokens.has(key)) tokens.set(key, { role, cssVar: cssVar ?? undefined, values: {} });
  }
  const rows = [...tokens].map(([key, token]): Row => {
    const [saved, edit] = [valueIn(spec, token, theme), edited.get(key)];
    const value = edit && !problemOf(edit) ? settled(edit).after : saved;
    return { key, category: key.split(' ')[0] as Category, token, saved, edit, value };
  });
  const variables = new Map(rows.map((row) => [row.token.cssVar, row]));
  const filled = ({ token, saved, edit, value }: Row, depth = 0): string => {
    if (depth > REFERENCE_DEPTH) return value;
    const name = token.follows?.[theme];
    const leader = name && !edit ? variables.get(name) : undefined;
    if (leader?.saved === saved) return filled(leader, depth + 1);
    return value.replace(VARIABLE, (reference, other: string) => {
      const row = variables.get(other);
      return row && row.token !== token ? filled(row, depth + 1) : reference;
    });
  };
  return rows.map((row) => ({ ...row, value: filled(row) }));
}
