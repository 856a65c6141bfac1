/** Which colour each colour is read with, judged by the tokens' names. */
import type { Row } from './edits';

export interface Pair {
  text: Row;
  background: Row;
}

const FOREGROUND = /^on-(.+)$|^(.+)-(?:foreground|fg|contrast|content|text)$/;
const PAGE = /^(?:body-|page-|app-)?(?:background|bg)$|^(?:page|paper|canvas|base)$/;
const INK = /^(?:body-)?(?:text|foreground|fg|ink)$|^body$/;
const SURFACE = /(?:^|-)(?:background|bg|page|paper|canvas|surface|card|panel|popover)(?:-|$)/;
const TEXT = /(?:^|-)(?:text|foreground|fg|ink)(?:-|$)/;
/** Nothing is read in or on these. */
const EDGE = /(?:^|-)(?:border|line|divider|outline|ring|shadow)(?:-|$)/;

const nameOf = ({ token }: Row): string => String(token.role).toLowerCase();

/** By row key. With `against`, every other colour is paired with that one. */
export function pairsOf(colors: Row[], against?: Row): Map<string, Pair> {
  const named = new Map(colors.map((row) => [nameOf(row), row]));
  const first = (...patterns: RegExp[]): Row | undefined =>
    patterns.flatMap((pattern) => colors.find((row) => pattern.test(nameOf(row))) ?? [])[0];
  const [page, ink] = [first(PAGE, SURFACE), first(INK, TEXT)];
  const pairs = new Map<string, Pair>();
  for (const row of colors) {
    const name = nameOf(row);
    const isSurface = !against && SURFACE.test(name) && !TEXT.test(name);
    const [text, background] = isSurface ? [ink, row] : [row, against ?? page];
    if (text && background && text !== background && (against || !EDGE.test(name))) {
      pairs.set(row.key, { text, background });
    }
  }
  for (const text of against ? [] : colors) {
    const [, before, after] = FOREGROUND.exec(nameOf(text)) ?? [];
    const background = named.get(before ?? after ?? '');
    if (background) for (const { key } of [text, background]) pairs.set(key, { text, background });
  }
  return pairs;
}
