/** Turns a route into the blocks of a sketch, and a block into its children. */
import type { Client } from '../../api/client';
import type { App, BlockAnchor, BlockRect, WireframeBlock, WireframeCanvas } from '../../api/generated';
import { BLOCK_LIMIT, ELEMENT_LIMIT, HEIGHT_LIMIT } from '../../bridge/blocks/limits';
import type { Piece } from '../../bridge/probes/blocks';
import type { Locator, Rect } from '../../bridge/protocol';
import type { AppFrame } from '../app/frame';
import { Probe } from '../app/probe';
import { fingerprintOf } from '../app/scene';
import { settleSource } from '../app/source';
import { withUnseen } from '../app/unseen';
import { newId, Sheet } from './pictures';

export type Blocks = Probe<typeof import('../../bridge/probes/blocks')>;

export interface Size {
  width: number;
  height: number;
}

const [tallest, most] = [HEIGHT_LIMIT, ELEMENT_LIMIT].map((limit) => limit.toLocaleString('en'));
export const CUT_NOTICE = `The page is too large, so its end is cut off. A capture takes up to ${tallest} px, ${most} elements and ${BLOCK_LIMIT} blocks.`;
export const SPLIT_NOTICE = `Only the first ${BLOCK_LIMIT} parts became blocks. The rest stay in their container.`;
const CHANGED = 'This block has changed in the app since it was captured. Capture the page again to split it.';
/** How far a block's size may differ from the captured one, in pixels. */
const TOLERANCE = 2;

export function toBlockRect({ x, y, w, h }: Rect): BlockRect {
  return { x, y, width: w, height: h };
}

async function anchorOf(client: Client, app: App, piece: Piece): Promise<BlockAnchor> {
  const { source, locator, role, words, fragmentUrl, lookalikes } = piece;
  const { tag, id, classes, text, selector } = locator;
  const { file, line, component, mfe, used_at } = await settleSource(client, app, { source, tag, text, classes });
  return {
    file: file ?? '',
    line: line ?? 0,
    component,
    sourceTag: source?.sourceTag,
    tag,
    cssClass: classes?.slice(0, 200) || undefined,
    role,
    words,
    mfe,
    fingerprint: { selector, textHead: text, htmlHead: `<${tag}${id ? ` id="${id}"` : ''}>`.slice(0, 200) },
    fragmentUrl,
    lookalikes,
    used_at,
    resolvedBy: file && !source ? 'grep' : undefined,
  };
}

export function locatorOf({ file, line, tag, cssClass, fingerprint }: BlockAnchor): Locator {
  return {
    file,
    line,
    tag: tag ?? undefined,
    id: /\sid="([^"]+)"/.exec(fingerprint?.htmlHead ?? '')?.[1],
    classes: cssClass ?? undefined,
    text: fingerprint?.textHead ?? undefined,
    selector: fingerprint?.selector ?? undefined,
    lineMayBeOld: true,
  };
}

async function blockOf(client: Client, app: App, sheet: Sheet, piece: Piece, z: number): Promise<WireframeBlock> {
  const [anchor, image] = await Promise.all([anchorOf(client, app, piece), sheet.store(client, piece.rect)]);
  return {
    id: newId(),
    kind: 'captured',
    rect: toBlockRect(piece.rect),
    originalRect: toBlockRect(piece.rect),
    z,
    createdAt: Date.now(),
    anchor,
    image,
    clipped: piece.clipped || undefined,
    embedded: anchor.tag === 'iframe' ? 'iframe' : undefined,
  };
}

export async function prepared(frame: AppFrame): Promise<{ blocks: Blocks; hidden: number }> {
  const blocks: Blocks = new Probe(frame, 'blocks');
  return { blocks, hidden: await blocks.ask('prepare') };
}

export async function capturePage(
  client: Client,
  app: App,
  route: string,
  size: Size,
  signal: AbortSignal,
): Promise<WireframeCanvas> {
  let { height } = size;
  let isCut = false;
  const page = await withUnseen(client, app, route, size, signal, async (frame) => {
    if (frame.status >= 400) throw new Error(`The app answered ${route} with HTTP ${frame.status}.`);
    const { blocks, hidden } = await prepared(frame);
    if (hidden > 0) {
      // An app that scrolls inside itself shows all that it has in a window that is tall enough.
      isCut = height + hidden > HEIGHT_LIMIT;
      height = Math.min(height + hidden, HEIGHT_LIMIT);
      frame.element.style.height = `${height}px`;
      await prepared(frame);
    }
    return blocks.ask('capture');
  });
  if (!page.pieces.length) throw new Error(`The page at ${route} shows nothing to capture.`);
  const sheet = await Sheet.of(page.svg, page.bounds);
  const [fullImage, ...blocks] = await Promise.all([
    sheet.store(client),
    ...page.pieces.slice(0, BLOCK_LIMIT).map((piece, index) => blockOf(client, app, sheet, piece, index + 1)),
  ]);
  signal.throwIfAborted();
  return {
    capturedAt: Date.now(),
    appFingerprint: fingerprintOf(app),
    viewport: { width: size.width, height, docWidth: page.bounds.w, docHeight: page.bounds.h, scale: sheet.scale },
    fullImage,
    background: page.background,
    truncated: page.truncated || isCut || undefined,
    blocks,
    status: 'sketch',
  };
}

/** The children stand where they were captured. `image` is the block's picture without them. */
export async function splitBlock(
  client: Client,
  app: App,
  route: string,
  { viewport }: WireframeCanvas,
  { id, anchor, originalRect: original, clipped, z }: WireframeBlock,
  signal: AbortSignal,
): Promise<{ children: WireframeBlock[]; image: string; isCut: boolean }> {
  if (!anchor || !original) throw new Error('Only a captured block can be split.');
  const found = await withUnseen(client, app, route, viewport, signal, async (frame) => {
    const pictured = { x: 0, y: 0, w: viewport.docWidth, h: clipped ? viewport.docHeight : 2 * HEIGHT_LIMIT };
    return (await prepared(frame)).blocks.ask('split', locatorOf(anchor), pictured);
  });
  if (!found) throw new Error(CHANGED);
  const { rect, pieces, whole, emptied, isCut } = found;
  if (Math.max(Math.abs(rect.w - original.width), Math.abs(rect.h - original.height)) > TOLERANCE) {
    throw new Error(CHANGED);
  }
  if (!whole) throw new Error('This block has no parts to split into.');
  const [sheet, shell] = await Promise.all([Sheet.of(whole.svg, rect), Sheet.of(emptied.svg, rect)]);
  const [image, ...children] = await Promise.all([
    shell.store(client),
    ...pieces.slice(0, BLOCK_LIMIT).map(async (piece) => {
      const { x, y } = piece.rect;
      const place = toBlockRect({ ...piece.rect, x: x - rect.x + original.x, y: y - rect.y + original.y });
      return { ...(await blockOf(client, app, sheet, piece, z + 1)), rect: place, originalRect: place, parentId: id };
    }),
  ]);
  signal.throwIfAborted();
  return { children, image, isCut };
}
