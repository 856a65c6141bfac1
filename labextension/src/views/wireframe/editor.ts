/** One route's sketch while it is edited: the selection, what can be done to it, and the way back. */
import { computed, signal, type ReadonlySignal } from '@preact/signals';
import { newId } from '../palette/pictures';
import { inReadingOrder, isOnPage, topOf, withParts, type Block, type Canvas } from './blocks';
import { adding, applied, changing, joined, removing, reversed, type Edit } from './edits';
import { boundsOf, carried, keptOnPage, resized, shifted, type Box, type Point } from './geometry';

const HISTORY_LIMIT = 200;
/** The most that the server stores of a sketch. */
const MAX_BLOCKS = 2000;
const COPY_OFFSET = { x: 16, y: 16 };

export type Save = (change: (canvas: Canvas) => Canvas) => void;

export class Editor {
  readonly blocks = computed(() => this.canvas.value?.blocks ?? []);
  /** While a task implements the sketch, it must stay what the task says. */
  readonly locked = computed(() => this.canvas.value?.status === 'building');
  readonly selectedIds = signal<ReadonlySet<string>>(new Set());
  readonly selected = computed(() => this.blocks.value.filter(({ id }) => this.selectedIds.value.has(id)));
  readonly revealed = signal<{ id: string } | undefined>(undefined);
  readonly done = signal<Edit[]>([]);
  readonly undone = signal<Edit[]>([]);
  /** Edits in a row that have the same name, such as the letters of a note, are undone as one. */
  private run?: string;

  constructor(
    readonly canvas: ReadonlySignal<Canvas | undefined>,
    private readonly save: Save,
    private readonly refuse: (reason: string) => void,
  ) {}

  select(ids: Iterable<string>): void {
    this.run = undefined;
    this.selectedIds.value = new Set(ids);
  }

  /** Selects a block that may be out of sight. */
  reveal(id: string): void {
    this.select([id]);
    this.revealed.value = { id };
  }

  toggle(id: string): void {
    const ids = new Set(this.selectedIds.value);
    if (!ids.delete(id)) ids.add(id);
    this.select(ids);
  }

  selectAll(): void {
    this.select(this.blocks.value.filter(({ deleted }) => !deleted).map(({ id }) => id));
  }

  /** The next or the previous block down the page, in place of the selection or as well. */
  step(direction: 1 | -1, extend: boolean): void {
    const ids = inReadingOrder(this.blocks.value).map(({ id }) => id);
    const chosen = [...this.selectedIds.value];
    const from = ids.indexOf(chosen.at(-1) ?? '');
    const next = ids.at(from < 0 ? Math.min(direction, 0) : (from + direction) % ids.length);
    if (!next) return;
    this.reveal(next);
    if (extend) this.select([...chosen.filter((id) => id !== next), next]);
  }

  /** The selected blocks that are still on the sketch. */
  standing(): Block[] {
    return this.selected.value.filter(({ deleted }) => !deleted);
  }

  /** What goes along when the selection is moved. */
  moving(): Block[] {
    return withParts(this.blocks.value, this.standing());
  }

  commit(edit: Edit, run?: string): void {
    if (edit.length === 0 || this.locked.value) return;
    const [earlier, last] = [this.done.value.slice(0, -1), this.done.value.at(-1)];
    const continues = last && run !== undefined && run === this.run;
    this.done.value = continues ? [...earlier, joined(last, edit)] : [...this.done.value, edit].slice(-HISTORY_LIMIT);
    this.undone.value = [];
    this.run = run;
    this.write(edit);
  }

  undo(): void {
    const edit = this.done.value.at(-1);
    if (!edit || this.locked.value) return;
    this.done.value = this.done.value.slice(0, -1);
    this.undone.value = [...this.undone.value, edit];
    this.write(reversed(edit));
    this.select(edit.map(({ id }) => id));
  }

  redo(): void {
    const edit = this.undone.value.at(-1);
    if (!edit || this.locked.value) return;
    this.undone.value = this.undone.value.slice(0, -1);
    this.done.value = [...this.done.value, edit];
    this.write(edit);
    this.select(edit.map(({ id }) => id));
  }

  /** Changes a block as it is now. */
  set(id: string, fields: Partial<Block>, run?: string): void {
    const block = this.blocks.value.find((each) => each.id === id);
    if (block) this.commit([changing(block, fields)], run);
  }

  place(boxes: ReadonlyMap<string, Box>, run?: string): void {
    const steps = this.blocks.value.flatMap((block) => {
      const box = boxes.get(block.id);
      return box ? [changing(block, { rect: { ...box } })] : [];
    });
    this.commit(steps, run);
  }

  /** The end of a drag. The blocks come to lie on top of those that they passed over. */
  drop(boxes: ReadonlyMap<string, Box>): void {
    const blocks = this.blocks.value;
    const dropped = blocks.filter(({ id }) => boxes.has(id));
    const highest = topOf(blocks.filter(({ id }) => !boxes.has(id)));
    const lift = Math.max(0, highest + 1 - Math.min(...dropped.map(({ z }) => z)));
    const steps = dropped.map((block) =>
      changing(block, { rect: { ...block.rect, ...boxes.get(block.id) }, z: block.z + lift }),
    );
    this.commit(steps);
  }

