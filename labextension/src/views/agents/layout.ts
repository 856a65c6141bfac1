/** Which columns are open, and how wide. The server keeps it, for every window and host. */
import { signal } from '@preact/signals';
import type { View } from '../common/context';

const SAVE_MS = 300;

const DEFAULTS = {
  isAgentsSidebarVisible: true,
  sidebarWidth: 320,
  canvasOpenTerminalIds: [] as string[],
  canvasOpenTentacleIds: [] as string[],
  terminalWidths: {} as Record<string, number>,
};

export type LayoutState = typeof DEFAULTS;

export interface ColumnRef {
  kind: 'terminal' | 'tentacle';
  id: string;
}

const LISTS = { terminal: 'canvasOpenTerminalIds', tentacle: 'canvasOpenTentacleIds' } as const;

export class Layout {
  readonly now = signal(DEFAULTS);
  readonly loaded = signal(false);
  /** The column last asked for. Each request is a new object. */
  readonly front = signal<ColumnRef | undefined>(undefined);
  private unsaved: Partial<LayoutState> = {};
  private timer = 0;
  private saving: Promise<unknown> = Promise.resolve();

  constructor(private readonly view: View) {}

  async load(): Promise<void> {
    try {
      this.now.value = { ...DEFAULTS, ...((await this.view.client.call('ui_state.get', {})) as Partial<LayoutState>) };
    } catch (error) {
      this.view.notices.failed('The saved layout could not be read', error);
    }
    this.loaded.value = true;
  }

  isOpen({ kind, id }: ColumnRef): boolean {
    return this.now.value[LISTS[kind]].includes(id);
  }

  open(column: ColumnRef): void {
    const list = LISTS[column.kind];
    if (!this.isOpen(column)) this.change({ [list]: [...this.now.peek()[list], column.id] });
    this.front.value = { ...column };
  }

  close(column: ColumnRef): void {
    const list = LISTS[column.kind];
    if (this.isOpen(column)) this.change({ [list]: this.now.peek()[list].filter((id) => id !== column.id) });
    if (isSame(column, this.front.peek())) this.front.value = undefined;
  }

  /** A drag passes `later`, so that it is saved once. */
  change(changes: Partial<LayoutState>, later = false): void {
    this.now.value = { ...this.now.peek(), ...changes };
    Object.assign(this.unsaved, changes);
    clearTimeout(this.timer);
    this.timer = window.setTimeout(() => this.save(), later ? SAVE_MS : 0);
  }

  private save(): void {
    const changes = this.unsaved;
    this.unsaved = {};
    this.saving = this.saving
      .then(() => this.view.client.call('ui_state.update', changes))
      .catch((error) => this.view.notices.failed('The layout could not be saved', error));
  }
}

export function isSame(column: ColumnRef, other: ColumnRef | undefined): boolean {
  return column.kind === other?.kind && column.id === other.id;
}
