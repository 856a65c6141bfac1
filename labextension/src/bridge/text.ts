/** Stretches of text: under the pointer, on the screen, and found again after an edit. */
import { overlap, union } from './figure';
import { elementAt, fromDocument, intoDocument } from './geometry';
import { holderOf, isElement, type Root } from './nodes';
import type { Point, Quote, Rect } from './protocol';
import { allRoots, lineageOf } from './roots';

const QUOTE_LIMIT = 5000;
const LINE_LIMIT = 200;

export interface Caret {
  node: Node;
  offset: number;
}

/** At most `length` UTF-16 units, and no half of a character, which JSON cannot carry. */
export function clip(text: string, length: number): string {
  return text.slice(0, length).replace(/\p{Surrogate}/gu, '');
}

export function squeeze(text: string): string {
  return text.replace(/\s+/g, ' ').trim();
}

/** Whatever covers the page must let the pointer through while this runs. */
export function caretAt(point: Point): Caret | null {
  const element = elementAt(point);
  if (!element) return null;
  const page = element.ownerDocument;
  const { x, y } = intoDocument(page, point);
  const shadowRoots = lineageOf(element).flatMap(({ shadowRoot }) => shadowRoot ?? []);
  const found = page.caretPositionFromPoint(x, y, { shadowRoots });
  return found?.offsetNode.nodeType === Node.TEXT_NODE ? { node: found.offsetNode, offset: found.offset } : null;
}

/** Null when there is no text between them, or they are in different roots. */
export function rangeBetween(a: Caret, b: Caret): Range | null {
  if (a.node.getRootNode() !== b.node.getRootNode()) return null;
  const range = new Range();
  range.setStart(a.node, a.offset);
  range.setEnd(a.node, a.offset);
  if (range.comparePoint(b.node, b.offset) < 0) range.setStart(b.node, b.offset);
  else range.setEnd(b.node, b.offset);
  return range.toString().trim() ? range : null;
}

export function wordAt({ node, offset }: Caret): Range | null {
  const words = new Intl.Segmenter(undefined, { granularity: 'word' }).segment(node.textContent ?? '');
  const word = [words.containing(offset), words.containing(offset - 1)].find((found) => found?.isWordLike);
  return word ? rangeBetween({ node, offset: word.index }, { node, offset: word.index + word.segment.length }) : null;
}

/** Takes over the text that the reviewer has selected in the ordinary way. */
export function takeSelection(): Range | null {
  for (const root of allRoots()) {
    const selection = (root as Document).getSelection?.();
    const range = selection?.rangeCount ? selection.getRangeAt(0).cloneRange() : null;
    if (!range?.toString().trim()) continue;
    selection?.removeAllRanges();
    return range;
  }
  return null;
}

export function elementOf({ commonAncestorContainer: node }: Range): Element {
  return isElement(node) ? node : (node.parentElement ?? holderOf(node.getRootNode() as Root) ?? document.body);
}

function textNodesIn(node: Node): Text[] {
  if (node.nodeType === Node.TEXT_NODE) return [node as Text];
  return ['SCRIPT', 'STYLE'].includes(node.nodeName) ? [] : [...node.childNodes].flatMap(textNodesIn);
}

function textNodesOf(element: Element): Text[] {
  return [...(element.shadowRoot ? textNodesIn(element.shadowRoot) : []), ...textNodesIn(element)];
}

function partOf(node: Text, range: Range): [start: number, end: number] {
  return [
    node === range.startContainer ? range.startOffset : 0,
    node === range.endContainer ? range.endOffset : node.length,
  ];
}

/** One rectangle for each line of the text. */
export function linesOf(range: Range): Rect[] {
  const lines: Rect[] = [];
  const part = new Range();
  for (const node of textNodesIn(range.commonAncestorContainer)) {
    if (!range.intersectsNode(node)) continue;
    const [start, end] = partOf(node, range);
    part.setStart(node, start);
    part.setEnd(node, end);
    for (const box of part.getClientRects()) {
      const rect = fromDocument(node.ownerDocument, box);
      const last = lines.at(-1);
      const joins = last && overlap(last, { x: rect.x - 2, y: rect.y + rect.h / 2, w: rect.w + 4, h: 1 });
      if (joins) lines[lines.length - 1] = union([last, rect]) ?? rect;
      else if (rect.w > 0) lines.push(rect);
    }
    if (lines.length >= LINE_LIMIT) break;
  }
  return lines;
}

export function quoteOf(range: Range): Quote {
  let [before, text, after] = ['', '', ''];
  for (const node of textNodesOf(elementOf(range))) {
    if (range.intersectsNode(node)) {
      const [start, end] = partOf(node, range);
      before += node.data.slice(0, start);
      text += node.data.slice(start, end);
      after += node.data.slice(end);
    } else if (text) after += node.data;
    else before += node.data;
  }
  return { before, text, after };
}

export function shortened({ before, text, after }: Quote, context: number): Quote {
  return { before: clip(before.slice(-context), context), text: clip(text, QUOTE_LIMIT), after: clip(after, context) };
}

function offsetsOf({ before, text, after }: Quote, whole: string): [start: number, end: number] | null {
  const unchanged = whole.indexOf(before + text + after);
  if (unchanged >= 0) return [unchanged + before.length, unchanged + before.length + text.length];
  // Reworded: whatever now stands between its neighbours.
  const lead = whole.indexOf(before);
  const start = lead + before.length;
  const end = after.trim() ? whole.indexOf(after, start) : whole.trimEnd().length;
  if (lead >= 0 && end > start) return [start, end];
  const moved = whole.indexOf(text);
  return moved >= 0 ? [moved, moved + text.length] : null;
}

export function findQuote(quote: Quote, element: Element): Range | null {
  const nodes = textNodesOf(element);
  const offsets = offsetsOf(quote, nodes.map(({ data }) => data).join(''));
  const [start, end] = (offsets ?? []).map((offset): Caret | undefined => {
    const node = nodes.find(({ length }) => offset <= length || void (offset -= length));
    return node && { node, offset };
  });
  return start && end ? rangeBetween(start, end) : null;
}