  move(by: Point): void {
    const moving = this.moving();
    const allowed = keptOnPage(boundsOf(moving.map(({ rect }) => rect)), by);
    this.place(new Map(moving.map(({ id, rect }) => [id, shifted(rect, allowed)])), 'move');
  }

  grow(by: Point): void {
    const corner = { x: 1, y: 1 };
    this.place(new Map(this.standing().map(({ id, rect }) => [id, resized(rect, corner, by)])), 'grow');
  }

  /** The centre for a block that was not dropped anywhere: under the selection, or in the middle of what is seen. */
  placeFor({ rect }: Block, seen: Box): Point {
    const standing = this.standing();
    if (standing.length === 0) return { x: seen.x + seen.width / 2, y: seen.y + seen.height / 2 };
    const { x, y, height } = boundsOf(standing.map((block) => block.rect));
    return { x: x + rect.width / 2, y: y + height + COPY_OFFSET.y + rect.height / 2 };
  }

  add(block: Block, centre: Point): void {
    if (!this.hasRoomFor(1)) return;
    const { width, height } = block.rect;
    const [x, y] = [centre.x - width / 2, centre.y - height / 2].map((side) => Math.max(0, Math.round(side))) as [
      number,
      number,
    ];
    this.commit([adding({ ...block, rect: { x, y, width, height }, z: topOf(this.blocks.value) + 1 })]);
    this.reveal(block.id);
  }

  duplicate(): void {
    const originals = this.moving().filter(({ deleted }) => !deleted);
    if (!this.hasRoomFor(originals.length)) return;
    const ids = new Map<unknown, string>(originals.map(({ id }) => [id, newId()]));
    const top = topOf(this.blocks.value);
    const copies = originals
      .toSorted((a, b) => a.z - b.z)
      .map((block, index) => ({
        ...block,
        id: ids.get(block.id) ?? newId(),
        parentId: ids.get(block.parentId),
        duplicateOf: block.kind === 'captured' ? (block.duplicateOf ?? block.id) : undefined,
        note: undefined,
        rect: { ...shifted(block.rect, COPY_OFFSET) },
        z: top + 1 + index,
        createdAt: Date.now(),
      }));
    this.commit(copies.map(adding));
    this.select(copies.filter(({ parentId }) => !parentId).map(({ id }) => id));
  }

  /** What is on the page is only marked, since taking it away is a direction. */
  delete(): void {
    const blocks = this.moving().filter(({ deleted }) => !deleted);
    this.commit(blocks.map((block) => (isOnPage(block) ? changing(block, { deleted: true }) : removing(block))));
    this.select([]);
  }

  /** Back to how the page has them. A part comes back with the containers that it was deleted in. */
  restore(): void {
    const blocks = this.blocks.value;
    const chosen = withParts(blocks, this.selected.value).filter(isOnPage);
    const containers = new Set(chosen);
    for (const { parentId } of containers) {
      const parent = blocks.find(({ id }) => id === parentId);
      if (parent?.deleted) containers.add(parent);
    }
    this.commit(
      [...containers].map((block) => changing(block, { deleted: undefined, rect: block.originalRect ?? block.rect })),
    );
  }

  restack(to: 'front' | 'back'): void {
    const moving = this.moving().toSorted((a, b) => a.z - b.z);
    const levels = this.blocks.value.map(({ z }) => z);
    const first = to === 'front' ? Math.max(...levels) + 1 : Math.min(...levels) - moving.length;
    this.commit(moving.map((block, index) => changing(block, { z: first + index })));
  }

  /** `parts` stand where the page has them, and follow the block to where it is now. `image` shows it without them. */
  split(id: string, parts: Block[], image: string): void {
    const block = this.blocks.value.find((each) => each.id === id);
    if (!block || block.shell || block.deleted || !this.hasRoomFor(parts.length)) return;
    // A backdrop must not cover what stands on it.
    const largestFirst = parts.toSorted((a, b) => b.rect.width * b.rect.height - a.rect.width * a.rect.height);
    const follow = (part: Block, index: number): Block => ({
      ...part,
      rect: { ...carried(part.originalRect ?? part.rect, block.originalRect ?? block.rect, block.rect) },
      z: block.z + 1 + index,
    });
    this.commit([changing(block, { shell: true, image }), ...largestFirst.map(follow).map(adding)]);
    this.select([]);
  }

  private hasRoomFor(added: number): boolean {
    const total = this.blocks.value.length + added;
    if (total <= MAX_BLOCKS) return true;
    this.refuse(
      `a sketch holds up to ${MAX_BLOCKS.toLocaleString()} blocks, and this would make ${total.toLocaleString()}.`,
    );
    return false;
  }

  private write(edit: Edit): void {
    this.save((canvas) => ({ ...canvas, blocks: applied(canvas.blocks, edit) }));
  }
}
