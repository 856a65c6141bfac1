/** A revised document of the server's that this page edits at once and saves behind the scenes. */
import { signal } from '@preact/signals';
import { ApiError, messageOf, type ServerEvent } from '../../api/client';
import { isSame, merge } from './merge';

const RETRY_MS = 3000;
/** Sending the same again would be refused again. */
const REFUSALS = ['validation_failed', 'body_too_large'];

interface Revised {
  rev?: number | null;
  updatedAt: number;
}

export interface Source<Doc> {
  event: string;
  get: () => Promise<Doc>;
  put: (doc: Doc) => Promise<Doc>;
}

export class SharedDocument<Doc extends Revised> {
  /** With this page's unsaved changes. Undefined until it has loaded. */
  readonly doc = signal<Doc | undefined>(undefined);
  /** Why it could not be read or saved. Show it. */
  readonly error = signal<string | undefined>(undefined);
  /** The server's document that `doc` was made from. It is `doc` itself when all is saved. */
  private base?: Doc;
  private early: ((doc: Doc) => Doc)[] = [];
  private isStale = true;
  private heardRev = 0;
  private syncing?: Promise<void>;
  private retry = 0;

  constructor(private readonly source: Source<Doc>) {
    this.wake();
  }

  get isSaved(): boolean {
    return this.doc.peek() === this.base && !this.early.length;
  }

  /** `change` returns a new document and leaves the old one as it is. */
  update(change: (doc: Doc) => Doc): void {
    const doc = this.doc.peek();
    if (doc) this.doc.value = change(doc);
    else this.early.push(change);
    this.wake();
  }

  /** Resolves once every change so far is on disk, and rejects if one cannot be saved. */
  saved(): Promise<void> {
    this.syncing ??= Promise.resolve().then(() => this.sync());
    return this.syncing;
  }

  /** Like `saved`, and it reads what the server has changed. */
  refresh(): Promise<void> {
    this.isStale = true;
    return this.saved();
  }

  hear({ event, data }: ServerEvent): void {
    if (event !== this.source.event && event !== 'connected') return;
    const rev = (data as Revised | null | undefined)?.rev;
    if (rev) this.heardRev = rev;
    else this.isStale = true;
    this.wake();
  }

  private wake(): void {
    // `error` shows the failure.
    this.saved().catch(() => undefined);
  }

  private async sync(): Promise<void> {
    clearTimeout(this.retry);
    try {
      for (;;) {
        if (this.isStale || this.heardRev > (this.base?.rev ?? 0)) await this.load();
        else if (!this.isSaved) await this.save();
        else break;
      }
    } catch (error) {
      const isRefused = error instanceof ApiError && REFUSALS.includes(error.code);
      if (isRefused) this.doc.value = this.base;
      else this.isStale = true;
      if (!this.isSaved) this.retry = window.setTimeout(() => this.wake(), RETRY_MS);
      const state = isRefused ? 'The last change was refused. ' : this.isSaved ? '' : 'Not saved yet. ';
      this.error.value = state + messageOf(error);
      throw error;
    } finally {
      this.syncing = undefined;
    }
  }

  private async load(): Promise<void> {
    this.isStale = false;
    this.heardRev = 0;
    const theirs = await this.source.get();
    const mine = this.doc.peek();
    const merged = this.base && mine ? merge(this.base, mine, theirs) : theirs;
    this.base = isSame(merged, theirs) ? merged : theirs;
    this.doc.value = this.early.splice(0).reduce((doc, change) => change(doc), merged);
    this.error.value = undefined;
  }

  private async save(): Promise<void> {
    const sent = this.doc.peek() as Doc;
    try {
      const { rev, updatedAt } = await this.source.put({ ...sent, rev: this.base?.rev, updatedAt: Date.now() });
      const latest = this.doc.peek() as Doc;
      this.base = { ...sent, rev, updatedAt };
      this.doc.value = latest === sent ? this.base : { ...latest, rev, updatedAt };
      this.error.value = undefined;
    } catch (error) {
      if (!(error instanceof ApiError && error.code === 'conflict')) throw error;
      this.isStale = true;
    }
  }
}
