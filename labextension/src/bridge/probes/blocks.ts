/** Measures and pictures a page as blocks. It changes the page, so it is only for a frame that nobody sees. */
import { backdropOf, divide, partsOf, startsAbove } from '../blocks/dividing';
import { BLOCK_LIMIT, ELEMENT_LIMIT, HEIGHT_LIMIT } from '../blocks/limits';
import { Likenesses, type Look } from '../blocks/lookalikes';
import { wordsOf } from '../blocks/words';
import { capture } from '../capture';
import { rectOf } from '../geometry';
import type { Kit } from '../kit';
import { backdrop } from '../page';
import type { ElementSource, Locator, Rect } from '../protocol';

export interface Piece {
  /** In the page, without what is cut off. */
  rect: Rect;
  clipped: boolean;
  locator: Locator;
  source?: ElementSource;
  role?: string;
  words?: string;
  fragmentUrl?: string;
  lookalikes: { same: number; similar: number };
}

/** A pane with this share of the window's height scrolls in place of the page. */
const MAIN_PANE_SHARE = 0.6;
/** However crowded a page's top is, this much of it is pictured. */
const LEAST_HEIGHT = 100;

export function start(kit: Kit) {
  const page = document.documentElement;
  let likenesses: Likenesses;

  /** How far down the limits let the page be pictured. */
  function reach(): number {
    const tops = kit
      .selectEverywhere('body *:not(svg *), :host *:not(svg *)')
      .filter((element) => element.checkVisibility())
      .map((element) => element.getBoundingClientRect().top);
    const crowded = new Float64Array(tops).sort()[ELEMENT_LIMIT] ?? Infinity;
    return Math.floor(Math.min(page.scrollHeight, HEIGHT_LIMIT, Math.max(crowded, LEAST_HEIGHT)));
  }

  function rectWithin(element: Element, bounds: Rect): Pick<Piece, 'rect' | 'clipped'> {
    const { left, top, right, bottom, width, height } = element.getBoundingClientRect();
    const [x, y] = [Math.max(Math.round(left), bounds.x), Math.max(Math.round(top), bounds.y)];
    const w = Math.max(1, Math.min(Math.round(right), bounds.x + bounds.w) - x);
    const h = Math.max(1, Math.min(Math.round(bottom), bounds.y + bounds.h) - y);
    return { rect: { x, y, w, h }, clipped: w < width - 2 || h < height - 2 };
  }

  function pieceOf(element: Element, bounds: Rect, source: Piece['source']): Piece {
    const measured = rectWithin(element, bounds);
    const locator = kit.locatorOf(element);
    const { same, similar } = likenesses.of(locator);
    return {
      ...measured,
      locator,
      lookalikes: { same: same.length, similar: similar.length },
      source,
      role: element.role?.slice(0, 40),
      words: wordsOf(element, kit.redact),
      fragmentUrl: kit.fragmentUrlOf(element),
    };
  }

  async function piecesOf(elements: Element[], bounds: Rect): Promise<Piece[]> {
    const sources = await kit.resolveSources({ tool: 'select', elements });
    return elements.map((element, index) => pieceOf(element, bounds, sources[index]));
  }

  async function picture(top: number, bottom: number): Promise<string> {
    return (await capture(new Set(), kit.redact, { top, bottom })).svg;
  }

  return {
    /** Waits until the page has drawn itself. Returns the height that scrolls inside a page which itself does not. */
    async prepare(): Promise<number> {
      await kit.quiet(() => partsOf(document.body).length > 0);
      for (const image of kit.selectEverywhere('img[loading=lazy]')) image.setAttribute('loading', 'eager');
      scrollTo({ top: 0, left: 0, behavior: 'instant' });
      kit.findSecrets();
      likenesses = new Likenesses(kit.selectEverywhere, kit.redact);
      if (page.scrollHeight > innerHeight) return 0;
      return kit
        .selectEverywhere('*')
        .filter(({ clientHeight }) => clientHeight >= MAIN_PANE_SHARE * innerHeight)
        .filter((pane) => /auto|scroll/.test(getComputedStyle(pane).overflowY))
        .reduce((most, pane) => Math.max(most, pane.scrollHeight - pane.clientHeight), 0);
    },

    async capture() {
      let height = reach();
      const { blocks, opened } = divide(height);
      const firstLeftOut = blocks[BLOCK_LIMIT]?.getBoundingClientRect().top;
      if (firstLeftOut) height = Math.max(Math.floor(firstLeftOut), Math.min(height, innerHeight));
      const bounds = { x: 0, y: 0, w: page.clientWidth, h: height };
      const kept = blocks.slice(0, BLOCK_LIMIT).filter(startsAbove(height));
      return {
        bounds,
        truncated: height < page.scrollHeight || kept.length < blocks.length,
        background: backdropOf(opened, backdrop()),
        pieces: await piecesOf(kept, bounds),
        svg: await picture(0, height),
      };
    },

    find(sought: { id: string; look: Look }[]) {
      return sought.map(({ id, look }) => {
        const { same, similar, only } = likenesses.of(look);
        return { id, rect: only && rectOf(only), lookalikes: { same: same.length, similar: similar.length } };
      });
    },

    /** The parts of one block, the page around it, and the same without those parts. Null if the block is gone. */
    async split(locator: Locator, pictured: Rect) {
      const element = kit.locate(locator);
      if (!element) return null;
      const { rect } = rectWithin(element, pictured);
      const parts = partsOf(element).filter(startsAbove(rect.y + rect.h));
      const kept = parts.slice(0, BLOCK_LIMIT);
      const pieces = await piecesOf(kept, rect);
      if (!kept.length) return { rect, pieces };
      const whole = { svg: await picture(rect.y, rect.y + rect.h) };
      // An animation outranks the page's styles, and starts none of its transitions.
      for (const part of kept) part.animate({ opacity: 0 }, { fill: 'forwards' });
      const emptied = { svg: await picture(rect.y, rect.y + rect.h) };
      return { rect, pieces, whole, emptied, isCut: kept.length < parts.length };
    },
  };
}
