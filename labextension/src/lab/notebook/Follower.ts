/** Keeps an open notebook in step with its file. The server merges; this sends the cells and applies the reply. */
import type { Contents } from '@jupyterlab/services';
import { UUID } from '@lumino/coreutils';
import { signal } from '@preact/signals';
import { ApiError, messageOf, type Client, type ServerEvent } from '../../api/client';
import type { Synced, TabCell } from '../../api/generated';
import { openWorkspace } from '../../views/state/workspace';
import { applyCells, applyMetadata } from './apply';
import { cellsOf, type Baseline, type Version } from './Baseline';
import { Losses } from './Losses';
import { spareUnsavedOutputs, withUnsavedOutputs } from './UnsavedOutputs';

const TYPING_MS = 600;
const RETRY_MS = 1500;
const HEARTBEAT_MS = 45_000;
/** A save waits this long for a sync, and then goes ahead under Lab's own check. */
const SAVE_WAIT_MS = 2000;

interface HoldsContentsModel {
  _updateContentsModel?: (model: Contents.IModel) => void;
}

function sameCells(a: TabCell[], b: TabCell[]): boolean {
  return (
    a.length === b.length &&
    a.every(
      ({ id, type, source }, index) => id === b[index]?.id && type === b[index].type && source === b[index].source,
    )
  );
}

function changesText({ cells }: Synced, sent: TabCell[]): boolean {
  return cells.length !== sent.length || cells.some(({ id, source }, at) => source != null || id !== sent[at]?.id);
}

export class Follower {
  /** From the tab's id for each cell to the id that tasks know it by. */
  readonly stableIds = signal(new Map<string, string>());
  /** By the tab's cell id: the file's text, where it clashed with unsaved text. Null if the cell is gone there. */
  readonly conflicts = signal(new Map<string, string | null>());
  readonly problem = signal<string | null>(null);

  private readonly tab = UUID.uuid4();
  private readonly losses: Losses;
  private readonly stopListening: () => void;
  private running: Promise<void> = Promise.resolve();
  private queued: Promise<void> | undefined;
  private timer = 0;
  private typing = 0;
  private sent: TabCell[] = [];
  private failures = 0;
  private hasFollowed = false;
  private closed = false;
  /** Outputs are large, so they are sent only once tasks are being worked on. */
  private sharesOutputs = false;
  /** The file's version, held back while there are clashes, so that a save meets Lab's "File Changed" dialog. */
  private unacknowledged: Contents.IModel | undefined;

  constructor(
    private readonly baseline: Baseline,
    private readonly contents: Contents.IManager,
    private readonly client: Client,
    readonly path: string,
  ) {
    this.losses = new Losses(baseline.context.model, path, () => this.syncQuietly());
    const { workspace, release } = openWorkspace(client);
    const stop = workspace.listen((event) => this.onEvent(event));
    this.stopListening = () => (stop(), release());
    baseline.onReset = () => {
      // A save or a revert has settled every clash.
      this.conflicts.value = new Map();
      this.unacknowledged = undefined;
      this.syncQuietly();
    };
    baseline.beforeSave = () =>
      Promise.race([this.sync().catch(() => undefined), new Promise((done) => setTimeout(done, SAVE_WAIT_MS))]);
    baseline.context.model.contentChanged.connect(this.onEdit);
    window.addEventListener('pagehide', this.forget);
    document.addEventListener('visibilitychange', this.onShown);
    this.syncQuietly();
  }

  /** Ends once a sync that began after this call has. Only one runs at a time. */
  sync(): Promise<void> {
    return (this.queued ??= this.running.then(() => {
      this.queued = undefined;
      const attempt = this.exchange();
      this.running = attempt.then(
        () => this.noteSuccess(),
        (error) => this.noteFailure(error),
      );
      return attempt;
    }));
  }

  isFileChange({ event, data }: ServerEvent): boolean {
    return event === 'notebook:changed' && (data as { path: string }).path === this.path;
  }

  settle(cellId: string): void {
    this.conflicts.value = new Map([...this.conflicts.value].filter(([id]) => id !== cellId));
    this.acknowledge();
  }

  close(): void {
    this.closed = true;
    this.baseline.context.model.contentChanged.disconnect(this.onEdit);
    window.removeEventListener('pagehide', this.forget);
    document.removeEventListener('visibilitychange', this.onShown);
    clearTimeout(this.timer);
    clearTimeout(this.typing);
    this.stopListening();
    this.losses.withdraw();
    void this.running.then(this.forget);
  }

  /** If this does not arrive, the server forgets the tab when its heartbeat stops. */
  private readonly forget = (): void => {
    this.client.call('notebooks.close', { path: this.path, tab: this.tab }).catch(() => undefined);
  };

  private syncQuietly(): void {
    this.sync().catch(() => undefined); // Shown as `problem`.
  }

  /** A hidden page with nothing unsaved falls silent, so that a hub can stop its idle server. */
  private readonly syncIfWanted = (): void => {
    if (!document.hidden || this.baseline.context.model.dirty) this.syncQuietly();
  };

