/** The picture that a wireframe's task keeps: the page beside the sketch, with the directions' numbers on both. */
import { MARK_COLOUR } from '../../bridge/figure';
import { smallEnough } from '../app/picture';
import { backgroundOf, extentOf, isOnPage, nameOf, standInOf, type Block, type Canvas } from './blocks';
import { boundsOf, type Box } from './geometry';
import type { Snapshots } from './snapshots';

const GAP = 24;
const HEADING = 56;
/** How much of the page is kept above and below the changes. */
const CONTEXT = 200;
const BADGE_RADIUS = 17;
const LARGEST_PICTURE = { width: 2400, height: 4000 };

type Pen = CanvasRenderingContext2D;
type Images = Map<unknown, HTMLImageElement | undefined>;

async function imagesOf(blocks: Block[], snapshots: Snapshots): Promise<Images> {
  const load = async (name: string): Promise<[string, HTMLImageElement | undefined]> => {
    const image = Object.assign(new Image(), { src: (await snapshots.load(name)) ?? '' });
    return [
      name,
      await image.decode().then(
        () => image,
        () => undefined,
      ),
    ];
  };
  return new Map(await Promise.all([...new Set(blocks.flatMap(({ image }) => image ?? []))].map(load)));
}

function write(pen: Pen, text: string, x: number, y: number, font: string, fillStyle: string, room?: number): void {
  const style = { font: `${font} system-ui, sans-serif`, fillStyle, textAlign: 'center', textBaseline: 'middle' };
  Object.assign(pen, style).fillText(text, x, y, room);
}

function drawBlock(pen: Pen, block: Block, images: Images): void {
  const { x, y, width, height } = block.rect;
  const image = images.get(block.image);
  if (image) return pen.drawImage(image, x, y, width, height);
  if (block.shell) return;
  Object.assign(pen, { fillStyle: '#eef2f7' }).fillRect(x, y, width, height);
  write(pen, `${standInOf(block)}: ${nameOf(block)}`, x + width / 2, y + height / 2, '18px', '#334155', width - 8);
}

function drawNumber(pen: Pen, { x, y, width, height }: Box, number: number): void {
  Object.assign(pen, { strokeStyle: MARK_COLOUR, lineWidth: 3 }).strokeRect(x, y, width, height);
  // Beside the block, or it would cover the first letters.
  const [across, down] = [Math.max(x - BADGE_RADIUS, BADGE_RADIUS), Math.max(y, BADGE_RADIUS)];
  const disc = new Path2D();
  disc.arc(across, down, BADGE_RADIUS, 0, 2 * Math.PI);
  Object.assign(pen, { fillStyle: MARK_COLOUR }).fill(disc);
  Object.assign(pen, { strokeStyle: '#fff' }).stroke(disc);
  write(pen, String(number), across, down + 1, '600 20px', '#fff');
}

/** `top` is where on the page the picture begins. */
export async function beforeAndAfter(
  canvas: Canvas,
  numbers: ReadonlyMap<string, number>,
  snapshots: Snapshots,
): Promise<{ data: string; top: number }> {
  const stacked = canvas.blocks.toSorted((a, b) => a.z - b.z);
  const sides = {
    Before: stacked.filter(isOnPage).map((block) => ({ ...block, rect: block.originalRect ?? block.rect })),
    After: stacked.filter(({ deleted }) => !deleted),
  };
  const { width, height: pageHeight } = extentOf(canvas);
  const changed = boundsOf(
    Object.values(sides)
      .flat()
      .flatMap(({ id, rect }) => (numbers.has(id) ? [rect] : [])),
  );
  const top = changed.y + changed.height < canvas.viewport.height ? 0 : Math.max(0, changed.y - CONTEXT);
  const bottom = Math.min(pageHeight, Math.max(top + canvas.viewport.height, changed.y + changed.height + CONTEXT));
  const whole = { width: 2 * width + 3 * GAP, height: HEADING + bottom - top + GAP };
  const images = await imagesOf(stacked, snapshots);

  const fit = Math.min(1, LARGEST_PICTURE.width / whole.width, LARGEST_PICTURE.height / whole.height);
  const { data } = smallEnough({ w: whole.width, h: whole.height }, fit, (pen) => {
    Object.assign(pen, { fillStyle: '#e2e5ea' }).fillRect(0, 0, whole.width, whole.height);
    for (const [index, [title, blocks]] of Object.entries(sides).entries()) {
      const left = GAP + index * (width + GAP);
      write(pen, title, left + width / 2, HEADING / 2, '600 30px', '#1f2430');
      pen.save();
      pen.translate(left, HEADING - top);
      const page = new Path2D();
      page.rect(0, top, width, bottom - top);
      pen.clip(page);
      for (const fillStyle of ['#fff', backgroundOf(canvas)]) Object.assign(pen, { fillStyle }).fill(page);
      for (const block of blocks) drawBlock(pen, block, images);
      for (const { id, rect } of blocks) {
        const number = numbers.get(id);
        if (number) drawNumber(pen, rect, number);
      }
      pen.restore();
    }
  });
  return { data, top };
}
