/** The edits that are not yet sent, kept in the design session, with undo and redo. */
import { computed, signal } from '@preact/signals';
import type { SessionEntry } from '../../api/generated';
import type { Session } from '../session/state';
import { editsIn, entryOf, type Edit } from './edits';

const UNDO_LIMIT = 200;

/** Edits by id. Undefined stands for none. */
export type Patch = Map<string, Edit | undefined>;

interface Step {
  back: Patch;
  forth: Patch;
  gesture?: object;
}

function patched(entries: SessionEntry[], patch: Patch): SessionEntry[] {
  let last = Math.max(0, ...entries.map(({ ordinal }) => ordinal));
  const kept = entries.flatMap((entry) => {
    // Another tab may have handed it to an agent meanwhile.
    if (!patch.has(entry.id) || entry.live.status !== 'pending') return [entry];
    const edit = patch.get(entry.id);
    return edit ? [entryOf(edit, entry.ordinal)] : [];
  });
  const added = [...patch].flatMap(([id, edit]) =>
    edit && !entries.some((entry) => entry.id === id) ? [entryOf(edit, ++last)] : [],
  );
  return [...kept, ...added];
}

export class Editing {
  readonly edits = computed(() => editsIn(this.session.entries.value, 'pending'));
  /** Those that the session's own Apply has given to an agent. */
  readonly applying = computed(() => editsIn(this.session.entries.value, 'applying'));
  readonly undoable = signal<Step[]>([]);
  readonly redoable = signal<Step[]>([]);

  constructor(private readonly session: Session) {}

  /** Changes with the same `gesture`, such as the letters of one value, are undone together. */
  change(patch: Patch, gesture?: object): void {
    const now = this.current();
    const steps = this.undoable.peek();
    const joined = gesture && steps.at(-1)?.gesture === gesture ? steps.at(-1) : undefined;
    const back: Patch = new Map([
      ...[...patch.keys()].map((id) => [id, now.get(id)] as const),
      ...(joined?.back ?? []),
    ]);
    const forth: Patch = new Map([...(joined?.forth ?? []), ...patch]);
    const isNothing = [...back.values(), ...forth.values()].every((edit) => !edit);
    const earlier = steps.slice(-UNDO_LIMIT, joined ? -1 : undefined);
    this.write(patch);
    this.undoable.value = isNothing ? earlier : [...earlier, { back, forth, gesture }];
    this.redoable.value = [];
  }

  remove(edits: Edit[]): void {
    this.change(new Map(edits.map(({ id }) => [id, undefined])));
  }

  /** Takes back all of a gesture, and leaves nothing to redo. */
  abandon(gesture: object): void {
    if (this.undoable.peek().at(-1)?.gesture !== gesture) return;
    this.undo();
    this.redoable.value = [];
  }

  undo(): void {
    this.replay(this.undoable, this.redoable, 'back');
  }

  redo(): void {
    this.replay(this.redoable, this.undoable, 'forth');
  }

  /** A task has them now. */
  handOver(edits: Edit[]): void {
    this.write(new Map(edits.map(({ id }) => [id, undefined])));
    this.undoable.value = [];
    this.redoable.value = [];
  }

  private current(): Patch {
    return new Map(this.edits.peek().map((edit) => [edit.id, edit]));
  }

  private replay(from: Editing['undoable'], to: Editing['undoable'], way: 'back' | 'forth'): void {
    const step = from.peek().at(-1);
    if (!step) return;
    // What another tab or the session's Apply has taken further since is left alone.
    const [now, left] = [this.current(), step[way === 'back' ? 'forth' : 'back']];
    this.write(new Map([...step[way]].filter(([id]) => now.get(id)?.after === left.get(id)?.after)));
    from.value = from.peek().slice(0, -1);
    to.value = [...to.peek(), { ...step, gesture: undefined }];
  }

  private write(patch: Patch): void {
    this.session.change((entries) => patched(entries, patch));
  }
}
