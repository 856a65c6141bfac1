/** Finds the elements that were written at some places in the source. */
import { parentOf } from './nodes';
import type { Lit, Sought, Spot } from './protocol';
import { selectEverywhere } from './roots';
import { ownSourceOf } from './source';
import { makersOf } from './source/makers';
import type { Source } from './source/model';

type Found = Omit<Source, 'element'>;

/** `el-button` and `ElButton` are one tag, and so are `dcc.Graph` and `Graph`. */
function plainTag(tag: string): string {
  return tag.replace(/^.*\.|-/g, '').toLowerCase();
}

function isAt({ line, sourceTag }: Found, spot: Spot): boolean {
  if (spot.tag && sourceTag && plainTag(spot.tag) !== plainTag(sourceTag)) return false;
  if (!spot.line) return true;
  return line !== undefined && line >= spot.line && line <= (spot.endLine ?? spot.line);
}

function isShown(element: Element): boolean {
  const { width, height } = element.getBoundingClientRect();
  return width + height > 0 && element.checkVisibility({ visibilityProperty: true });
}

/** Of the elements that one spot explains, only the outermost count: a card, and not each thing in it. */
function outermost(matched: Map<Element, Spot>): Element[] {
  return [...matched].flatMap(([element, spot]) => {
    for (let node = parentOf(element); node; node = parentOf(node)) if (matched.get(node) === spot) return [];
    return [element];
  });
}

export function seek({ spots, name }: Sought): { elements: Element[]; by: Lit['by'] } {
  const byFile = new Map<string, Spot[]>(spots.map(({ file }) => [file, []]));
  for (const spot of spots) byFile.get(spot.file)?.push(spot);
  const spotsIn = ({ file, unsettled }: Found): Spot[] => {
    // A framework names a file by its absolute path, or from the app's own folder.
    if (unsettled && !byFile.has(file)) {
      const tail = `/${file.replace(/^\//, '')}`;
      const isSame = (spot: Spot): boolean => tail.endsWith(`/${spot.file}`) || spot.file.endsWith(tail);
      byFile.set(file, spots.filter(isSame));
    }
    return byFile.get(file) ?? [];
  };

  const all = selectEverywhere('body, body *, :host *');
  const matched = new Map<Element, Spot>();
  let hasSources = false;
  for (const element of all) {
    const source = ownSourceOf(element);
    const spot = source && spotsIn(source).find((one) => isAt(source, one));
    hasSources ||= Boolean(source);
    if (spot && isShown(element)) matched.set(element, spot);
  }
  if (matched.size) return { elements: outermost(matched), by: 'source' };

  const named = name ? all.filter((element) => [...makersOf(element)].includes(name) && isShown(element)) : [];
  return { elements: named, by: named.length ? 'name' : hasSources ? 'source' : 'nothing' };
}
