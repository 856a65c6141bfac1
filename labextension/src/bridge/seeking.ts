/** Finds the elements that were written at some places in the source. */
import { parentOf } from './nodes';
import type { Lit, Sought, Spot } from './protocol';
import { selectEverywhere } from './roots';
import { ownSourceOf } from './source';
import { makersOf } from './source/makers';
import type { Maker, Source } from './source/model';
import { prepareReactMakers } from './source/react';

type Found = Omit<Source, 'element'>;

const ELEMENTS = 'body, body *, :host *';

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
function outermost(matched: Map<Element, unknown>): Element[] {
  return [...matched].flatMap(([element, spot]) => {
    for (let node = parentOf(element); node; node = parentOf(node)) if (matched.get(node) === spot) return [];
    return [element];
  });
}

/** The spots in a file. A framework names an `unsettled` one by its absolute path, or from the app's own folder. */
function sortByFile(spots: Spot[]): (source: Pick<Found, 'file' | 'unsettled'>) => Spot[] {
  const byFile = new Map<string, Spot[]>(spots.map(({ file }) => [file, []]));
  for (const spot of spots) byFile.get(spot.file)?.push(spot);
  return ({ file, unsettled }) => {
    if (unsettled && !byFile.has(file)) {
      const tail = `/${file.replace(/^\//, '')}`;
      const isSame = (spot: Spot): boolean => tail.endsWith(`/${spot.file}`) || spot.file.endsWith(tail);
      byFile.set(file, spots.filter(isSame));
    }
    return byFile.get(file) ?? [];
  };
}

/** Fetches what `seek` needs of the elements that are on the page now. */
export function prepareToSeek({ spots }: Sought): Promise<void> {
  const spotsIn = sortByFile(spots);
  return prepareReactMakers(selectEverywhere(ELEMENTS), (file) => spotsIn({ file, unsettled: true }).length > 0);
}

interface Origin {
  element: Element;
  source: Found | undefined;
  makers: Maker[];
}

/** Where each element comes from. Several searches can share it. */
export function readOrigins(): Origin[] {
  return selectEverywhere(ELEMENTS).map((element) => ({
    element,
    source: ownSourceOf(element),
    makers: makersOf(element),
  }));
}

export function seek(
  { spots, name, wholeDrawings }: Sought,
  origins = readOrigins(),
): { elements: Element[]; by: Lit['by'] } {
  const spotsIn = sortByFile(spots);
  // A line that a framework gives with a doubt may be that of another element.
  const spotOf = (source: Found | undefined): Spot | undefined =>
    source && !(source.unsettled && source.doubt) ? spotsIn(source).find((spot) => isAt(source, spot)) : undefined;
  const [placed, named] = [new Map<Element, unknown>(), new Map<Element, unknown>()];
  let hasSources = false;
  for (const { element, source, makers } of origins) {
    hasSources ||= Boolean(source) || makers.length > 0;
    const sources = [source, ...makers.map((maker) => maker.use && { sourceTag: maker.name, ...maker.use })];
    const spot = sources.map(spotOf).find(Boolean);
    if (spot && isShown(element)) placed.set((wholeDrawings && element.closest('svg')) || element, spot);
    if (name && makers.some((maker) => maker.name === name) && isShown(element)) named.set(element, name);
  }
  if (placed.size || !named.size) return { elements: outermost(placed), by: hasSources ? 'source' : 'nothing' };
  return { elements: outermost(named), by: 'name' };
}
