/** One view of a notebook: its tasks, which cell each belongs to, and the layer that shows them. */
import type { Cell } from '@jupyterlab/cells';
import type { NotebookPanel } from '@jupyterlab/notebook';
import { computed, effect, signal, untracked } from '@preact/signals';
import type { Client } from '../../api/client';
import type { Anchor, Task } from '../../api/generated';
import type { Host } from '../../views/host';
import { mountParts } from '../../views/mount';
import { openWorkspace, type Workspace } from '../../views/state/workspace';
import '../../views/styles/shared';
import type { Follower } from './Follower';
import { boxOf, inputOf, targetBox } from './geometry';
import { holdInView } from './holdInView';
import { Layer } from './Layer';
import { Pins } from './Pins';
import { SCAN_MS, tracebacksOf, type Traceback } from './tracebacks';

function sameItems<Item>(a: readonly Item[], b: readonly Item[]): boolean {
  return a.length === b.length && a.every((item, index) => item === b[index]);
}

export class OpenNotebook {
  readonly path: string;
  readonly pins: Pins;
  readonly tracebacks = signal<Traceback[]>([]);
  /** A traceback whose "Fix this" was pressed before the layer had loaded. */
  readonly pressed = signal<HTMLElement | null>(null);
  /** Where the target of the task being shown is on screen. */
  readonly outlined = signal<(() => DOMRect) | null>(null);
  readonly tasks = computed(() => this.workspace.tasks.sorted.value.filter(({ file }) => file === this.path));
  readonly hasReviews = computed(() => this.tasks.value.some(({ status }) => status === 'review'));
  /** By the id that tasks know each by. */
  readonly cells = computed(() => {
    const ids = this.follower.stableIds.value;
    return new Map(this.widgets.value.map((cell) => [ids.get(cell.model.id) ?? cell.model.id, cell]));
  });
  readonly marked = computed(() => {
    const marked = new Map<Cell, Task[]>();
    for (const task of this.tasks.value) {
      const cell = this.cellOf(task);
      if (cell) marked.set(cell, [...(marked.get(cell) ?? []), task]);
    }
    return marked;
  });
  shownTask: string | undefined;

  private readonly workspace: Workspace;
  private readonly widgets = signal<readonly Cell[]>([]);
  private readonly anchors = signal(new Map<string, Anchor>());
  private readonly cleanups: (() => void)[];
  private scanning = 0;

  constructor(
    readonly panel: NotebookPanel,
    readonly follower: Follower,
    private readonly client: Client,
    host: Host,
    private readonly onShowTask: (taskId: string) => void,
  ) {
    const { workspace, release } = openWorkspace(client);
    this.workspace = workspace;
    this.path = follower.path;
    this.pins = new Pins(panel.content, client, follower);
    this.scan();
    panel.content.modelContentChanged.connect(this.scanSoon);
    panel.content.model?.cells.changed.connect(this.noteCells);

    const layer = Object.assign(document.createElement('div'), { className: 'at-nb-layer' });
    layer.dataset.lmSuppressShortcuts = 'true';
    const { show, unmount } = mountParts(panel.node.appendChild(layer), { client, host });
    show(<Layer notebook={this} />);
    const unmark = (): void => void (this.outlined.value = null);
    panel.content.node.addEventListener('pointerdown', unmark, true);
    panel.content.node.addEventListener('keydown', unmark, true);
    // A task's cell is nearly always found by its id. The server knows of ids that have changed.
    const unplaced = computed(() =>
      this.tasks.value.flatMap(({ id, cell }) => (cell && !this.cells.value.has(cell.id) ? id : [])).join(),
    );
    this.cleanups = [
      effect(() => void (unplaced.value && follower.stableIds.value.size && untracked(() => this.loadAnchors()))),
      () => ['pointerdown', 'keydown'].forEach((name) => panel.content.node.removeEventListener(name, unmark, true)),
      () => this.pins.cancel(),
      () => clearTimeout(this.scanning),
      unmount,
      () => layer.remove(),
      release,
    ];
  }

  close(): void {
    this.panel.content.modelContentChanged.disconnect(this.scanSoon);
    this.panel.content.model?.cells.changed.disconnect(this.noteCells);
    for (const cleanup of this.cleanups) cleanup();
  }

  showTask(taskId: string): void {
    this.shownTask = taskId;
    this.onShowTask(taskId);
  }

  /** Outlines the task's target, or the cell's input, and shows all of it, until the user next acts in the notebook. */
  mark(cell: Cell, taskId?: string): void {
    const task = taskId ? this.workspace.tasks.get(taskId) : undefined;
    if (task?.line) void this.loadAnchors();
    const box = (): DOMRect => {
      if (cell.isDisposed) return new DOMRect();
      if (!task?.cell || this.cellOf(task) !== cell) return boxOf(inputOf(cell));
      const anchor = this.anchors.peek().get(task.id);
      const line = anchor?.state === 'lost' ? 0 : (anchor?.line ?? task.line ?? 0);
      return targetBox(cell, task.cell, line, (task.cell.end_line ?? 0) - (task.line ?? 0) + 1);
    };
    this.outlined.value = box;
    holdInView(this.panel.content.outerNode, box, () => this.outlined.peek() === box);
  }

  async reveal(cellId: string, taskId?: string): Promise<void> {
    await Promise.all([this.follower.sync().catch(() => undefined), taskId && this.loadAnchors(), this.panel.revealed]);
    if (!this.workspace.tasks.loaded.peek()) await this.workspace.tasks.reload();
    const task = taskId ? this.workspace.tasks.get(taskId) : undefined;
    const cell = this.cells.value.get(cellId) ?? (task && this.cellOf(task));
    if (!cell) throw new Error('It no longer has that cell.');
    const { content } = this.panel;
    const index = content.widgets.indexOf(cell);
    // Under a collapsed heading, the cell is not on the page.
    for (const above of content.widgets.slice(0, index).reverse()) {
      if (cell.isHidden && 'headingCollapsed' in above) above.headingCollapsed = false;
    }
    // Lab rejects this when a later scroll replaces it.
    await content.scrollToItem(index, 'center').catch(() => undefined);
    await cell.ready;
    this.mark(cell, taskId);
  }

  private cellOf({ id, cell }: Task): Cell | undefined {
    const cells = this.cells.value;
    return cell
      ? (cells.get(cell.shown_in ?? cell.id) ?? cells.get(this.anchors.value.get(id)?.cellId ?? ''))
      : undefined;
  }

  /** Without anchors, marks still find their cells by id, so a failure here changes little. */
  private async loadAnchors(): Promise<void> {
    const found = await this.client.call('code.anchors', { file: this.path }).catch(() => null);
    if (found) this.anchors.value = new Map(found.anchors.map((anchor) => [anchor.taskId, anchor]));
  }

  /** At once, as a removed cell is disposed of and can no longer be asked for its id. */
  private readonly noteCells = (): void => {
    const { widgets } = this.panel.content;
    if (!sameItems(widgets, this.widgets.peek())) this.widgets.value = [...widgets];
  };

  private readonly scanSoon = (): void => {
    this.scanning ||= window.setTimeout(() => this.scan(), SCAN_MS);
  };

  private scan(): void {
    this.scanning = 0;
    this.noteCells();
    const found = this.panel.content.widgets.flatMap(tracebacksOf);
    const nodesOf = (tracebacks: Traceback[]): HTMLElement[] => tracebacks.map(({ node }) => node);
    if (!sameItems(nodesOf(found), nodesOf(this.tracebacks.peek()))) this.tracebacks.value = found;
  }
}