  private readonly onShown = (): void => {
    if (!document.hidden) this.syncQuietly();
  };

  private syncIn(delay: number): void {
    clearTimeout(this.timer);
    if (!this.closed) this.timer = window.setTimeout(this.syncIfWanted, delay);
  }

  private onEvent(event: ServerEvent): void {
    const reason = event.event === 'review:updated' && (event.data as { reason: string }).reason;
    if (reason === 'revert' || reason === 'redo') void this.losses.excuseUndo(this.sync());
    const isWanted = event.event === 'tasks:changed' && !this.baseline.context.model.collaborative;
    this.sharesOutputs ||= isWanted;
    const hasNews = isWanted && this.baseline.context.model.dirty;
    if (this.isFileChange(event) || event.event === 'connected' || hasNews) this.syncQuietly();
  }

  private readonly onEdit = (): void => {
    this.typing ||= window.setTimeout(() => {
      this.typing = 0;
      if (!sameCells(this.sent, cellsOf(this.baseline.context.model))) this.syncQuietly();
    }, TYPING_MS);
  };

  private noteSuccess(): void {
    this.failures = 0;
    this.problem.value = null;
    this.syncIn(HEARTBEAT_MS);
  }

  private noteFailure(error: unknown): void {
    // One failure may be a file that is half written. A notebook that never could be followed is not ours to nag about.
    this.failures += 1;
    const isOffline = error instanceof ApiError && error.code === 'server_unreachable';
    if (this.failures > 1 && this.hasFollowed && !isOffline) this.problem.value = messageOf(error);
    this.syncIn(this.hasFollowed && (this.failures === 1 || !isOffline) ? RETRY_MS * this.failures : HEARTBEAT_MS);
  }

  private async exchange(): Promise<void> {
    const { baseline } = this;
    const { context, version } = baseline;
    if (this.closed || !version) return;
    const sent = (this.sent = cellsOf(context.model));
    const cells = this.sharesOutputs ? withUnsavedOutputs(sent, context.model, version.counts) : sent;
    const input = { path: this.path, tab: this.tab, base: version.cells, fileHash: version.hash, cells };
    const reply = await this.client.call('notebooks.sync', input);
    if (this.closed) return;
    this.hasFollowed = true;
    this.noteIds(reply);
    const next: Version = { cells: reply.base, metadata: reply.metadata, hash: reply.fileHash, counts: version.counts };

    if (context.model.collaborative) {
      // The room takes in the file by itself. Until it has, the old text must not pass for the user's.
      if (baseline.version === version && !changesText(reply, sent)) baseline.version = next;
      return;
    }
    if (version.hash?.endsWith(reply.fileHash)) {
      if (baseline.version === version) baseline.version = next;
      return;
    }
    const onDisk = await this.contents.get(context.path, { content: false, hash: true });
    // Jupytext puts a paired text's hash first. With any other, a file has changed again, or the text has edits of its own.
    const isKnown = ['', ...reply.twinHashes].some((twin) => onDisk.hash === twin + reply.fileHash);
    if (this.closed || !isKnown || baseline.version !== version) return;
    // A save that has read the old cells must still meet Lab's check, or it would overwrite the change.
    if (baseline.saving) return;
    if (!sameCells(sent, cellsOf(context.model))) return this.exchange();
    this.apply(reply, version, onDisk);
    baseline.version = next;
  }

  private apply(reply: Synced, version: Version, onDisk: Contents.IModel): void {
    const { context } = this.baseline;
    const { model } = context;
    const wasDirty = model.dirty;
    spareUnsavedOutputs(reply, model, version.counts);
    this.losses.watch(reply.cells, () => applyCells(model, reply));
    applyMetadata(model, version.metadata, reply.metadata);
    model.dirty = wasDirty || reply.dirty;
    // An older clash follows the file too, or taking its text would lose a later edit that merged cleanly.
    const inFile = new Map(reply.base.map(({ id, source }) => [id, source]));
    const clashing = [
      ...this.conflicts.value.keys(),
      ...reply.cells.flatMap(({ id, conflict }) => (conflict == null ? [] : id)),
    ];
    if (clashing.length) this.conflicts.value = new Map(clashing.map((id) => [id, inFile.get(id) ?? null]));
    this.unacknowledged = onDisk;
    this.acknowledge();
  }

  private acknowledge(): void {
    const { context } = this.baseline;
    const ids = new Set(cellsOf(context.model).map(({ id }) => id));
    if (!this.unacknowledged || [...this.conflicts.value.keys()].some((id) => ids.has(id))) return;
    // Lab has no public way to say that a tab has caught up. Without this one, the next save asks first.
    (context as HoldsContentsModel)._updateContentsModel?.(this.unacknowledged);
    this.unacknowledged = undefined;
  }

  private noteIds({ cells }: Synced): void {
    const known = this.stableIds.value;
    if (cells.length === known.size && cells.every(({ id, stableId }) => known.get(id) === stableId)) return;
    this.stableIds.value = new Map(cells.map(({ id, stableId }) => [id, stableId]));
  }
}
